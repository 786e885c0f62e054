package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import java.util.List;

/** A step that acts on some borrows of one pool. */
interface BorrowStep extends Step {
    /**
     * How it is named, in one pool or in several replicas.
     *
     * @param action before the connections
     * @param achieved before the number of those that it was done to
     */
    record Wording(String verb, String action, String achieved) {}

    Borrows borrows();

    Wording wording();

    @Override
    default String action() {
        return wording().action() + " " + borrows().describe();
    }

    @Override
    default String verb() {
        return wording().verb();
    }

    @Override
    default List<PoolId> pools() {
        return List.of(borrows().pool);
    }
}
