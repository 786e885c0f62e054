package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Use;
import dev.poolscope.profile.Wait;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The application keeps its connections while it does something else, such as a remote call. */
final class HeldOutsideSqlRule extends Rule {
    /** Borrows shorter than this do ordinary work between their statements, unless they call another service. */
    private static final double LONG_BORROW_MS = 500;

    private static final Set<Wait> NOT_WORK = Set.of(Wait.ABANDONED, Wait.CONNECTION, Wait.UNKNOWN);

    HeldOutsideSqlRule() {
        super(FindingKind.HELD_OUTSIDE_SQL, Scope.TROUBLED_POOL, Input.COUNTS, Input.THREADS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        ConnectionTime time = pool.connectionTime();
        ConnectionTime.Method method = time.topMethod(use ->
                        !use.activity().isInDatabase() && !NOT_WORK.contains(use.waitingOn()) && !time.isRepeated(use))
                .filter(top -> ConnectionTime.isLarge(top.time()))
                .orElse(null);
        if (method == null || earlier.stream().anyMatch(finding -> finding.kind() == FindingKind.POOL_DEADLOCK)) {
            return Optional.empty();
        }
        Use typical = method.typical();
        List<ConnectionView> views = time.heldIn(method, pool.borrowed());
        double longest = method.time().weight().maxHeldMs();
        boolean remote = ConnectionTime.isRemote(typical);
        boolean inTransaction = typical.activity() == Activity.IDLE_IN_TRANSACTION;
        boolean leaked = earlier.stream().anyMatch(finding -> finding.kind() == FindingKind.LEAK);
        if (!(remote
                ? remoteCallHurts(pool, views, longest)
                : !leaked && localWorkHurts(pool, inTransaction, longest))) {
            return Optional.empty();
        }
        return incident(
                        pool,
                        method.share() + ", " + method.time().doing()
                                + (inTransaction ? "." : " while it holds a connection."))
                .method(method.name())
                .heldBy(Holders.sessions(views))
                .stack("Held at", typical.frames())
                .fact("Connection time", time.describe())
                .connections(views)
                .lastStatement(Holders.sessions(views).stream().findFirst().orElse(null))
                .statement(method.time())
                .advise(
                        BiggerPool.ONLY_HIDES_IT,
                        (inTransaction ? "Commit and return the connection before " : "Return the connection before ")
                                + method.name() + (remote ? ", and give that call a timeout." : ".")
                                + " In Spring Boot with JPA, spring.jpa.open-in-view=false keeps a request from holding its connection to the end.");
    }

    /** With no queue, it counts where a leak or an idle transaction would. */
    private static boolean remoteCallHurts(PoolCase pool, List<ConnectionView> views, double longestMs) {
        return pool.isStarvingNow()
                || (!views.isEmpty() && longestMs >= pool.policy().millis(Threshold.LEAK_AFTER))
                || (pool.isLargeShare(views.size())
                        && longestMs >= pool.policy().urgentMillis(Threshold.IDLE_IN_TRANSACTION_AFTER));
    }

    /** A transaction is idle-in-transaction until a borrow that long has been seen to end. */
    private static boolean localWorkHurts(PoolCase pool, boolean inTransaction, double longestMs) {
        return pool.isStarvingNow()
                && longestMs >= LONG_BORROW_MS
                && (!inTransaction
                        || pool.history()
                                        .summaryOfLast((long) (3 * longestMs)
                                                + pool.recent().spanMs())
                                        .get(Metric.USAGE_MAX)
                                >= 0.8 * longestMs);
    }
}
