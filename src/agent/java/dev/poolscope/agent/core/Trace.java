package dev.poolscope.agent.core;

import java.util.ArrayList;
import java.util.List;

/** The borrows and timeouts that ended in one interval, in that order. Of too many, it keeps the first. */
final class Trace {
    static final int MAX_BORROWS = 5_000;
    static final long TIMED_OUT = -1;

    static final class Borrow {
        final long endedAt;
        final long waitNanos;
        final long heldNanos;

        Borrow(long endedAt, long waitNanos, long heldNanos) {
            this.endedAt = endedAt;
            this.waitNanos = waitNanos;
            this.heldNanos = heldNanos;
        }
    }

    private final long from;
    private final long to;
    private final List<Borrow> borrows;
    private final boolean thinned;

    Trace(long from, long to, List<Borrow> borrows, boolean thinned) {
        this.from = from;
        this.to = to;
        this.borrows = borrows;
        this.thinned = thinned;
    }

    Trace plus(Trace next) {
        List<Borrow> both = new ArrayList<>(borrows);
        int taken = thinned ? 0 : Math.max(0, Math.min(next.borrows.size(), MAX_BORROWS - borrows.size()));
        both.addAll(next.borrows.subList(0, taken));
        return new Trace(from, next.to, both, thinned || next.thinned || taken < next.borrows.size());
    }

    int size() {
        return borrows.size();
    }

    /** The first {@code share} of it. Each borrow is three times in microseconds: since the last end, waited, held. */
    Json describe(double share) {
        int count = (int) (borrows.size() * share);
        long[] times = new long[3 * count];
        long lastEnd = 0;
        int at = 0;
        for (Borrow borrow : borrows.subList(0, count)) {
            long end = (borrow.endedAt - from) / 1_000;
            times[at++] = end - lastEnd;
            times[at++] = borrow.waitNanos / 1_000;
            times[at++] = borrow.heldNanos == TIMED_OUT ? TIMED_OUT : borrow.heldNanos / 1_000;
            lastEnd = end;
        }
        return new Json()
                .put("micros", (to - from) / 1_000)
                .put("thinned", thinned || count < borrows.size())
                .put("borrows", times);
    }
}
