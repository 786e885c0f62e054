package dev.poolscope.testing;

import static dev.poolscope.testing.Replicas.SERVICE;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.RecordingWriter;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.util.SqlForm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A made-up recording of a service. Callers fail from second 60 to 360 with three findings, a replica is replaced at
 * 600, and they fail again from 900 to 1,140 with a leak.
 */
public final class TwoIncidents {
    private TwoIncidents() {}

    public static long at(int second) {
        return Samples.START + second * 1_000L;
    }

    public static Path record(Path folder) {
        Path file = folder.resolve("two.poolscope");
        try (var writer = new RecordingWriter(file, RecordingFile.IfExists.REFUSE, Retention.DEFAULT, SqlForm.NONE)) {
            for (int second = 0; second <= 1_500; second += 5) {
                writer.add(snapshot(second));
            }
            List<FindingSpan> findings = List.of(
                    span(FindingKind.LOCK_WAIT, 60, 360),
                    span(FindingKind.IDLE_IN_TRANSACTION, 70, 360),
                    span(FindingKind.SLOW_SQL, 80, 360),
                    span(FindingKind.LEAK, 900, 1_140));
            writer.add(new Events(List.of(), findings, List.of(), List.of()));
            writer.commit();
        }
        return file;
    }

    private static FleetSnapshot snapshot(int second) {
        long time = at(second);
        int timeouts = (second >= 60 && second <= 360) || (second >= 900 && second <= 1_140) ? 1 : 0;
        List<PoolReading> replicas = List.of(
                Replicas.reading("steady", Replicas.second(time).set(Metric.TIMEOUTS, timeouts)),
                Replicas.reading(second < 600 ? "old" : "new", Replicas.second(time)));
        var merged = new PoolReading(
                PoolInfos.bare(SERVICE, SourceKind.AGENT).withOrigin(new Origin("shop", null, SERVICE)),
                PoolReading.Phase.RUNNING,
                Replicas.second(time).set(Metric.TIMEOUTS, timeouts).build(),
                null);
        return new FleetSnapshot(
                time, replicas, List.of(), List.of(), Map.of(), List.of(new ServicePool(merged, replicas, null, null)));
    }

    private static FindingSpan span(FindingKind kind, int from, int to) {
        return new FindingSpan(
                new Finding(
                        kind,
                        SERVICE,
                        null,
                        "",
                        Finding.Severity.SERIOUS,
                        at(from),
                        "It is " + kind.key() + ".",
                        List.of(),
                        Finding.BiggerPool.UNKNOWN,
                        "",
                        null),
                at(to));
    }
}
