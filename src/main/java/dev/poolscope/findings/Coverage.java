package dev.poolscope.findings;

import java.util.Optional;

/** Whether a pool has been in sight for long enough that a finding could have been raised. Times are monotonic milliseconds. */
final class Coverage {
    private static final long NEVER = Long.MIN_VALUE / 2;

    private long firstAnswer = NEVER;
    private long silentSince = NEVER;
    private boolean enough;
    private boolean awaited;

    /** A tick that only repeats the last gauges of a slow source is no answer, but no silence either. */
    void tick(boolean answered, boolean stale, long now, long confirmMs) {
        awaited = stale || !answered;
        if (!awaited) {
            firstAnswer = firstAnswer == NEVER ? now : firstAnswer;
            // Ticks may be a little early.
            enough |= now - firstAnswer >= 0.9 * confirmMs;
        }
        if (!stale) {
            silentSince = NEVER;
            return;
        }
        silentSince = silentSince == NEVER ? now : silentSince;
        if (now - silentSince >= confirmMs) {
            firstAnswer = NEVER;
            enough = false;
        }
    }

    /** Why the pool cannot be called fine yet. */
    Optional<String> whyTooLittle() {
        return enough ? Optional.empty() : Optional.of("Too little of it has been seen so far.");
    }

    /** Whether the next answers would settle it. */
    boolean isPending() {
        return !enough || awaited;
    }
}
