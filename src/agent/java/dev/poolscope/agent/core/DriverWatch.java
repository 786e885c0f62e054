package dev.poolscope.agent.core;

import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows the statements of one connection's borrows, by looking at its driver at each tick of the sampler. */
final class DriverWatch {
    private static final int MAX_STATEMENTS = 16;

    private final DriverProbe driver;

    /** How many different executions of each statement the looks have met in this borrow. */
    private final Map<String, Integer> seen = new HashMap<>();

    private long borrow;
    private @Nullable Object lastExecution;
    private @Nullable String sql;
    private int executions;
    private boolean busy;
    private boolean inTransaction;
    private @Nullable Thread user;

    /** A query that was seen running, whose counter the next borrower is to look up. */
    private volatile @Nullable Object wanted;

    private volatile @Nullable Baseline baseline;

    DriverWatch(DriverProbe driver) {
        this.driver = driver;
    }

    /** On the borrowing thread. Looks miss quick statements, so the driver's own count is noted as a borrow starts. */
    void onBorrow(long sequence) {
        Object query = wanted;
        Baseline last = baseline;
        Object counter = query == null ? null : lookUp(query);
        if (query != null && counter != null) {
            baseline = new Baseline(query, counter, sequence, driver.count(counter));
        } else if (last != null) {
            baseline = new Baseline(last.query, last.counter, sequence, driver.count(last.counter));
        }
    }

    void look(long sequence) {
        if (sequence != borrow) {
            borrow = sequence;
            seen.clear();
            sql = null;
            executions = 0;
        }
        Object execution = driver.execution();
        user = driver.user();
        busy = execution != null || user != null || driver.isBusyUnseen();
        inTransaction = driver.inTransaction();
        if (execution != null) {
            Object query = driver.queryOf(execution);
            String text = driver.sqlOf(query);
            if (seen.size() >= MAX_STATEMENTS && !seen.containsKey(text)) {
                seen.values().removeIf(count -> count == 1);
            }
            int met = seen.getOrDefault(text, 0) + (execution.equals(lastExecution) ? 0 : 1);
            if (seen.size() < MAX_STATEMENTS || seen.containsKey(text)) {
                seen.put(text, met);
            }
            sql = text;
            executions = Math.max(Math.max(1, met), counted(query, sequence));
        } else if (busy) {
            // It is sending a statement, which need not be the one seen last.
            sql = null;
            executions = 0;
        }
        lastExecution = execution;
    }

    boolean showsEveryCall() {
        return driver.showsEveryCall();
    }

    boolean isBusy() {
        return busy;
    }

    @Nullable
    Thread user() {
        return user;
    }

    void writeTo(BorrowSample sample) {
        sample.inDriver = busy;
        sample.inTransaction = inTransaction;
        sample.sql = sql;
        sample.executions = executions;
    }

    private int counted(Object query, long sequence) {
        Baseline start = baseline;
        if (start == null || !start.query.equals(query)) {
            wanted = query;
            return 0;
        }
        return start.borrow == sequence ? driver.count(start.counter) - start.count : 0;
    }

    private @Nullable Object lookUp(Object query) {
        wanted = null;
        try {
            return driver.counterOf(query);
        } catch (ConcurrentModificationException closedLateByAnotherThread) {
            return null;
        }
    }

    private static final class Baseline {
        final Object query;
        final Object counter;
        final long borrow;
        final int count;

        Baseline(Object query, Object counter, long borrow, int count) {
            this.query = query;
            this.counter = counter;
            this.borrow = borrow;
            this.count = count;
        }
    }
}
