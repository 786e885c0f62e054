package dev.poolscope.recording.store;

import static dev.poolscope.monitor.history.Samples.ORDERS;
import static dev.poolscope.monitor.history.Samples.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.monitor.history.Incident;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolState;
import dev.poolscope.recording.event.Histories;
import dev.poolscope.recording.event.Participant;
import dev.poolscope.recording.store.RecordingFile.IfExists;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.SqlForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Format 2 opens whole, and only going on with a file changes it. */
class MigrationTest {
    private static final Path OLD = Path.of("src/test/resources/recordings/version-2.poolscope");
    private static final Path RELEASED = Path.of("src/test/resources/released/recording-2.poolscope");

    @TempDir
    Path folder;

    private Path copy(Path original) throws IOException {
        return Files.copy(original, folder.resolve(original.getFileName()));
    }

    private static List<Object> everything(Path file) {
        return Readings.ALL.stream().map(reading -> Readings.of(file, reading)).toList();
    }

    private static RecordingWriter goOn(Path file) {
        return new RecordingWriter(file, IfExists.CONTINUE, Retention.DEFAULT, SqlForm.WHOLE);
    }

    private static List<String> ask(Path file, String sql) {
        try (var database = new Database(file, false)) {
            return database.list(sql, row -> row.getString(1));
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void readingWritesNothingAndNeedsNoRightToWrite() throws IOException {
        Path file = copy(OLD);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
        try (Recording one = Recording.open(file);
                Recording other = Recording.open(file)) {
            assertThat(Samples.all(one, ORDERS))
                    .hasSize(Incident.SECONDS)
                    .contains(Incident.snapshot(200).pools().getFirst().sample());
            assertThat(other.events().findings()).isEqualTo(Incident.events().findings());
            assertThat(other.events().captures().getFirst().participants().get())
                    .extracting(Participant::sessionState)
                    .containsExactly(ServerSession.State.ACTIVE, null, ServerSession.State.IDLE_IN_TRANSACTION);
            assertThat(one.histories().time().slices(one.pools(), 0, Long.MAX_VALUE))
                    .isEmpty();
            assertThat(one.histories().sessions().servers()).isEmpty();
            assertThat(folder.toFile().list()).hasSize(1);
        } finally {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
        assertThat(file).hasSameBinaryContentAs(OLD);
    }

    @Test
    void upgradingKeepsAllThatWasReadAndGivesTheNewSchema() throws IOException {
        String schema = "SELECT ifnull(sql, name) FROM sqlite_schema ORDER BY name";
        Path fresh = Incident.record(folder.resolve("fresh"), SqlForm.WHOLE);
        for (Path original : List.of(OLD, RELEASED, RELEASED.resolveSibling("changes-2.poolscope"))) {
            Path file = copy(original);
            RecordingFile.claim(file, IfExists.CONTINUE).close();

            assertThat(ask(file, "PRAGMA user_version")).containsExactly("3");
            assertThat(ask(file, schema)).isEqualTo(ask(fresh, schema));
            assertThat(everything(file)).isEqualTo(everything(original));
        }
        assertThat(ask(
                        folder.resolve(OLD.getFileName()),
                        "SELECT session_state FROM participant WHERE role = 'session'"))
                .containsExactly("idle-in-transaction");
    }

    @Test
    void aReaderThatWasOpenBeforeSeesWhatIsAppended() throws IOException {
        Path file = copy(OLD);
        try (Recording before = Recording.open(file)) {
            Histories histories = before.histories();
            assertThat(histories.sessions().servers()).isEmpty();
            try (RecordingWriter writer = goOn(file)) {
                writer.add(Incident.sessions(600));
                writer.add(Incident.snapshot(600));
                writer.add(List.of(Incident.slice(600)), ApplicationCode.DEFAULT);
                writer.commit();
            }
            var states = new ArrayList<@Nullable PoolState>();
            before.scan(List.of(ORDERS), START + 599_000, Long.MAX_VALUE, (status, _) -> states.add(status.state()));

            assertThat(states).containsExactly(null, PoolState.UNSURE);
            assertThat(histories.sessions().servers()).containsExactly("main");
            assertThat(histories.time().slices(List.of(ORDERS), 0, Long.MAX_VALUE))
                    .containsExactly(Incident.slice(600));
            assertThat(before.summary(ORDERS, 0, Long.MAX_VALUE).get(Metric.BORROWS))
                    .isEqualTo(6_010);
        }
    }

    @Test
    void aSavedCopyOfFormat2IsWhole() {
        try (Recording recording = Recording.open(OLD)) {
            recording.saveCopy(folder.resolve("saved"), false);
        }
        assertThat(everything(folder.resolve("saved"))).isEqualTo(everything(OLD));
    }

    /** Stops with the upgrade's pages on disk and not committed. */
    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws IOException {
            var database = new Database(Path.of(arguments[0]), true);
            database.run("PRAGMA journal_mode = WAL");
            database.run("PRAGMA cache_size = 1");
            database.run("BEGIN IMMEDIATE");
            Migration.apply(database);
            System.out.println("upgrading");
            System.in.read();
        }
    }

    @Test
    @Timeout(120)
    void aKillInTheMiddleLosesNothing() throws Exception {
        Path file = copy(OLD);
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.sqlite.tmpdir=" + Files.createDirectory(folder.resolve("native")),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        file.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(child.inputReader().readLine()).isEqualTo("upgrading");
            assertThat(Path.of(file + "-wal")).isNotEmptyFile();
            assertThat(everything(file)).as("while another process writes").isEqualTo(everything(OLD));
            assertThatThrownBy(() -> goOn(file)).hasMessageContaining("open in another program");
        } finally {
            child.destroyForcibly().waitFor();
        }

        assertThat(ask(file, "PRAGMA user_version")).containsExactly("2");
        assertThat(everything(file)).isEqualTo(everything(OLD));
        goOn(file).close();
        assertThat(ask(file, "PRAGMA user_version")).containsExactly("3");
        assertThat(everything(file)).isEqualTo(everything(OLD));
    }
}
