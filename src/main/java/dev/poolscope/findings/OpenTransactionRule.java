package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.Wait;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** As {@link IdleInTransactionRule}, where only the driver tells of the transaction, since the session is not seen. */
final class OpenTransactionRule extends Rule {
    OpenTransactionRule() {
        super(FindingKind.IDLE_IN_TRANSACTION, Scope.TROUBLED_POOL, Input.COUNTS, Input.THREADS);
    }

    /** Its holder is still in the application's code, inside a transaction, and has run no SQL lately. */
    static boolean holds(PoolCase pool, ConnectionView view) {
        if (view.session() != null || Holders.hasMovedOn(view) || Wording.isBorrowing(Holders.stack(view))) {
            return false;
        }
        Profile time = pool.connectionTime().ofHolder(view);
        return !time.isEmpty()
                && time.uses().keySet().stream()
                        .allMatch(use ->
                                use.activity() == Activity.IDLE_IN_TRANSACTION && use.waitingOn() != Wait.ABANDONED);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (earlier.stream().anyMatch(finding -> finding.kind().compareTo(kind) <= 0)) {
            return Optional.empty();
        }
        long limit = pool.limit(Threshold.IDLE_IN_TRANSACTION_AFTER);
        List<ConnectionView> held = pool.borrowed().stream()
                .filter(view -> view.connection().heldMs() >= limit && holds(pool, view))
                .sorted(Comparator.comparingDouble(view -> -view.connection().heldMs()))
                .toList();
        if (held.isEmpty()) {
            return Optional.empty();
        }
        ConnectionView oldest = held.getFirst();
        Profile time = pool.connectionTime().ofHolder(oldest);
        long stuck = pool.borrowed().stream()
                .filter(view ->
                        Holders.isInDriver(view) && view.connection().heldMs() >= pool.limit(Threshold.LOCK_WAIT_AFTER))
                .count();
        String summary = Wording.share(pool, held.size(), "has", "have") + " been held "
                + Wording.longest(oldest, oldest.connection().heldMs()) + " by code that is " + time.doing() + ".";
        return incident(pool, summary)
                .blame(oldest)
                .connections(held)
                .holder(oldest)
                .statement(time)
                .fact(
                        "Waiting",
                        stuck == 0
                                ? ""
                                : Words.count(stuck, "other connection") + " in the database, likely for its locks",
                        stuck == 0 ? null : pool.connectionTime().topStatement().orElse(null))
                .forceClose(
                        pool.observation().closable(),
                        held.stream()
                                .filter(view -> view.connection().heldMs()
                                        >= pool.policy().millis(Threshold.IDLE_IN_TRANSACTION_AFTER))
                                .toList())
                .advise(BiggerPool.ONLY_HIDES_IT, IdleInTransactionRule.ADVICE);
    }
}
