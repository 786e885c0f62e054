package dev.poolscope.source.hosted;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides which borrows keep their stack, which takes microseconds. One a second does; and nearly all, from when a
 * borrow without one looks leaked until a later one with a stack does. A sudden leak empties the pool before that, so
 * a borrow that sets a new peak keeps its stack too.
 */
final class BorrowSites {
    private static final int PER_SECOND = 1;
    private static final int MAX_SAVED_UP = 20;
    private static final int PER_SECOND_WHILE_TRACING = 2_000;
    private static final long PEAK_KEPT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final AtomicInteger left = new AtomicInteger(MAX_SAVED_UP);
    private long refilledAt = System.nanoTime();
    private boolean tracing;
    private long peakSince = System.nanoTime();
    private volatile int peak;

    void allow(long now, boolean untracedLeak) {
        if (now - peakSince >= PEAK_KEPT_NANOS) {
            peakSince = now;
            peak = 0;
        }
        if (untracedLeak != tracing || now - refilledAt >= TimeUnit.SECONDS.toNanos(1)) {
            tracing = untracedLeak;
            refilledAt = now;
            left.set(tracing ? PER_SECOND_WHILE_TRACING : Math.min(MAX_SAVED_UP, Math.max(0, left.get()) + PER_SECOND));
        }
    }

    /** {@code inUse} leaves this borrow out. */
    @Nullable
    Throwable capture(int inUse) {
        if (inUse >= peak) {
            peak = inUse + 1;
            return new Throwable();
        }
        return left.get() > 0 && left.getAndDecrement() > 0 ? new Throwable() : null;
    }
}
