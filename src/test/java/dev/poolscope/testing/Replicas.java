package dev.poolscope.testing;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;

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
}
