package dev.poolscope.recording.store;

import static dev.poolscope.monitor.history.Samples.ORDERS;
import static dev.poolscope.monitor.history.Samples.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.poolscope.findings.Evidence;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.Incident;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.Slice;
import dev.poolscope.profile.Weight;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.store.RecordingFile.IfExists;
import dev.poolscope.sessions.Client;
import dev.poolscope.sessions.ServerSample;
import dev.poolscope.sessions.SessionActivity;
import dev.poolscope.sessions.SessionCount;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlForm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What format 3 adds: connection time, sessions, symptoms and states. */
class PackedTablesTest {
    private static final Path GOLDEN = Path.of("src/test/resources/recordings/version-3.poolscope");

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("file");
    }

    private RecordingWriter writer(Retention retention) {
        return new RecordingWriter(file(), IfExists.REFUSE, retention, SqlForm.NORMALIZED);
    }

    private static List<Slice> slices(Recording recording) {
        return recording.histories().time().slices(List.of(ORDERS), 0, Long.MAX_VALUE);
    }

    private static List<ServerSample> sessions(Recording recording) {
        var samples = new ArrayList<ServerSample>();
        recording.histories().sessions().scan("main", 0, Long.MAX_VALUE, samples::add);
        return samples;
    }

    private static long number(Path file, String sql) {
        try (Database database = Database.openChecked(file)) {
            return database.number(sql);
        }
    }

    @Test
    void theGoldenFileGivesBackEachSliceAndSampleAndHoldsEachTextOnce() {
        try (Recording recording = Recording.open(GOLDEN)) {
            assertThat(slices(recording))
                    .isEqualTo(IntStream.range(0, Incident.SECONDS)
                            .mapToObj(Incident::slice)
                            .toList());
            assertThat(sessions(recording))
                    .isEqualTo(IntStream.range(0, Incident.SECONDS)
                            .mapToObj(Incident::sessions)
                            .toList());
            assertThat(recording.histories().time().slices(List.of(ORDERS), START + 199_000, START + 201_000))
                    .containsExactly(Incident.slice(200), Incident.slice(201));
        }
        assertThat(number(
                        GOLDEN, "SELECT count(*) FROM term WHERE text LIKE '%Gateway.charge%' OR text LIKE '%stock%'"))
                .isEqualTo(2);
        assertThat(number(GOLDEN, "SELECT count(*) FROM snapshot WHERE state = 'timing-out'"))
                .isEqualTo(60);
        assertThat(number(GOLDEN, "SELECT count(*) FROM participant WHERE session_certainty = 'proven'"))
                .isEqualTo(1);
    }

    @Test
    void oldRowsAreMergedWithTheirTotalsAndGaps() {
        try (RecordingWriter writer = writer(Retention.DEFAULT)) {
            for (int second = 180; second < 300; second++) {
                if (second != 205) {
                    writer.add(Incident.sessions(second));
                    writer.add(Incident.snapshot(second));
                    writer.add(List.of(Incident.slice(second)), ApplicationCode.DEFAULT);
                }
            }
            // Twelve steps of 10 s after an hour, and two minutes after a day; the gap cuts one in two.
            for (Map.Entry<Integer, Integer> later :
                    List.of(Map.entry(3_000, 119), Map.entry(4_000, 13), Map.entry(90_000, 3))) {
                writer.add(Incident.snapshot(later.getKey()));
                writer.commit();
                try (Recording recording = Recording.open(file())) {
                    assertThat(slices(recording))
                            .hasSize(later.getValue())
                            .noneMatch(slice -> slice.overlaps(START + 204_000, START + 205_000));
                    assertThat(Profile.of(slices(recording), ApplicationCode.DEFAULT)
                                    .weight())
                            .isEqualTo(new Weight(59 * 4_000 + 60 * 2_000, 59 * 8 + 60 * 4, 950, 1));
                    assertThat(sessions(recording)).hasSize(later.getValue());
                    assertThat(sessions(recording).stream()
                                    .mapToDouble(one -> one.total() * one.weightMs() / 1e3)
                                    .sum())
                            .isCloseTo(60 * 2 + 59 * 3, within(0.2));
                }
            }
        }
    }

    @Test
    void retentionDropsOldRowsAndTheTextsThatOnlyTheyUsed() {
        try (RecordingWriter writer = writer(new Retention(Duration.ofMinutes(2), 1 << 30))) {
            for (int second = 0; second <= 480; second++) {
                writer.add(Incident.sessions(second));
                writer.add(Incident.snapshot(second));
                writer.add(List.of(Incident.slice(second)), ApplicationCode.DEFAULT);
            }
            writer.commit();
        }
        try (Recording recording = Recording.open(file())) {
            assertThat(slices(recording)).hasSize(121).startsWith(Incident.slice(360));
            assertThat(sessions(recording)).hasSize(121).startsWith(Incident.sessions(360));
        }
        assertThat(number(file(), "SELECT count(*) FROM term WHERE text LIKE '%Gateway%'"))
                .isZero();
    }

    @Test
    void aServerWithNoPoolIsRecordedWithinTheSizeLimit() {
        try (RecordingWriter writer = writer(new Retention(Duration.ofDays(1), 1 << 20))) {
            for (int second = 0; second < 3_000; second++) {
                long time = START + second * 1_000L;
                var count = new SessionCount(
                        new Client("h", "u", null),
                        null,
                        SessionActivity.RUNNING,
                        "SELECT c" + second + "x".repeat(900),
                        1);
                writer.add(new ServerSample("main", time, 1_000, 1, Double.NaN, List.of(count)));
                writer.add(new FleetSnapshot(time, List.of(), List.of(), List.of()));
            }
            writer.commit();
        }
        assertThat(file().toFile().length()).isLessThan(1_250_000);
        try (Recording recording = Recording.open(file())) {
            assertThat(recording.pools()).isEmpty();
            assertThat(recording.end()).isEqualTo(START + 2_999_000);
            assertThat(sessions(recording))
                    .hasSize((int) ((recording.end() - recording.start()) / 1_000 + 1))
                    .hasSizeGreaterThan(500);
        }
    }

    @Test
    void aRecordingWithoutStatementsHasNoneInItsNewTables() throws IOException {
        Incident.record(file(), SqlForm.NONE);

        assertThat(Files.readString(file(), StandardCharsets.ISO_8859_1))
                .contains("Gateway.charge")
                .doesNotContain("SELECT * FROM");
    }

    @Test
    void aFindingKeepsItsMethodAndSymptoms() {
        Finding queue = Incident.events().findings().getFirst().finding();
        var cause = new Finding(
                FindingKind.LOCK_WAIT,
                null,
                "main",
                "",
                Finding.Severity.SERIOUS,
                START,
                "A lock.",
                List.of(new Evidence("Blocker", "99", null)),
                Finding.BiggerPool.DOES_NOT_HELP,
                "End it.",
                null,
                "Stock.count",
                Set.of(),
                List.of(queue, queue),
                List.of());
        try (var writer = new RecordingWriter(file(), IfExists.REFUSE, Retention.DEFAULT, SqlForm.WHOLE)) {
            writer.add(new Events(List.of(), List.of(new FindingSpan(cause, null)), List.of(), List.of()));
            writer.commit();
        }
        try (Recording recording = Recording.open(file())) {
            assertThat(recording.events().findings()).containsExactly(new FindingSpan(cause, null));
        }
        assertDamaged(file(), "DELETE FROM symptom WHERE position = 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE term SET text = 'SELECT 1' WHERE text LIKE '%stock%'",
                "DELETE FROM term WHERE text LIKE '%Gateway%'",
                "UPDATE connection_time SET data = (SELECT data FROM connection_time WHERE rowid = 220) WHERE rowid = 1",
                "UPDATE connection_time SET data = substr(data, 1, 9) WHERE rowid = 1",
                "UPDATE connection_time SET time = -time WHERE rowid = 1",
                "UPDATE server_sessions SET name = name + 1 WHERE rowid = 1",
                "UPDATE status SET state = 'healthy'",
                "UPDATE sample SET status = NULL WHERE time = (SELECT min(time) FROM tick)",
                "UPDATE finding SET method = 'A.b'",
                "UPDATE participant SET session_certainty = 'likely' WHERE role = 'holder'"
            })
    void damageIsNoticed(String damage) throws IOException {
        assertDamaged(Files.copy(GOLDEN, file()), damage);
    }

    private static void assertDamaged(Path file, String damage) {
        try (var database = new Database(file, true)) {
            database.run(damage);
        }
        assertThatThrownBy(() -> Readings.ALL.forEach(reading -> Readings.of(file, reading)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("damaged");
    }
}
