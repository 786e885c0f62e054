package dev.poolscope.findings;

import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Optional;

/** Signs of trouble that no rule could name or rule out. Each is a sentence that says what is missing. */
final class Suspicions {
    private static final String ATTACH = "Attach to the application's process to see who holds the connections.";

    /** Several scrapes, since Prometheus repeats a gauge between two. */
    private static final long PROMETHEUS_SPAN_MS = 180_000;

    private Suspicions() {}

    /** Whether it is about an incident, and not about settings or a budget. */
    static boolean areExplainedBy(Finding finding) {
        return finding.kind().compareTo(FindingKind.TOO_SMALL) <= 0;
    }

    /** An incident whose cause cannot be seen. It still counts once it is over. */
    static Optional<String> ofAnIncident(PoolCase pool) {
        return troubledSession(pool).or(() -> longBorrows(pool)).or(() -> ofSuffering(pool));
    }

    /** Borrows whose age cannot be told. Their return shows that they were no leak. */
    static Optional<String> ofALeak(PoolCase pool) {
        if (!pool.isListed()) {
            return unaccountedBorrows(pool);
        } else if (UnlistedBorrowsRule.count(pool) > 0) {
            return Optional.of(UnlistedBorrowsRule.sentence(pool) + ", and Druid keeps no record of who has them.");
        }
        long old = pool.borrowed().stream()
                .filter(view -> view.session() == null && view.connection().heldAtLeast())
                .filter(view -> view.connection().heldMs() >= pool.policy().millis(Threshold.CONFIRM_AFTER))
                .count();
        return old == 0
                ? Optional.empty()
                : Optional.of(Wording.share(pool, (int) old, "has", "have")
                        + " been borrowed since before watching began. " + whyNoSession(pool));
    }

    private static Optional<String> troubledSession(PoolCase pool) {
        if (pool.isOnItsServer() || !(pool.now(Metric.ACTIVE) > 0)) {
            return Optional.empty();
        }
        // A session cannot be this pool's if it has been stuck for longer than every borrow has lasted.
        double oldest = pool.isListed()
                ? pool.borrowed().stream()
                        .mapToDouble(view -> view.connection().heldAtLeast()
                                ? Double.POSITIVE_INFINITY
                                : view.connection().heldMs())
                        .max()
                        .orElse(0)
                : Double.POSITIVE_INFINITY;
        return pool.sessions().possible().stream()
                .filter(session -> session.stateMs() <= oldest + pool.policy().millis(Threshold.CONFIRM_AFTER))
                .filter(session -> isPastItsThreshold(session, pool.policy()))
                .findFirst()
                .map(session -> "Session " + session.key()
                        + (session.blockers().isEmpty()
                                ? " has long been " + session.state().label()
                                : " waits for a lock held by session "
                                        + ServerSession.label(session.blockers().getFirst()))
                        + ", and may be this pool's. " + whyNoSession(pool));
    }

    private static boolean isPastItsThreshold(ServerSession session, FindingPolicy policy) {
        return switch (session.state()) {
            case ACTIVE ->
                session.stateMs()
                        >= policy.millis(
                                session.blockers().isEmpty() ? Threshold.SLOW_SQL_AFTER : Threshold.LOCK_WAIT_AFTER);
            case IDLE_IN_TRANSACTION -> session.stateMs() >= policy.millis(Threshold.IDLE_IN_TRANSACTION_AFTER);
            case IDLE, ENDING, HIDDEN -> false;
        };
    }

    private static Optional<String> longBorrows(PoolCase pool) {
        FindingPolicy policy = pool.policy();
        long statement = Math.min(policy.millis(Threshold.LOCK_WAIT_AFTER), policy.millis(Threshold.SLOW_SQL_AFTER));
        long idle = Math.min(policy.millis(Threshold.IDLE_IN_TRANSACTION_AFTER), policy.millis(Threshold.LEAK_AFTER));
        List<ConnectionView> unexplained = pool.borrowed().stream()
                .filter(view -> view.session() == null)
                .filter(view -> view.connection().heldMs()
                        >= (Holders.isUnseen(view) || Holders.isInDriver(view) ? Math.min(statement, idle) : idle))
                .toList();
        if (!unexplained.isEmpty()) {
            return Optional.of(Wording.share(pool, unexplained.size(), "has", "have")
                    + " long been borrowed: a lock, a slow statement, an open transaction or a leak. "
                    + whyNoSession(pool));
        }
        return !pool.isListed() && pool.recent().total().get(Metric.USAGE_MEAN) >= statement
                ? Optional.of("Borrows last over " + Durations.describe((double) statement)
                        + " on average, which may be a lock or a slow statement. " + ATTACH)
                : Optional.empty();
    }

    /** Callers who fail, or queue most of the time. */
    static Optional<String> ofSuffering(PoolCase pool) {
        if (pool.recent().failures() > 0) {
            return Optional.of("Borrows failed, and no cause was found.");
        }
        Recent recent = pool.recent();
        if (!recent.total().has(Metric.WAITING)
                && recent.always(sample -> sample.get(Metric.ACTIVE) >= sample.get(Metric.MAX_SIZE))) {
            return Optional.of("It stays full, and its source does not show whether callers wait. " + ATTACH);
        }
        // Ticks may be a little early.
        boolean queued = recent.spanMs() >= 0.9 * pool.policy().millis(Threshold.CONFIRM_AFTER)
                && (recent.always(Recent::showsStarvation)
                        || (recent.isStarving() && pool.isLongQueue(recent.mean(Metric.WAITING))));
        return queued && !(pool.isListed() && pool.recent().total().get(Metric.RETURNS) > 0)
                ? Optional.of("Callers wait, and no cause was found. " + whyNoSession(pool))
                : Optional.empty();
    }

    /** More connections are always in use than the borrows that end can account for. */
    private static Optional<String> unaccountedBorrows(PoolCase pool) {
        // In session mode a PgBouncer's client holds its server connection by design.
        if (pool.info().isPooler() || !(pool.now(Metric.ACTIVE) > 0)) {
            return Optional.empty();
        }
        long span = pool.info().isScraped() ? PROMETHEUS_SPAN_MS : pool.policy().millis(Threshold.LEAK_AFTER);
        List<Sample> samples = pool.history().samplesOfLast(span).stream()
                .filter(sample -> sample.has(Metric.ACTIVE))
                .toList();
        long watched = samples.isEmpty() ? 0 : pool.time() - samples.getFirst().time();
        if (watched < (pool.info().isScraped() ? span / 2 : pool.policy().millis(Threshold.CONFIRM_AFTER))) {
            return Optional.empty();
        }
        var active = samples.stream()
                .mapToDouble(sample -> sample.get(Metric.ACTIVE))
                .summaryStatistics();
        Sample total = Rollup.of(samples);
        double accounted;
        if (total.get(Metric.RETURNS) == 0) {
            accounted = 0;
        } else if (total.has(Metric.RETURNS) && total.has(Metric.USAGE_MEAN)) {
            // Little's law, with room for the borrows that have yet to end.
            accounted = 1.25
                    * total.get(Metric.RETURNS)
                    * total.get(Metric.USAGE_MEAN)
                    / total.getOr(Metric.INTERVAL, (double) watched);
        } else if (active.getMin() < active.getMax() && 2 * active.getMin() < pool.maximum()) {
            // With counts alone, a few busy connections cannot be told from a few stuck ones.
            return Optional.empty();
        } else {
            List<ServerSession> sessions = pool.sessions().likely();
            long unmoved = sessions.stream()
                    .filter(session -> !(session.stateMs() < watched))
                    .count();
            accounted = sessions.isEmpty() ? 0 : active.getMin() - unmoved;
        }
        long stuck = Math.round(active.getMin() - accounted);
        return stuck < 1
                ? Optional.empty()
                : Optional.of(Words.count(stuck, "connection")
                        + " stayed in use with no sign of a return, which may be a leak or a lock. " + ATTACH);
    }

    private static String whyNoSession(PoolCase pool) {
        return pool.isListed()
                ? pool.whyMissing(Input.OWN_SESSIONS).orElse("The server shows no session that explains it.")
                : ATTACH;
    }
}
