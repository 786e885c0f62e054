package dev.poolscope.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnFilesTest {
    @TempDir
    Path folder;

    @Test
    void preferencesKeepTheirFormatAndEachOthersChanges() throws IOException {
        Path file = folder.resolve("preferences.properties");
        Preferences one = Preferences.at(file);
        Preferences other = Preferences.at(file);
        one.addRecent(Path.of("/a.yml"));
        other.addRecent(Path.of("/b.yml"));
        one.addRecent(Path.of("/a.yml"));
        other.setWindow(new Preferences.WindowState(-5, 20, 1440, 900, true));
        assertThat(Files.readAllLines(file))
                .endsWith("recent=/a.yml\\n/b.yml", "version=1", "window=-5 20 1440 900 true");
        assertThat(Preferences.at(file).recentFiles()).containsExactly(Path.of("/a.yml"), Path.of("/b.yml"));
        assertThat(Preferences.at(file).window()).contains(new Preferences.WindowState(-5, 20, 1440, 900, true));
    }

    @Test
    void damagedPreferencesStartAfresh() throws IOException {
        assertThat(Preferences.at(Files.writeString(folder.resolve("preferences.properties"), "recent=\\u12"))
                        .recentFiles())
                .isEmpty();
    }

    @Test
    void foldersFollowThePlatform() {
        var system = new Properties();
        system.putAll(Map.of("user.home", "/home/me", "os.name", "Linux"));
        assertThat(Folders.Kind.LOGS.locate(system, Map.of())).hasToString("/home/me/.local/state/poolscope");
        assertThat(Folders.Kind.CONFIG.locate(system, Map.of("XDG_CONFIG_HOME", "/x")))
                .hasToString("/x/poolscope");
        assertThat(Folders.Kind.DATA.locate(system, Map.of("POOLSCOPE_HOME", "/p")))
                .hasToString("/p/data");
        system.put("os.name", "Mac OS X");
        assertThat(Folders.Kind.LOGS.locate(system, Map.of())).hasToString("/home/me/Library/Logs/Poolscope");
    }

    @Test
    void theLogIsScrubbedAndRotates() throws IOException {
        Path logFolder = Files.createDirectory(folder.resolve("logs (100%)"));
        var logs = new LoggerContext();
        logs.setMDCAdapter(new LogbackMDCAdapter());
        LogSetup.configure(logs, logFolder, new FileSize(10));
        for (int i = 0; i < 10; i++) {
            logs.getLogger("driver").warn("at jdbc:oracle:thin:u/hunter2@h", new SQLException("bad ?password=hunter2"));
        }
        logs.stop();
        assertThat(Files.readString(logFolder.resolve("poolscope.log")))
                .contains("u/****@h", "SQLException")
                .doesNotContain("hunter2");
        assertThat(logFolder.toFile().list()).hasSize(5);
    }
}
