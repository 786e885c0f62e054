package dev.poolscope.analysis.findings;

import dev.poolscope.model.Durations;
import dev.poolscope.model.Finding;
import dev.poolscope.model.Finding.BiggerPool;
import dev.poolscope.model.FindingKind;
import dev.poolscope.model.Remedy;
import dev.poolscope.model.ServerSession;
import dev.poolscope.model.ServerState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The pool's connections wait for a lock on the server. */
final class LockWaitRule extends Rule {
    LockWaitRule() {
        super(FindingKind.LOCK_WAIT, Scope.TROUBLED_POOL, Input.COUNTS, Input.SESSIONS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        List<ServerSession> blocked = pool.workingSessions().stream()
                .filter(session -> !session.blockers().isEmpty())
                .sorted(Comparator.comparingDouble(ServerSession::stateMs).reversed())
                .toList();
        // On a hot row no single wait is long, yet most of the pool is always in one.
        boolean fillsThePool = pool.recent().isStarving() && 2 * blocked.size() >= pool.maximum();
        boolean relevant = pool.isOnItsServer() || pool.isHeldUpBy(blocked.size());
        if (blocked.isEmpty()
                || !relevant
                || !(fillsThePool || blocked.getFirst().stateMs() >= pool.limit(Threshold.LOCK_WAIT_AFTER))) {
            return Optional.empty();
        }
        ServerState server = pool.server().orElseThrow();
        var byId = new HashMap<Long, ServerSession>();
        server.sessions().forEach(session -> byId.put(session.key().id(), session));
        List<ServerSession> chain = chainFrom(blocked.getFirst(), byId);
        ServerSession root = chain.getLast();
        String waits = Wording.sessions(pool, blocked.size(), "waits", "wait") + " for a lock";
        if (!root.blockers().isEmpty()) {
            return evidence(
                            pool,
                            waits + " whose holder is not among the server's sessions, or waits in turn.",
                            blocked,
                            chain)
                    .advise(
                            BiggerPool.DOES_NOT_HELP,
                            "Look for a prepared transaction or a background process that holds the lock.");
        }
        List<Slot> own = pool.slotsOf(List.of(root));
        boolean lasting = root.transactionMs() >= pool.policy().urgentMillis(Threshold.LOCK_WAIT_AFTER)
                || root.stateMs() >= pool.policy().urgentMillis(Threshold.LOCK_WAIT_AFTER)
                || root.state() == ServerSession.State.HIDDEN;
        String place = !own.isEmpty() ? ", in this pool." : pool.isOnItsServer() ? ", outside this pool." : ".";
        Draft draft = evidence(pool, waits + " held by session " + root.key() + place, blocked, chain);
        if (!lasting) {
            return draft.advise(
                    BiggerPool.MAKES_IT_WORSE,
                    "The transactions queue for the same rows; make them shorter, or take the lock last.");
        }
        boolean closable = !own.isEmpty() && pool.observation().closable();
        return draft.remedy(closable, new Remedy.CloseConnections("Force-close the blocker", Slot.refs(own)))
                .remedy(!closable, new Remedy.EndSession("Kill session " + root.key(), server.name(), root.key()))
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Have the blocker commit, or kill its session, which rolls its work back. A lock timeout keeps"
                                + " one lock from filling the pool.");
    }

    private Draft evidence(PoolCase pool, String summary, List<ServerSession> blocked, List<ServerSession> chain) {
        ServerSession longest = blocked.getFirst();
        ServerSession root = chain.getLast();
        return incident(pool, summary)
                .fact(
                        "Blocker",
                        root.blockers().isEmpty() ? Wording.session(root) + transactionAge(root) : "",
                        root.sql())
                .fact(
                        "Wait chain",
                        chain.stream()
                                .map(session -> session.key().toString())
                                .collect(Collectors.joining(" waits for ")))
                .fact("Longest wait", Wording.sessionAndWait(longest), longest.sql())
                .connections(pool.slotsOf(blocked));
    }

    private static String transactionAge(ServerSession session) {
        return Double.isNaN(session.transactionMs())
                ? ""
                : "; its transaction is " + Durations.describe(session.transactionMs()) + " old";
    }

    private static List<ServerSession> chainFrom(ServerSession waiter, Map<Long, ServerSession> byId) {
        var chain = new LinkedHashSet<ServerSession>();
        ServerSession next = waiter;
        while (next != null && chain.add(next)) {
            // Of several blockers, one that waits for nobody is the nearest end of the chain.
            next = next.blockers().stream()
                    .map(byId::get)
                    .filter(Objects::nonNull)
                    .min(Comparator.comparingInt(session -> session.blockers().size()))
                    .orElse(null);
        }
        return List.copyOf(chain);
    }
}
