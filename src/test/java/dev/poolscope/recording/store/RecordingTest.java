package dev.poolscope.recording.store;

import static dev.poolscope.monitor.history.Samples.ORDERS;
import static dev.poolscope.monitor.history.Samples.START;
import static dev.poolscope.monitor.history.Samples.second;
import static dev.poolscope.monitor.history.Samples.snapshot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.History;
import dev.poolscope.monitor.history.Incident;
import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.event.Capture;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Participant;
import dev.poolscope.recording.report.PoolSummary;
import dev.poolscope.recording.store.RecordingFile.IfExists;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlForm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
    private static final Path GOLDEN = Path.of("src/test/resources/recordings/version-3.poolscope");

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("a ?#%é.poolscope");
    }

    private static List<String> schemaOf(Path file) {
        try (Database database = Database.openChecked(file)) {
            return database.list("SELECT ifnull(sql, name) FROM sqlite_schema", row -> row.getString(1));
        }
    }

    @Test
    void onePassGivesEachPoolItsOwnSamples() {
        try (Recording recording = Recording.open(GOLDEN)) {
            var orders = new ArrayList<Sample>();
            var others = new ArrayList<Sample>();
            recording.scan(
                    Map.of(ORDERS, orders::add, Incident.HOSTILE, others::add, PoolId.hosted("absent"), others::add),
                    recording.start(),
                    recording.end());
            assertThat(orders).hasSize(Incident.SECONDS).isEqualTo(Samples.all(recording, ORDERS));
            assertThat(others).isEqualTo(Samples.all(recording, Incident.HOSTILE));
        }
    }

    @Test
    void theGoldenFileReadsBackAndHasTheCurrentSchema() {
        assertThat(schemaOf(Incident.record(file(), SqlForm.WHOLE))).isEqualTo(schemaOf(GOLDEN));
        try (Recording recording = Recording.open(GOLDEN)) {
            assertThat(recording.pools()).containsExactly(ORDERS, Incident.HOSTILE);
            List<Sample> samples = Samples.all(recording, ORDERS);
            assertThat(samples).hasSize(Incident.SECONDS);
            assertThat(samples.get(200))
                    .isEqualTo(Incident.snapshot(200).pools().getFirst().sample());
            assertThat(samples.getFirst())
                    .isEqualTo(Incident.snapshot(0).pools().getFirst().sample());
            Events events = recording.events();
            assertThat(events.changes()).isEqualTo(Incident.events().changes());
            assertThat(events.findings()).isEqualTo(Incident.events().findings());
            assertThat(events.budgets()).isEqualTo(Incident.events().budgets());
            List<Participant> captured = events.withSql(SqlForm.WHOLE)
                    .captures()
                    .getFirst()
                    .participants()
                    .get();
            assertThat(captured)
                    .isEqualTo(Incident.events()
                            .withSql(SqlForm.WHOLE)
                            .captures()
                            .getFirst()
                            .participants()
                            .get());
            assertThat(captured.stream()
                            .map(one -> one.role().key() + " " + one.thread() + " " + one.session() + " "
                                    + one.blockedBy()))
                    .containsExactly("holder http-1 41 99", "waiter http-2  ", "session  99 ");
        }
    }

    @Test
    void theViewGivesTheCsvColumns() {
        try (Database database = Database.openChecked(GOLDEN)) {
            assertThat(database.list(
                            "SELECT min(time) || ' ' || sum(timeouts) || ' ' || max(acquire_max_ms) FROM snapshot"
                                    + " WHERE pool = 'orders'",
                            row -> row.getString(1)))
                    .containsExactly("2026-03-01T00:00:00.000Z 120 500.0");
        }
    }

    @Test
    void holdsLiteralsOnlyOnRequestAndNeverAPassword() throws IOException {
        assertThat(Files.readString(Incident.record(file(), SqlForm.NORMALIZED), StandardCharsets.ISO_8859_1))
                .contains("UPDATE card SET pan = ?", "ALTER ROLE")
                .doesNotContain("4111", "tiger");
        assertThat(Files.readString(Incident.record(folder.resolve("sql"), SqlForm.WHOLE), StandardCharsets.ISO_8859_1))
                .contains("4111", "ALTER ROLE")
                .doesNotContain("tiger");
    }

    @Test
    void anyRangeSumsTheSameFromRollUpsAsFromSamples() {
        var random = new Random(6);
        try (Recording recording = Recording.open(GOLDEN)) {
            for (int i = 0; i < 200; i++) {
                long from = START + random.nextInt(-2, 22) * 30_000L + random.nextInt(-1, 2);
                long to = from + random.nextInt(22) * 30_000L + random.nextInt(-1, 2);
                var plain = new Rollup();
                recording.scan(ORDERS, from, to, plain::add);
                for (Metric metric : List.of(Metric.BORROWS, Metric.TIMEOUTS, Metric.ACQUIRE_P99, Metric.IDLE)) {
                    assertThat(recording.summary(ORDERS, from, to).getOr(metric, -1))
                            .isEqualTo(plain.result().getOr(metric, -1));
                }
            }
        }
    }

    @Test
    void aDayWideChartKeepsSpikesAtTheirHeight() {
        try (Recording recording = Recording.open(GOLDEN)) {
            List<Trace> traces = recording.traces(
                    ORDERS, List.of(Metric.WAITING, Metric.TIMEOUTS), START, START + 86_400_000, 1_000);
            assertThat(Collections.max(Samples.values(traces.get(0)))).isEqualTo(12);
            assertThat(Collections.max(Samples.values(traces.get(1)))).isEqualTo(2);
        }
    }

    @Test
    void aClockThatStepsBackLosesNoSample() {
        try (var writer = new RecordingWriter(file(), IfExists.REFUSE, Retention.DEFAULT, SqlForm.NORMALIZED)) {
            for (int i = 0; i < 600; i++) {
                writer.add(snapshot(second(i < 300 ? i : i - 200).build(), ORDERS));
            }
            writer.commit();
        }
        try (Recording recording = Recording.open(file())) {
            assertThat(Samples.all(recording, ORDERS)).hasSize(600);
            assertThat(recording.summary(ORDERS, Long.MIN_VALUE, Long.MAX_VALUE).get(Metric.BORROWS))
                    .isEqualTo(6_000);
        }
    }

    @Test
    void damagedNewerAndForeignFilesAreRefusedUntouched() throws IOException {
        byte[] whole = Files.readAllBytes(GOLDEN);
        byte[] newer = whole.clone();
        newer[63] = 4;
        byte[] holed = whole.clone();
        Arrays.fill(holed, whole.length / 2, whole.length - 4_096, (byte) 0x55);

        assertRefused(newer, "newer Poolscope");
        assertRefused(holed, "damaged");
        assertRefused(Arrays.copyOf(whole, whole.length / 2), "damaged");
        assertRefused("time,source,pool\n".repeat(99).getBytes(StandardCharsets.UTF_8), "not a Poolscope recording");
        assertRefused(new byte[0], "not a Poolscope recording");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE sample SET active = active + 1 WHERE time = (SELECT min(time) FROM tick)",
                "UPDATE sample SET time = time * 2 WHERE time = (SELECT min(time) FROM tick)",
                "UPDATE sample SET pool = pool + 7 WHERE time = (SELECT max(time) FROM tick)",
                "UPDATE tick SET time = time + 1 WHERE time = (SELECT max(time) FROM tick)",
                "UPDATE minute SET pool = pool + 7 WHERE start = (SELECT min(start) FROM minute)",
                "UPDATE pool SET name = 'order' WHERE name = 'orders'",
                "UPDATE journal SET user = 'dbb'",
                "DELETE FROM journal_pool",
                "UPDATE finding SET until = NULL",
                "UPDATE evidence SET text = 'http-1, for 951 ms'",
                "UPDATE capture SET time = time + 1",
                "DELETE FROM participant WHERE role = 'waiter'",
                "UPDATE budget SET fits = 0"
            })
    void whatChangedOnDiskIsNotPassedOffAsTrue(String damage) throws IOException {
        try (var database = new Database(Files.copy(GOLDEN, file()), true)) {
            database.run("PRAGMA synchronous = OFF");
            database.run(damage);
        }
        assertThatThrownBy(() -> Readings.ALL.forEach(reading -> Readings.of(file(), reading)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("damaged");
    }

    @Test
    void goingOnEndsOpenFindingsAndRepeatsNoEvent() {
        Events events = Incident.events();
        var open = new FindingSpan(events.findings().getFirst().finding(), null);
        for (List<FindingSpan> findings : List.of(List.of(open), List.<FindingSpan>of())) {
            try (var writer = new RecordingWriter(file(), IfExists.CONTINUE, Retention.DEFAULT, SqlForm.WHOLE)) {
                writer.add(Incident.snapshot(findings.isEmpty() ? 400 : 300));
                writer.add(new Events(events.changes(), findings, events.captures(), events.budgets()));
                writer.commit();
            }
        }
        try (Recording recording = Recording.open(file())) {
            assertThat(recording.events().findings()).containsExactly(new FindingSpan(open.finding(), START + 300_000));
            assertThat(recording.events().captures()).hasSize(1);
            assertThat(recording.events().budgets()).isEqualTo(events.budgets());
        }
    }

    @Test
    void aPoolThatComesAndGoesHasRowsOnlyWhileItRuns() {
        PoolId other = PoolId.hosted("other");
        try (var writer = new RecordingWriter(file(), IfExists.REFUSE, Retention.DEFAULT, SqlForm.NORMALIZED)) {
            for (int i = 0; i < 200; i++) {
                PoolReading running = Samples.reading(ORDERS, second(i).build());
                var stopped = new PoolReading(
                        running.info(),
                        PoolReading.Phase.STOPPED,
                        Sample.at(START).build(),
                        null);
                writer.add(new FleetSnapshot(
                        START + i * 1_000L,
                        List.of(i < 50 || i >= 150 ? stopped : running, Samples.reading(other, running.sample())),
                        List.of(),
                        List.of()));
                writer.commit();
            }
        }
        try (Recording recording = Recording.open(file())) {
            assertThat(Samples.all(recording, ORDERS)).hasSize(100);
            assertThat(PoolSummary.worstFirst(recording, recording.pools(), 0, Long.MAX_VALUE))
                    .extracting(summary -> summary.sample().get(Metric.BORROWS))
                    .containsExactly(1_000.0, 2_000.0);
        }
    }

    @Test
    void oddTextSurvivesItsChecksum() {
        var line = new Participant(
                Participant.Role.HOLDER,
                "\0a",
                -0.0,
                "\uD800",
                "é😀",
                "",
                "007",
                "",
                "",
                null,
                "",
                1e300,
                "",
                "",
                Certainty.LIKELY,
                Certainty.NONE);
        PoolId pool = PoolId.hosted("\uDC00\0 1.0");
        try (var writer = new RecordingWriter(file(), IfExists.REFUSE, Retention.DEFAULT, SqlForm.WHOLE)) {
            writer.add(new Events(
                    List.of(), List.of(), List.of(new Capture(pool, START, "", () -> List.of(line))), List.of()));
            writer.commit();
        }
        try (Recording recording = Recording.open(file())) {
            assertThat(recording.events().captures().getFirst().participants().get())
                    .extracting(Participant::stack)
                    .containsExactly("é😀");
        }
    }

    @Test
    void valuesOfAnySizeSurviveTheirChecksum() {
        var random = new Random(3);
        var written = new History();
        try (var writer = new RecordingWriter(file(), IfExists.REFUSE, Retention.DEFAULT, SqlForm.NORMALIZED)) {
            for (int i = 0; i < 500; i++) {
                Sample.Builder sample = second(i);
                Metric.ALL.forEach(metric -> sample.set(metric, Math.pow(10, random.nextDouble(-8, 14))));
                writer.add(snapshot(sample.build(), ORDERS));
                written.append(ORDERS, sample.build());
            }
            writer.commit();
        }
        try (Recording recording = Recording.open(file())) {
            for (Metric metric : List.of(Metric.ACTIVE, Metric.USAGE_MAX)) {
                assertThat(recording.summary(ORDERS, 0, Long.MAX_VALUE).get(metric))
                        .isCloseTo(
                                written.summary(ORDERS, 0, Long.MAX_VALUE).get(metric),
                                org.assertj.core.data.Offset.offset(0.001));
            }
        }
    }

    private void assertRefused(byte[] content, String reason) throws IOException {
        Files.write(file(), content);
        assertThatThrownBy(() -> {
                    try (Recording recording = Recording.open(file())) {
                        Samples.all(recording, ORDERS);
                    }
                })
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
        assertThatThrownBy(() -> new RecordingWriter(file(), IfExists.CONTINUE, Retention.DEFAULT, SqlForm.NORMALIZED))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
        assertThat(file()).hasBinaryContent(content);
        assertThat(folder.toFile().list()).hasSize(1);
    }
}
