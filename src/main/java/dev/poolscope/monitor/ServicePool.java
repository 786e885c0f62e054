package dev.poolscope.monitor;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The same pool in every replica of a service, at one tick.
 *
 * @param reading the replicas' numbers merged, under an id that outlives them. Its sample's sizes are sums; its
 *     settings are those that most replicas have
 * @param members by instance name; empty while no replica runs
 * @param odd the replica that clearly differs from the others
 * @param partial a sentence on the replicas that the sums leave out; null if they cover all
 */
public record ServicePool(
        PoolReading reading,
        List<PoolReading> members,
        @Nullable Odd odd,
        @Nullable String partial) {
    /** The reason is short enough for a table cell, such as "4 waiting lately; the others have none". */
    public record Odd(PoolId pool, Kind kind, String reason) {
        /** Worst first. */
        public enum Kind {
            TIMEOUTS,
            WAITERS,
            HOLD_TIME,
            SIZE
        }
    }

    public PoolId id() {
        return reading.id();
    }
}
