package dev.poolscope.workspace;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hidden temporary files and folders for saves. Each name includes its writer's pid, so abandoned ones can be found. */
public final class Drafts {
    private static final System.Logger LOG = System.getLogger(Drafts.class.getName());
    private static final Pattern NAME = Pattern.compile("\\.poolscope-(\\d{1,10})-[0-9a-f-]{36}\\.tmp");

    /** No save takes this long, so the pid has passed to another process. */
    private static final Duration MAX_SAVE_TIME = Duration.ofMinutes(10);

    private Drafts() {}

    public static Path beside(Path file) {
        return file.resolveSibling(".poolscope-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID() + ".tmp");
    }

    /** Removes what killed saves have left in the file's folder. */
    public static void removeAbandoned(Path file) {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(
                (Files.exists(file) ? file.toRealPath() : file.toAbsolutePath()).resolveSibling(""),
                Drafts::isAbandoned)) {
            drafts.forEach(Drafts::remove);
        } catch (IOException | DirectoryIteratorException unlisted) {
            LOG.log(System.Logger.Level.DEBUG, "The folder of " + file + " cannot be listed");
        }
    }

    /** A file, or a folder of files, if it is there. A link is not followed. */
    public static void remove(Path draft) {
        File[] files = Files.isDirectory(draft, LinkOption.NOFOLLOW_LINKS)
                ? draft.toFile().listFiles()
                : null;
        if (files != null) {
            Stream.of(files).forEach(File::delete);
        }
        draft.toFile().delete();
    }

    private static boolean isAbandoned(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        return name.matches()
                && (ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
                        || System.currentTimeMillis() - file.toFile().lastModified() > MAX_SAVE_TIME.toMillis());
    }
}
