package dev.poolscope.ui.pools;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** When each attached pool was first seen. A borrow that is older has an age that is only a lower bound. */
final class WatchedSince {
    /** A source measures a little before or after the tick. */
    private static final long TOLERANCE_MILLIS = 1_000;

    private Map<PoolId, Long> since = Map.of();

    /** Called for every snapshot, on the monitor's thread. */
    synchronized void add(FleetSnapshot snapshot) {
        var next = new HashMap<PoolId, Long>();
        for (PoolReading pool : snapshot.pools()) {
            if (!pool.id().isHosted()) {
                next.put(pool.id(), since.getOrDefault(pool.id(), snapshot.time()));
            }
        }
        since = next;
    }

    synchronized boolean hasEarlierBorrow(FleetSnapshot snapshot, List<PoolReading> pools) {
        return Totals.members(snapshot, pools).stream().anyMatch(pool -> {
            Long first = since.get(pool.id());
            return first != null
                    && pool.sample().get(Metric.OLDEST_BORROW)
                            > Math.max(0, snapshot.time() - first - TOLERANCE_MILLIS);
        });
    }
}
