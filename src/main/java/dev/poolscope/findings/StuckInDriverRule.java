package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ConnectionView;
import java.util.List;
import java.util.Optional;

/** A starving pool whose holders all wait for the database, seen without the server's side. */
final class StuckInDriverRule extends Rule {
    StuckInDriverRule() {
        super(FindingKind.EXHAUSTED, Scope.TROUBLED_POOL, Input.COUNTS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (!earlier.isEmpty()
                || !pool.recent().isStarving()
                || pool.whyMissing(Input.OWN_SESSIONS).isEmpty()) {
            return Optional.empty();
        }
        List<ConnectionView> stuck = pool.borrowed().stream()
                .filter(view ->
                        Holders.isInDriver(view) && view.connection().heldMs() >= pool.limit(Threshold.SLOW_SQL_AFTER))
                .toList();
        if (!pool.isLargeShare(stuck.size())) {
            return Optional.empty();
        }
        String summary =
                Wording.share(pool, stuck.size(), "is", "are") + " waiting for the database: slow SQL, or a lock.";
        return incident(pool, summary)
                .fact("Connection time", pool.connectionTime().describe())
                .blame(stuck.getFirst())
                .connections(stuck)
                .holder(stuck.getFirst())
                .statement(pool.connectionTime().ofHolder(stuck.getFirst()))
                .advise(
                        BiggerPool.ONLY_HIDES_IT,
                        pool.whyMissing(Input.OWN_SESSIONS).orElseThrow());
    }
}
