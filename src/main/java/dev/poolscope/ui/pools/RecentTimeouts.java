package dev.poolscope.ui.pools;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The last minute's timeouts. A sample's own count would show each of them for one tick only. */
final class RecentTimeouts {
    private static final long MINUTE_MILLIS = 60_000;

    private final ArrayDeque<Tick> ticks = new ArrayDeque<>();

    private record Tick(long time, Map<PoolId, Double> timeouts) {}

    /** Called for every snapshot, on the monitor's thread, since the window may skip some. */
    synchronized void add(FleetSnapshot snapshot) {
        var timeouts = new HashMap<PoolId, Double>();
        for (PoolReading pool : Stream.concat(
                        snapshot.pools().stream(), snapshot.services().stream().map(ServicePool::reading))
                .toList()) {
            if (pool.sample().get(Metric.TIMEOUTS) > 0) {
                timeouts.put(pool.id(), pool.sample().get(Metric.TIMEOUTS));
            }
        }
        ticks.removeIf(tick -> Math.abs(snapshot.time() - tick.time()) >= MINUTE_MILLIS);
        if (!timeouts.isEmpty()) {
            ticks.add(new Tick(snapshot.time(), timeouts));
        }
    }

    /** NaN if there were none and no pool can tell at present. */
    synchronized double of(List<PoolReading> pools) {
        double sum = 0;
        for (Tick tick : ticks) {
            for (PoolReading pool : pools) {
                sum += tick.timeouts().getOrDefault(pool.id(), 0.0);
            }
        }
        return sum > 0 ? sum : Totals.combined(pools, Metric.TIMEOUTS);
    }
}
