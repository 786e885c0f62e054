package dev.poolscope.analysis.findings;

import dev.poolscope.model.Finding;
import dev.poolscope.model.Finding.BiggerPool;
import dev.poolscope.model.FindingKind;
import dev.poolscope.model.Remedy;
import dev.poolscope.model.Words;
import java.util.List;
import java.util.Optional;

/** The pool counts connections whose server session has ended. */
final class DeadConnectionsRule extends Rule {
    DeadConnectionsRule() {
        super(FindingKind.DEAD_CONNECTIONS, Scope.ANY_POOL, Input.COUNTS, Input.OWN_SESSIONS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        // A connection that was opened after the server was read has no session in that reading.
        long young = pool.policy().millis(Threshold.CONFIRM_AFTER);
        List<Slot> dead = pool.slots().stream()
                .filter(slot -> slot.session() == null && slot.connection().claim() != null)
                .filter(slot ->
                        !slot.connection().retiring() && !(slot.connection().ageMs() < young))
                .toList();
        if (dead.isEmpty()) {
            return Optional.empty();
        }
        int counted = pool.slots().size();
        String summary = "The pool counts %s, but the server has a session for only %d."
                .formatted(Words.count(counted, "connection"), counted - dead.size());
        boolean blocksSlots =
                dead.stream().anyMatch(Slot::inUse) && pool.recent().isStarving();
        return incident(pool, dead.size() == counted ? summary.replace("only 0", "none") : summary)
                .seriousIf(blocksSlots)
                .list("No session", dead, Wording::slot)
                .remedy(
                        pool.observation().closable(),
                        new Remedy.CloseConnections(
                                "Replace " + Words.count(dead.size(), "connection"), Slot.refs(dead)))
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "The server or the network ended them. Each idle one costs its next borrower a failed check;"
                                + " set keepaliveTime below the idle limit so that the pool notices first.");
    }
}
