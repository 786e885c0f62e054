package dev.poolscope.workspace;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** Where Poolscope keeps its own files. Each folder is created on demand, for its owner only. */
public final class Folders {
    static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private Folders() {}

    /** Preferences. */
    public static Path config() {
        return created(Kind.CONFIG);
    }

    /** The journal and recordings. */
    public static Path data() {
        return created(Kind.DATA);
    }

    public static Path logs() {
        return created(Kind.LOGS);
    }

    /** For a new file or folder. Without POSIX permissions it gets those of its parent. */
    public static FileAttribute<?>[] ownerOnly(String permissions) {
        return POSIX
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    enum Kind {
        CONFIG("XDG_CONFIG_HOME", ".config", "Library/Preferences", "APPDATA"),
        DATA("XDG_DATA_HOME", ".local/share", "Library/Application Support", "LOCALAPPDATA"),
        LOGS("XDG_STATE_HOME", ".local/state", "Library/Logs", "LOCALAPPDATA");

        private final String xdgVariable;
        private final String linux;
        private final String mac;
        private final String windowsVariable;

        Kind(String xdgVariable, String linux, String mac, String windowsVariable) {
            this.xdgVariable = xdgVariable;
            this.linux = linux;
            this.mac = mac;
            this.windowsVariable = windowsVariable;
        }

        Path locate(Properties system, Map<String, String> env) {
            String own = name().toLowerCase(Locale.ROOT);
            String root = system.getProperty("poolscope.home", env.getOrDefault("POOLSCOPE_HOME", ""));
            String home = system.getProperty("user.home");
            String os = system.getProperty("os.name");
            if (!root.isEmpty()) {
                return Path.of(root, own).toAbsolutePath();
            } else if (os.startsWith("Windows")) {
                return Path.of(env.getOrDefault(windowsVariable, home), "Poolscope", own);
            } else if (os.startsWith("Mac")) {
                return Path.of(home, mac, "Poolscope");
            }
            Path xdg = Path.of(env.getOrDefault(xdgVariable, ""));
            return (xdg.isAbsolute() ? xdg : Path.of(env.getOrDefault("HOME", home), linux)).resolve("poolscope");
        }
    }

    /** A folder that cannot be made is still returned: the write that needs it reports the failure. */
    private static Path created(Kind kind) {
        Path folder = kind.locate(System.getProperties(), System.getenv());
        if (!Files.isDirectory(folder) && folder.toFile().mkdirs() && POSIX) {
            try {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            } catch (IOException failure) {
                throw TextFiles.cannotWrite(folder, failure);
            }
        }
        return folder;
    }
}
