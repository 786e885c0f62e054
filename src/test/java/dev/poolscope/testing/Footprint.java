package dev.poolscope.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What Linux shows of a process that a test started. */
public record Footprint(long pid) {
    private static final String LISTENING = "0A";

    private interface Read {
        String of(Path file) throws IOException;
    }

    public long startTicks() {
        String stat = text(file("stat"));
        return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[19]);
    }

    /** Their names, cut to 15 characters. */
    public List<String> threads() {
        return each("task", task -> Files.readString(task.resolve("comm")).strip());
    }

    /** What its descriptors lead to. */
    public List<String> openFiles() {
        return each("fd", descriptor -> Files.readSymbolicLink(descriptor).toString());
    }

    /** The local addresses of its TCP sockets that listen. */
    public List<String> listening() {
        Set<String> own = Set.copyOf(openFiles());
        return Stream.of(file("net/tcp"), file("net/tcp6"))
                .filter(Files::exists)
                .flatMap(table -> text(table).lines())
                .map(line -> line.strip().split("\\s+", -1))
                .filter(row -> row[3].equals(LISTENING) && own.contains("socket:[" + row[9] + "]"))
                .map(row -> row[1])
                .sorted()
                .toList();
    }

    /** The names in its /tmp. */
    public List<String> temporaryFiles() {
        return each("root/tmp", entry -> entry.getFileName().toString());
    }

    /** Empty once it has ended. */
    public String commandLine() {
        try {
            return Files.readString(file("cmdline")).replace('\0', ' ');
        } catch (IOException ended) {
            return "";
        }
    }

    private Path file(String name) {
        return Path.of("/proc/" + pid, name);
    }

    private List<String> each(String folder, Read read) {
        try (Stream<Path> entries = Files.list(file(folder))) {
            return entries.map(entry -> {
                        try {
                            return read.of(entry);
                        } catch (IOException gone) {
                            return null;
                        }
                    })
                    .filter(Objects::nonNull)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
