package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.util.Durations;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A transaction is open on the server while nobody works in it. */
final class IdleInTransactionRule extends Rule {
    static final String ADVICE = "Commit before calling other services, and close the connection on every path. An open"
            + " transaction keeps its locks.";

    IdleInTransactionRule() {
        super(FindingKind.IDLE_IN_TRANSACTION, Scope.ANY_POOL, Input.COUNTS, Input.OWN_SESSIONS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (pool.views().stream().noneMatch(view -> view.sessionIs(State.IDLE_IN_TRANSACTION))) {
            return Optional.empty();
        }
        // No transaction belongs in the pool at all; the wait only rules out a borrow that has just ended.
        long settled = pool.policy().urgentMillis(Threshold.IDLE_IN_TRANSACTION_AFTER);
        List<ConnectionView> inPool = idleFor(pool.views().stream().filter(view -> !view.inUse()), settled);
        if (!inPool.isEmpty()) {
            String summary = Wording.share(pool, inPool.size(), "is", "are")
                    + " idle in the pool but in a transaction on the server.";
            return evidence(pool, summary, inPool)
                    .severity(Severity.WARNING)
                    .advise(
                            BiggerPool.MAKES_IT_WORSE,
                            pool.info().library() != PoolLibrary.HIKARI
                                    ? "With auto-commit off, a borrower or the pool's own check has opened a transaction that nothing ends. Have the pool roll back on return and after its checks, or turn auto-commit on."
                                    : "With autoCommit=false, setting the schema or running connectionInitSql opens a"
                                            + " transaction that nothing ends. Set the schema in the URL or on the role, or use"
                                            + " autoCommit=true.");
        }
        boolean explained = earlier.stream()
                .anyMatch(finding -> finding.kind() == FindingKind.POOL_DEADLOCK || finding.kind() == FindingKind.LEAK);
        boolean pressing =
                pool.isLargeShare(idleFor(pool.borrowed().stream(), settled).size());
        List<ConnectionView> held =
                idleFor(pool.borrowed().stream(), pressing ? settled : pool.limit(Threshold.IDLE_IN_TRANSACTION_AFTER));
        if (explained || held.isEmpty()) {
            return Optional.empty();
        }
        String summary =
                Wording.share(pool, held.size(), "has", "have") + " done nothing in an open transaction, for up to "
                        + Durations.describe(idleMs(held.getFirst())) + ".";
        return evidence(pool, summary, held)
                .blame(held.getFirst())
                .holder(held.getFirst())
                .forceClose(
                        pool.observation().closable(),
                        idleFor(held.stream(), pool.policy().millis(Threshold.IDLE_IN_TRANSACTION_AFTER)))
                .advise(BiggerPool.ONLY_HIDES_IT, ADVICE);
    }

    private Draft evidence(PoolCase pool, String summary, List<ConnectionView> views) {

        return incident(pool, summary)
                .heldBy(Holders.sessions(views))
                .connections(views)
                .lastStatement(views.getFirst().session());
    }

    private static List<ConnectionView> idleFor(Stream<ConnectionView> views, long millis) {
        return views.filter(view -> view.sessionIs(State.IDLE_IN_TRANSACTION) && idleMs(view) >= millis)
                .sorted(Comparator.comparingDouble(IdleInTransactionRule::idleMs)
                        .reversed())
                .toList();
    }

    private static double idleMs(ConnectionView view) {
        return Objects.requireNonNull(view.session()).stateMs();
    }
}
