package dev.poolscope.source.jmx;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Linux shows of a process before it is signalled. A JVM that cannot answer the attach signal writes a thread
 * dump to the application's log instead.
 *
 * @param files gives the lines of one of the process's files under {@code /proc}
 */
public record AttachCheck(Function<String, List<String>> files) {
    /** Worded to follow "Process N". */
    public static final String SILENT = "did not answer the attach request; see that it is not paused and runs without"
            + " -XX:+DisableAttachMechanism, then attach again";

    /** Up to Java 8, HotSpot's library is in a folder named for the processor. */
    private static final Pattern OLD_LAYOUT = Pattern.compile("/lib/\\w+/(server|client)/libjvm\\.so");

    static AttachCheck of(long pid) {
        return new AttachCheck(file -> read(pid, file));
    }

    /** Its loopback address is then not ours. */
    static boolean hasOwnNetwork(long pid) {
        try {
            return !Files.isSameFile(Path.of("/proc/self/ns/net"), Path.of("/proc/" + pid + "/ns/net"));
        } catch (IOException notShown) {
            return false;
        }
    }

    /** What a JVM's answer to a failed load means, worded to follow "Process N". */
    public static String whyNotLoaded(String said) {
        if (said.contains("EnableDynamicAgentLoading")) {
            return "has agent loading turned off; start it with -XX:+EnableDynamicAgentLoading";
        } else if (said.contains("instrument")) {
            return "runs on a Java without the module java.instrument; add it to that runtime";
        }
        return "could not load the agent (" + said + "); look in its log";
    }

    /** Linux answers for a thread's id as it does for its process. */
    OptionalLong processOfThread(long pid) {
        return lines("status").stream()
                .filter(line -> line.startsWith("Tgid:"))
                .mapToLong(
                        line -> Long.parseLong(line.substring("Tgid:".length()).strip()))
                .filter(process -> process != pid)
                .findFirst();
    }

    /** Why attaching would fail, worded to follow "Process N". */
    public Optional<String> obstacle(String owner, String me) {
        List<String> mapped = lines("maps");
        if (mapped.stream().anyMatch(line -> line.contains("/libj9vm"))) {
            return Optional.of("runs on OpenJ9, which Poolscope cannot attach to; start it with -javaagent, and use"
                    + " its JMX port with jmx://host:port.");
        } else if (!me.equals(owner) && mapped.stream().anyMatch(OLD_LAYOUT.asPredicate())) {
            return Optional.of("runs on Java 8, which lets only its own user attach; run Poolscope as " + owner
                    + ", or use its JMX port with jmx://host:port.");
        } else if (isAttachingOff()) {
            return Optional.of("does not accept attaching; start it without -XX:+DisableAttachMechanism, or use its"
                    + " JMX port with jmx://host:port.");
        }
        return Optional.empty();
    }

    /** The last flag counts, and the command line comes after the environment's options. */
    private boolean isAttachingOff() {
        Stream<String> inherited = Stream.of(String.join(" ", lines("environ")).split("\0"))
                .filter(variable -> variable.matches("(?s)(JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS)=.*"));
        String options = String.join(
                " ", Stream.concat(inherited, lines("cmdline").stream()).toList());
        return options.lastIndexOf("-XX:+DisableAttachMechanism") > options.lastIndexOf("-XX:-DisableAttachMechanism");
    }

    private List<String> lines(String file) {
        return files.apply(file);
    }

    private static List<String> read(long pid, String file) {
        try {
            return Files.readAllLines(Path.of("/proc", String.valueOf(pid), file), StandardCharsets.ISO_8859_1);
        } catch (IOException | UncheckedIOException notShown) {
            return List.of();
        }
    }
}
