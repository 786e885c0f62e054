package dev.poolscope.findings;

import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolInfo;

/** The borrowed connection that a session is proven to be, and whether its pool can force-close it. */
record Borrower(PoolInfo pool, ConnectionView view, boolean closable) {
    /** Where it is, as seen from another pool or from its own. */
    String placeFrom(PoolInfo other) {
        if (!pool.origin().isReplica()) {
            return pool.id().equals(other.id()) ? "in this pool" : "in pool " + pool.id();
        }
        return "in replica " + pool.origin().instance()
                + (pool.serviceId().equals(other.serviceId()) ? "" : " of " + pool.serviceId());
    }
}
