package dev.poolscope.workspace;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

    /** Removes what this user's killed saves have left in the file's folder. */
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
        try {
            if (Files.isDirectory(draft, LinkOption.NOFOLLOW_LINKS)) {
                empty(draft);
            }
            Files.deleteIfExists(draft);
        } catch (IOException | DirectoryIteratorException kept) {
            LOG.log(System.Logger.Level.DEBUG, draft + " cannot be removed");
        }
    }

    /** Deletes through the open folder, since another user may put a link in its place at any time. Windows cannot. */
    static void empty(Path folder) throws IOException {
        try (DirectoryStream<Path> parent = Files.newDirectoryStream(folder.resolveSibling(""));
                DirectoryStream<Path> files = parent instanceof SecureDirectoryStream<Path> secure
                        ? secure.newDirectoryStream(folder.getFileName(), LinkOption.NOFOLLOW_LINKS)
                        : Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (files instanceof SecureDirectoryStream<Path> secure) {
                    secure.deleteFile(file.getFileName());
                } else {
                    Files.delete(file);
                }
            }
        }
    }

    private static boolean isOwn(Path file) {
        try {
            return Files.getOwner(file, LinkOption.NOFOLLOW_LINKS)
                    .equals(file.getFileSystem()
                            .getUserPrincipalLookupService()
                            .lookupPrincipalByName(System.getProperty("user.name")));
        } catch (IOException unknown) {
            return false;
        }
    }

    private static boolean isAbandoned(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        return name.matches()
                && isOwn(file)
                && (ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
                        || System.currentTimeMillis() - file.toFile().lastModified() > MAX_SAVE_TIME.toMillis());
    }
}
