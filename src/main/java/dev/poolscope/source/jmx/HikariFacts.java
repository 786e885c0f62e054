package dev.poolscope.source.jmx;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.Resizing;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What HikariCP says about itself, whether through its own MBeans or through the agent. */
public final class HikariFacts {
    public static final PoolCommands.Command SOFT_EVICT = new PoolCommands.Command(
            "soft-evict",
            "Replace all connections",
            "Idle connections close now and borrowed ones when they are returned; callers may wait while the pool"
                    + " reconnects. A leaked connection is never returned, so this does not free it.");

    public static final String SHRINK_REPLACES = "On this route a shrink replaces every connection, so callers may wait"
            + " for about a second while the pool reconnects.";

    private static final Set<Metric> COUNTS =
            EnumSet.of(Metric.ACTIVE, Metric.IDLE, Metric.WAITING, Metric.TOTAL, Metric.MAX_SIZE, Metric.MIN_IDLE);

    private HikariFacts() {}

    public static Sample.Builder counts(Resizing.Size size) {
        return Sample.at(System.currentTimeMillis())
                .set(Metric.ACTIVE, size.total() - size.idle())
                .set(Metric.IDLE, size.idle())
                .set(Metric.WAITING, size.waiting())
                .set(Metric.TOTAL, size.total())
                .set(Metric.MAX_SIZE, size.maximum())
                .set(Metric.MIN_IDLE, size.minimumIdle());
    }

    /** The same reason for every metric but the counts. */
    public static Map<Metric, String> onlyCounts(String reason) {
        return Metric.ALL.stream()
                .filter(metric -> !COUNTS.contains(metric))
                .collect(Collectors.toUnmodifiableMap(metric -> metric, metric -> reason));
    }
}
