package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Callers queue at a full pool whose connections are all doing their work. */
final class TooSmallRule extends Rule {
    private static final double NOTICEABLE_WAIT_MS = 100;

    /** Longer than the usual timeout, so that the verdict holds still between two bursts of them. */
    private static final long DEADLOCK_SPAN_MS = 60_000;

    TooSmallRule() {
        super(FindingKind.TOO_SMALL, Scope.TROUBLED_POOL, Input.COUNTS, Input.TURNOVER);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        Recent recent = pool.recent();
        boolean full = recent.share(sample -> sample.get(Metric.TOTAL) >= sample.get(Metric.MAX_SIZE)) >= 0.6
                && pool.now(Metric.TOTAL) >= pool.maximum();
        if (!full || !recent.isStarving() || earlier.stream().anyMatch(Incidents::explainsAQueue) || !turnsOver(pool)) {
            return Optional.empty();
        }
        if (hasJustRecovered(pool)) {
            return Optional.empty();
        }
        // Connections that are stuck will be named as a cause once they pass their threshold.
        int stuck = stuck(pool);
        double queue = recent.mean(Metric.WAITING) - stuck;
        double wait = recent.total().get(Metric.ACQUIRE_MEAN);
        boolean hurts =
                pool.isLongQueue(queue) || (stuck == 0 && (recent.failures() > 0 || wait >= NOTICEABLE_WAIT_MS));
        if (!hurts || pool.isLargeShare(stuck)) {
            return Optional.empty();
        }
        int wanted = pool.maximum()
                + Math.clamp((long) Math.ceil(queue), Math.max(1, pool.maximum() / 4), Math.max(4, pool.maximum()));
        int size = Math.min(
                Math.min(wanted, Setting.LARGEST_POOL),
                pool.maximum() + pool.roomToGrow().orElse(2 * wanted) / 2);
        String queued = recent.mean(Metric.WAITING) >= 1
                ? Words.count(Math.round(recent.mean(Metric.WAITING)), "caller") + " queuing on average"
                : "callers queuing at peaks";
        boolean mayBeDeadlock = mayBeDeadlock(pool);
        String reading = mayBeDeadlock
                ? ": it is too small, or in a deadlock that timeouts keep breaking"
                : recent.total().has(Metric.RETURNS) ? ", and its connections keep coming back" : "";
        Draft draft = incident(
                        pool, "The pool is at its maximum of %d with %s%s.".formatted(pool.maximum(), queued, reading))
                .unexplainedIf(mayBeDeadlock)
                .seriousIf(recent.failures() > 0 || wait >= NOTICEABLE_WAIT_MS)
                .fact("Times", times(recent))
                .fact("Server", server(pool))
                .fact("Connection time", pool.connectionTime().describe())
                .statement(pool.connectionTime()
                        .topStatement()
                        .map(sql -> pool.connectionTime().all().where(use -> sql.equals(use.runningSql())))
                        .orElse(ConnectionTime.NONE))
                .remedy(
                        pool.observation().resizable() && size > pool.maximum() && !mayBeDeadlock,
                        new Remedy.Resize("Resize to " + size, pool.id(), size));
        String advice = size <= pool.maximum()
                ? "The server has no slots to spare, so shrink another pool or raise its limit first."
                : "Try " + size
                        + " connections. If borrows then take longer and throughput stays the same, the server is the limit; a size search finds that point.";
        if (pool.roomToGrow().isEmpty()) {
            advice += " First make sure that the server has the slots, for every replica.";
        }
        if (mayBeDeadlock) {
            return draft.advise(BiggerPool.UNKNOWN, "Attach to the application's process to tell which. " + advice);
        }
        return pool.whyMissing(Input.SESSIONS).isEmpty()
                        && (pool.isOnItsServer() || !pool.workingSessions().isEmpty())
                ? draft.advise(BiggerPool.HELPS, advice)
                : draft.advise(
                        BiggerPool.UNKNOWN,
                        "Locks and slow SQL could not be ruled out without the server's side. " + advice);
    }

    /** Only a holder's timeout breaks a deadlock, so it takes timeouts, and a borrow that lasts as long as one. */
    private static boolean mayBeDeadlock(PoolCase pool) {
        if (pool.isListed() || pool.info().isPooler() || pool.info().waitsForEver()) {
            return false;
        }
        boolean timeouts = false;
        double longestBorrow = 0;
        double leastTimeout = 0;
        for (Sample sample : pool.history().samplesOfLast(DEADLOCK_SPAN_MS)) {
            if (sample.has(Metric.INTERVAL)) {
                timeouts |= sample.get(Metric.TIMEOUTS) != 0;
                // Without a maximum, no borrow is longer than all those of its interval together.
                double all = sample.get(Metric.RETURNS) == 0
                        ? 0
                        : sample.get(Metric.USAGE_MEAN) * sample.get(Metric.RETURNS);
                longestBorrow = Math.max(longestBorrow, sample.getOr(Metric.USAGE_MAX, all));
                leastTimeout =
                        Math.max(leastTimeout, sample.getOr(Metric.ACQUIRE_MAX, sample.getOr(Metric.ACQUIRE_MEAN, 0)));
            }
        }
        return pool.info().unknown().containsKey(Metric.TIMEOUTS)
                || (timeouts && !(longestBorrow < 0.8 * leastTimeout));
    }

    static boolean turnsOver(PoolCase pool) {
        Sample total = pool.recent().total();
        if (total.has(Metric.RETURNS)) {
            return total.get(Metric.RETURNS) >= pool.maximum() && !hasJustStopped(pool);
        } else if (pool.info().isPooler()) {
            return true;
        }
        List<ServerSession> sessions = pool.workingSessions();
        long fresh = sessions.stream()
                .filter(session -> session.stateMs() < pool.limit(Threshold.SLOW_SQL_AFTER))
                .count();
        return fresh > 0 && fresh >= 0.8 * sessions.size();
    }

    /** The returns in the window date from before an incident that has just begun. */
    private static boolean hasJustStopped(PoolCase pool) {
        return pool.now(Metric.RETURNS) == 0
                && pool.now(Metric.INTERVAL) > 2 * pool.recent().total().get(Metric.USAGE_MEAN);
    }

    /** The queue is gone, and stood behind borrows that were held up. */
    static boolean hasJustRecovered(PoolCase pool) {
        Sample total = pool.recent().total();
        double longest = total.getOr(Metric.USAGE_MAX, total.get(Metric.USAGE_MEAN));
        return !Recent.showsStarvation(pool.reading().sample())
                && pool.now(Metric.ACTIVE) < pool.maximum()
                && longest >= pool.policy().urgentMillis(Threshold.LOCK_WAIT_AFTER);
    }

    private static int stuck(PoolCase pool) {
        double usual = pool.recent().total().getOr(Metric.USAGE_MEAN, Double.POSITIVE_INFINITY);
        double tooLong = Math.max(5 * usual, pool.policy().urgentMillis(Threshold.SLOW_SQL_AFTER) / 2.0);
        var stuck = new HashSet<>(Holders.refs(pool.heldByWaiters()));
        for (ConnectionView view : pool.borrowed()) {
            if (view.connection().heldMs() >= tooLong || view.isBlocked()) {
                stuck.add(view.connection().ref());
            }
        }
        return stuck.size();
    }

    private static String times(Recent recent) {
        Sample total = recent.total();
        if (!total.has(Metric.ACQUIRE_MEAN) || !total.has(Metric.USAGE_MEAN)) {
            return "";
        }
        return "Callers wait %s and hold %s on average, at %s borrows a second"
                .formatted(
                        Durations.describe(total.get(Metric.ACQUIRE_MEAN)),
                        Durations.describe(total.get(Metric.USAGE_MEAN)),
                        Metric.BORROWS.format(1_000 * total.get(Metric.BORROWS) / recent.countedMs()));
    }

    private static String server(PoolCase pool) {
        var facts = new StringJoiner("; ");
        if (pool.isOnItsServer() && !pool.borrowed().isEmpty()) {
            long working = pool.borrowed().stream()
                    .filter(view -> view.sessionIs(State.ACTIVE))
                    .count();
            facts.add(working + " of " + pool.borrowed().size() + " borrowed connections are running a statement");
        }
        pool.sessions().freeSlots().ifPresent(free -> facts.add(Words.count(free, "free slot")));
        return facts.toString();
    }
}
