package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A pool in use keeps many connections open that it has not needed for a long time. */
final class OversizedRule extends Rule {
    private static final int SMALLEST_SURPLUS = 10;
    private static final int SMALLEST_SIZE = 4;

    OversizedRule() {
        super(FindingKind.OVERSIZED, Scope.ANY_POOL, Input.COUNTS);
    }

    private static boolean couldBe(PoolCase pool) {
        return pool.now(Metric.IDLE) >= SMALLEST_SURPLUS && pool.now(Metric.TOTAL) >= SMALLEST_SIZE + SMALLEST_SURPLUS;
    }

    @Override
    Optional<String> whyNot(PoolCase pool) {
        long span = pool.policy().millis(Threshold.OVERSIZED_AFTER);
        return super.whyNot(pool)
                .or(() -> !couldBe(pool) || pool.history().covers(span)
                        ? Optional.empty()
                        : Optional.of("It takes " + Durations.format(Duration.ofMillis(span))
                                + " of samples; watch for longer, or lower oversizedAfter."));
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (!couldBe(pool) || !earlier.isEmpty()) {
            return Optional.empty();
        }
        long span = pool.policy().millis(Threshold.OVERSIZED_AFTER);
        Sample past = pool.history().summaryOfLast(span);
        int peak = (int)
                Math.max(Math.max(pool.now(Metric.ACTIVE), past.get(Metric.ACTIVE)), past.getOr(Metric.PEAK_ACTIVE, 0));
        int size = Math.max(SMALLEST_SIZE, 2 * peak);
        // A pool that nobody has used says nothing about what its users need.
        boolean used = peak > 0 || past.get(Metric.BORROWS) > 0;
        if (!used
                || Recent.showsStarvation(past)
                || 4 * peak > pool.maximum()
                || pool.now(Metric.TOTAL) - size < SMALLEST_SURPLUS) {
            return Optional.empty();
        }
        String summary = "The pool keeps %s open, and at most %d %s seen in use in the last %s."
                .formatted(
                        Words.count(pool.total(), "connection"),
                        peak,
                        peak == 1 ? "was" : "were",
                        Durations.describe((double) span));
        String minimum = pool.info().keyOf(Setting.MINIMUM_IDLE, "the minimum");
        return incident(pool, summary)
                .severity(Severity.NOTE)
                .fact(
                        "Peak",
                        past.has(Metric.PEAK_ACTIVE)
                                ? ""
                                : "Taken from samples, so a short burst between two of them is missed")
                .remedy(
                        pool.observation().resizable() && past.has(Metric.PEAK_ACTIVE),
                        new Remedy.Resize("Resize to " + size, pool.id(), size))
                .advise(
                        BiggerPool.MAKES_IT_WORSE,
                        !past.has(Metric.PEAK_ACTIVE)
                                ? "Lower " + minimum + " to " + size + " and keep the maximum, which a burst may need."
                                : "If this stretch held the day's peak, " + size
                                        + " connections are enough; otherwise lower " + minimum
                                        + " and keep the maximum.");
    }
}
