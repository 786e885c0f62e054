package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.ServerSession;
import java.util.List;
import java.util.Optional;

/** Callers go without because of borrows from before the attach, which the library only counts. */
final class UnlistedBorrowsRule extends Rule {
    UnlistedBorrowsRule() {
        super(FindingKind.LEAK, Scope.TROUBLED_POOL, Input.COUNTS);
    }

    /** How many connections the pool has counted as borrowed throughout the last samples, and cannot list. */
    static int count(PoolCase pool) {
        if (!pool.isListed()
                || pool.info().listsEarlierBorrows()
                || pool.recent().spanMs() < pool.policy().millis(Threshold.CONFIRM_AFTER)) {
            return 0;
        }
        double least = pool.recent().samples().stream()
                .mapToDouble(sample -> Math.min(
                        sample.get(Metric.ACTIVE),
                        sample.get(Metric.TOTAL) - pool.views().size()))
                .min()
                .orElse(0);
        return (int) Math.max(0, least);
    }

    static String sentence(PoolCase pool) {
        return Wording.share(pool, count(pool), "has", "have") + " been borrowed since before watching began";
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (earlier.stream().anyMatch(finding -> finding.kind() == kind)
                || !pool.recent().isStarving()
                || !pool.isLargeShare(count(pool))) {
            return Optional.empty();
        }
        boolean serverIdle = pool.whyMissing(Input.SESSIONS).isEmpty()
                && pool.sessions().possible().stream()
                        .noneMatch(session -> session.state() == ServerSession.State.ACTIVE
                                && session.stateMs() >= pool.recent().spanMs());
        if (!serverIdle && !earlier.isEmpty()) {
            return Optional.empty();
        }
        return incident(
                        pool,
                        sentence(pool)
                                + (serverIdle
                                        ? ", and the server runs nothing for them: likely a leak."
                                        : ": a leak, a lock or a long statement."))
                .unexplainedIf(!serverIdle)
                .fact(
                        "Holders",
                        "Unknown, since Druid only counts its borrowed connections; the next leak shows its code")
                .advise(
                        serverIdle ? BiggerPool.ONLY_HIDES_IT : BiggerPool.UNKNOWN,
                        "They cannot be force-closed. Enlarge the pool to serve its callers, and keep watching to see"
                                + " which code leaks; only a restart frees leaked slots, unless removeAbandoned is on.");
    }
}
