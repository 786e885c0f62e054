package dev.poolscope.util;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.function.Consumer;

/** Files that the user asks for. One that exists is replaced only on request, and never by half a new one. */
public final class OutputFile {
    private OutputFile() {}

    /** What goes into a file. The stream is not buffered. */
    public interface Content {
        void writeTo(OutputStream stream) throws IOException;
    }

    /** A file is in the way. Only the command line has an option that replaces it, and words its own advice. */
    public static final class ExistsException extends BadInputException {
        private final String file;

        public ExistsException(Path file) {
            super(file + " already exists; choose another name.");
            this.file = file.toString();
        }

        public String advising(String advice) {
            return file + " already exists; " + advice + ".";
        }
    }

    /** Refuses a file that cannot or may not be written, so that a command can fail before it does its work. */
    public static void check(Path file, boolean replace) {
        check(file, replace, Overwrites.Kind.EXPORT);
    }

    public static void check(Path file, boolean replace, Overwrites.Kind kind) {
        Overwrites.check(file, kind);
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(file)) {
            throw new BadInputException(file + " is a folder; give the name of a file.");
        } else if (!Files.isDirectory(folder)) {
            throw new BadInputException("Cannot write " + file + ": the folder " + folder + " does not exist.");
        } else if (Files.exists(file) && !isDevice(file) && !replace) {
            throw new ExistsException(file);
        } else if (!Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new BadInputException("Cannot write " + file + ": permission denied.");
        }
    }

    /** Refuses to write over another file of the same job, under whichever name. */
    public static void requireDifferent(Path output, Path input) {
        try {
            if (output.toAbsolutePath()
                            .normalize()
                            .equals(input.toAbsolutePath().normalize())
                    || (Files.exists(output) && Files.exists(input) && Files.isSameFile(output, input))) {
                throw new BadInputException("Writing " + output + " would overwrite " + input
                        + ", which is in use here; choose another name.");
            }
        } catch (IOException e) {
            throw failure(output, e);
        }
    }

    /** Writes beside the file, readable by its owner only, and moves the result into place once it is complete. */
    public static void write(Path file, boolean replace, Content content) {
        if (!isDevice(file)) {
            build(file, replace, Overwrites.Kind.EXPORT, draft -> fill(draft, content));
            return;
        }
        check(file, replace);
        try {
            fill(file, content);
        } catch (UncheckedIOException e) {
            throw failure(file, e);
        }
    }

    /** As {@link #write}, for a maker that needs a path. It is given an empty file. */
    public static void build(Path file, boolean replace, Overwrites.Kind kind, Consumer<Path> maker) {
        check(file, replace, kind);
        if (isDevice(file)) {
            throw new BadInputException(file + " is not a regular file.");
        }
        try {
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path draft = Files.createTempFile(target.getParent(), ".poolscope-", ".part");
            draft.toFile().deleteOnExit();
            try {
                maker.accept(draft);
                stopIfCancelled();
                if (replace) {
                    Overwrites.check(file, kind);
                    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                } else {
                    Files.move(draft, target);
                }
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException | UncheckedIOException e) {
            throw failure(file, e);
        }
    }

    /** An export is cancelled by interrupting its thread. */
    public static void stopIfCancelled() {
        if (Thread.currentThread().isInterrupted()) {
            throw new BadInputException("The export was cancelled.");
        }
    }

    /** For a file that grows while others read it. */
    public static OutputStream open(Path file, boolean replace) {
        if (!isDevice(file)) {
            build(file, replace, Overwrites.Kind.EXPORT, _ -> {});
        }
        check(file, true);
        try {
            return isDevice(file) ? Files.newOutputStream(file, StandardOpenOption.APPEND) : Overwrites.claim(file);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    private static void fill(Path file, Content content) {
        try (OutputStream stream = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
            content.writeTo(stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Such as a pipe or a terminal, which must be written to and not replaced. */
    public static boolean isDevice(Path file) {
        return Files.exists(file)
                && (!Files.isRegularFile(file) || file.startsWith("/dev/stdout") || file.startsWith("/dev/fd"));
    }

    /** One sentence for a write that failed. */
    public static RuntimeException failure(Path file, Exception cause) {
        return switch (cause) {
            case UncheckedIOException wrapper -> failure(file, Objects.requireNonNull(wrapper.getCause()));
            case FileAlreadyExistsException _ -> new ExistsException(file);
            case AccessDeniedException _ -> new BadInputException("Cannot write " + file + ": permission denied.");
            case NoSuchFileException _ -> new BadInputException("Cannot write " + file + ": no such file or folder.");
            default -> {
                String reason = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
                yield new TargetException(Fault.Kind.OTHER, "Cannot write " + file + ": " + reason + ".");
            }
        };
    }
}
