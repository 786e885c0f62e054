package dev.poolscope.cli;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells a replica that has failed from one that has ended and is still listed by its service. */
final class PoolFaults {
    /** Long enough for a process to exit and for the next search for replicas to miss it. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private Map<PoolId, Long> lostSince = Map.of();

    /** Call it for each snapshot, with its time in epoch milliseconds. */
    List<Fault> toWarnOf(long time, List<PoolReading> pools) {
        var faults = new ArrayList<Fault>();
        var lost = new HashMap<PoolId, Long>();
        for (PoolReading pool : pools) {
            Fault fault = pool.fault();
            if (fault == null) {
                continue;
            }
            long since = lostSince.getOrDefault(pool.id(), time);
            lost.put(pool.id(), since);
            boolean mayHaveEnded = pool.info().origin().isReplica() && pool.phase() == PoolReading.Phase.STALE;
            if (!mayHaveEnded || time - since >= GRACE.toMillis()) {
                faults.add(fault);
            }
        }
        lostSince = lost;
        return faults;
    }
}
