package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Optional;

/** A full pool to which nothing comes back, seen through a source that shows numbers only. */
final class StuckPoolRule extends Rule {
    StuckPoolRule() {
        super(FindingKind.LEAK, Scope.TROUBLED_POOL, Input.COUNTS);
    }

    /** No borrow ended lately, by the pool's own count or, lacking that, by the silence of all its server's sessions. */
    private static boolean nothingComesBack(PoolCase pool) {
        Sample total = pool.recent().total();
        if (total.has(Metric.RETURNS)) {
            return total.get(Metric.RETURNS) == 0;
        }
        List<ServerSession> sessions = pool.workingSessions();
        return !sessions.isEmpty()
                && sessions.stream()
                        .allMatch(session -> session.stateMs() >= pool.recent().spanMs());
    }

    /** In a deadlock the holders are among the waiters, and return their connections when they time out. */
    private static boolean everyWaiterGaveUp(PoolCase pool) {
        Sample stuck = pool.history().sinceItStuck();
        return stuck.has(Metric.RETURNS) && stuck.get(Metric.TIMEOUTS) > stuck.get(Metric.WAITING);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {

        Recent recent = pool.recent();
        if (pool.isListed()
                || !earlier.isEmpty()
                || recent.spanMs() < 1.4 * pool.policy().millis(Threshold.CONFIRM_AFTER)
                || !recent.isStarving()
                || !recent.always(sample -> sample.get(Metric.ACTIVE) >= sample.get(Metric.MAX_SIZE))
                || !nothingComesBack(pool)
                || pool.history()
                                .summaryOfLast(Math.max(pool.limit(Threshold.LEAK_AFTER), (long)
                                        pool.history().longUsualBorrowMs()))
                                .get(Metric.RETURNS)
                        > 0) {
            return Optional.empty();
        }
        List<ServerSession> sessions = pool.workingSessions();
        boolean serverIdle =
                !sessions.isEmpty() && sessions.stream().noneMatch(session -> session.state() == State.ACTIVE);
        boolean mayBeDeadlock = !everyWaiterGaveUp(pool);
        String causes = serverIdle
                ? (mayBeDeadlock
                        ? ", while its likely sessions are idle: a leak, or a pool deadlock."
                        : ", while its likely sessions are idle and those who waited have given up.")
                : ": a leak, " + (mayBeDeadlock ? "a pool deadlock, " : "") + "a lock or a long statement.";
        return incident(
                        pool,
                        "All %s are borrowed and none comes back%s"
                                .formatted(Words.count(pool.maximum(), "connection"), causes))
                .unexplainedIf(mayBeDeadlock || !serverIdle)
                .list(
                        "Likely sessions",
                        sessions.stream()
                                .filter(session -> session.state() == State.ACTIVE)
                                .toList(),
                        session -> Wording.session(session)
                                + (session.blockers().isEmpty()
                                        ? ""
                                        : ", blocked by "
                                                + ServerSession.label(
                                                        session.blockers().getFirst())))
                .advise(
                        mayBeDeadlock ? BiggerPool.UNKNOWN : BiggerPool.DOES_NOT_HELP,
                        "Attach to the application's process to see who holds the connections, and to free them.");
    }
}
