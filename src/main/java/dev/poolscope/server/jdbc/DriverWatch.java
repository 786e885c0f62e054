package dev.poolscope.server.jdbc;

import org.jspecify.annotations.Nullable;

/** Follows the statements of one hosted connection's borrows, with no SQL and without the driver's lock. */
public interface DriverWatch {
    /** How many different statements of one borrow are counted. */
    int MAX_STATEMENTS = 16;

    int MAX_SQL_LENGTH = 1_000;

    /** {@code sql} and {@code executions} are as in a sample. */
    record State(
            boolean busy, boolean inTransaction, @Nullable String sql, int executions) {}

    /** On the borrowing thread. */
    void onBorrow(long sequence);

    /** On the sampler's thread. */
    State look(long sequence);
}
