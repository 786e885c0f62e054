package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.List;

/** The rule that a shrink to or below what is in use needs an explicit yes. */
final class Shrinking {
    /** One look would miss a pool that is busy in bursts. */
    private static final Duration RECENT = Duration.ofMinutes(1);

    private Shrinking() {}

    /** The sentence to confirm, if one is needed. */
    static List<String> objections(PoolRegistry registry, PoolId pool, Resizing.Size now, int maximum) {
        if (maximum >= now.maximum() || now.total() == 0) {
            return List.of();
        }
        List<Sample> recent = registry.recent(pool, RECENT);
        boolean forEver = registry.info(pool).filter(PoolInfo::waitsForEver).isPresent();
        int inUse = now.total() - now.idle();
        if (maximum <= inUse) {
            double oldest = recent.isEmpty() ? 0 : recent.getLast().getOr(Metric.OLDEST_BORROW, 0);
            return List.of(pool + " has " + Words.count(inUse, "connection") + " in use"
                    + (oldest >= 1_000 ? ", the oldest for " + Durations.describe(oldest) : "")
                    + ". With a maximum of " + maximum + ", new callers wait until fewer than that are in use."
                    + " If those are leaked or blocked, every "
                    + (forEver ? "caller waits for ever." : "borrow times out."));
        }
        int peak = recent.stream()
                .mapToInt(sample -> (int) sample.getOr(Metric.PEAK_ACTIVE, sample.getOr(Metric.ACTIVE, 0)))
                .max()
                .orElse(0);
        return maximum > peak
                ? List.of()
                : List.of(pool + " had " + Words.count(peak, "connection") + " in use within the last minute. With a"
                        + " maximum of " + maximum + ", callers may have to wait at such times"
                        + (forEver ? "." : ", and may time out."));
    }
}
