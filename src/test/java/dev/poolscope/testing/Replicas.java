package dev.poolscope.testing;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.RecordingWriter;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.util.SqlForm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Made-up readings of the pool {@code orders} in the replicas of the service {@code shop}. */
public final class Replicas {
    public static final PoolId SERVICE = new PoolId("shop", "orders");

    private Replicas() {}

    public static PoolId id(String instance) {
        return new PoolId("shop@" + instance, "orders");
    }

    /** A quiet second with 20 borrows of 5 ms. */
    public static Sample.Builder second(long time) {
        return Sample.at(time)
                .set(Metric.ACTIVE, 2)
                .set(Metric.IDLE, 8)
                .set(Metric.TOTAL, 10)
                .set(Metric.MAX_SIZE, 10)
                .set(Metric.WAITING, 0)
                .set(Metric.BORROWS, 20)
                .set(Metric.RETURNS, 20)
                .set(Metric.TIMEOUTS, 0)
                .set(Metric.USAGE_MEAN, 5)
                .set(Metric.INTERVAL, 1_000);
    }

    public static PoolReading reading(String instance, Sample.Builder sample) {
        return reading(instance, SourceKind.AGENT, PoolReading.Phase.RUNNING, sample);
    }

    public static PoolReading reading(
            String instance, SourceKind kind, PoolReading.Phase phase, Sample.Builder sample) {
        return new PoolReading(
                PoolInfos.bare(id(instance), kind).withOrigin(new Origin("shop", instance, SERVICE)),
                phase,
                sample.build(),
                null);
    }

    /** Two replicas, which are replaced at each tick. The first has a timeout. */
    public static Path record(Path folder, int ticks, long everyMs, Retention retention) {
        Path file = folder.resolve("service.poolscope");
        try (var writer = new RecordingWriter(file, RecordingFile.IfExists.REFUSE, retention, SqlForm.NONE)) {
            for (int tick = 0; tick < ticks; tick++) {
                long time = Samples.START + tick * everyMs;
                List<PoolReading> replicas = List.of(
                        reading("a" + tick, second(time).set(Metric.TIMEOUTS, 1)), reading("b" + tick, second(time)));
                var merged = new PoolReading(
                        PoolInfos.bare(SERVICE, SourceKind.AGENT).withOrigin(new Origin("shop", null, SERVICE)),
                        PoolReading.Phase.RUNNING,
                        second(time)
                                .set(Metric.BORROWS, 40)
                                .set(Metric.TIMEOUTS, 1)
                                .build(),
                        null);
                writer.add(new FleetSnapshot(
                        time,
                        replicas,
                        List.of(),
                        List.of(),
                        Map.of(),
                        List.of(new ServicePool(merged, replicas, null, null))));
            }
            writer.commit();
        }
        return file;
    }
}
