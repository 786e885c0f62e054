package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.Metric;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** So many threads queue that no pool could serve them, as when each task gets a virtual thread. */
final class TooManyCallersRule extends Rule {
    private static final int CALLERS_PER_CONNECTION = 10;

    /** Web servers run up to this many requests at once by default, so a longer queue is other work. */
    private static final int MAX_REQUEST_THREADS = 250;

    private static final int MIN_UNNAMED_THREADS = 50;

    private static final Pattern UNNAMED = Pattern.compile("(?i)|virtual[ -]?(?:thread)?\\W*\\d*\\W*");

    TooManyCallersRule() {
        super(FindingKind.TOO_MANY_CALLERS, Scope.TROUBLED_POOL, Input.COUNTS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        double waiting = pool.recent().total().get(Metric.WAITING);
        // Virtual threads have no name unless they are given one, as a web server's are.
        long unnamed = pool.waiters().stream()
                .filter(waiter -> UNNAMED.matcher(waiter.caller().name()).matches())
                .count();
        if (!pool.isStarvingNow()
                || pool.info().isPooler()
                || !(waiting >= CALLERS_PER_CONNECTION * pool.maximum())
                || !(waiting > MAX_REQUEST_THREADS || unnamed >= MIN_UNNAMED_THREADS)
                || !TooSmallRule.turnsOver(pool)
                || TooSmallRule.hasJustRecovered(pool)
                || earlier.stream().anyMatch(Incidents::explainsAQueue)) {
            return Optional.empty();
        }
        Optional<ConnectionTime.Method> method = pool.connectionTime().topMethod(_ -> true);
        String summary = "%s queue for %s%s."
                .formatted(
                        Words.count((long) waiting, "caller"),
                        Words.count(pool.maximum(), "connection"),
                        method.map(top -> ", and " + top.share()).orElse(""));
        return incident(pool, summary)
                .method(method.map(ConnectionTime.Method::name).orElse(null))
                .stack("Held at", method.map(top -> top.typical().frames()).orElse(List.of()))
                .fact("Connection time", pool.connectionTime().describe())
                .statement(method.map(ConnectionTime.Method::time).orElse(ConnectionTime.NONE))
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Bound that work to about " + Words.count(Math.max(1, pool.maximum() / 2), "task")
                                + " at a time, with a semaphore or a fixed executor, or give it a pool of its own. Every other caller waits behind it.");
    }
}
