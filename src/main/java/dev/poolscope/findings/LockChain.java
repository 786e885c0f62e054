package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Durations;
import dev.poolscope.util.SqlForm;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The sessions from one that waits for a lock to the one at the root of its wait. */
record LockChain(String server, Vendor vendor, List<ServerSession> sessions) {
    static LockChain from(ServerSession waiter, ServerState server) {
        return from(waiter, server, index(server));
    }

    /** Those of the waiters whose wait has the same root. */
    List<ServerSession> heldUp(List<ServerSession> waiters, ServerState state) {
        Map<Long, ServerSession> byId = index(state);
        return waiters.stream()
                .filter(waiter -> !hasRoot() || from(waiter, state, byId).root().equals(root()))
                .toList();
    }

    private static Map<Long, ServerSession> index(ServerState server) {
        var byId = new HashMap<Long, ServerSession>();
        var ambiguous = new LinkedHashSet<Long>();
        for (ServerSession session : server.sessions()) {
            if (byId.put(session.key().id(), session) != null) {
                ambiguous.add(session.key().id());
            }
        }
        // Two instances of a cluster may have the same id, and the wrong session must not be blamed.
        byId.keySet().removeAll(ambiguous);
        return byId;
    }

    private static LockChain from(ServerSession waiter, ServerState server, Map<Long, ServerSession> byId) {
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
        return new LockChain(server.name(), server.vendor(), List.copyOf(chain));
    }

    ServerSession root() {
        return sessions.getLast();
    }

    boolean hasRoot() {
        return root().blockers().isEmpty();
    }

    /** Completes "waits for a lock". */
    String holder() {
        return hasRoot()
                ? "held by session " + root().key()
                : "whose holder cannot be told among the server's sessions, or waits in turn";
    }

    Draft describe(Draft draft, FindingPolicy policy) {
        draft.heldBy(List.of(root()));
        if (!hasLasted(policy.millis(Threshold.LOCK_WAIT_AFTER))) {
            // On a hot row each look finds another blocker, but the same statement waiting.
            draft.dueToServer(
                    FindingKind.LOCK_WAIT,
                    sessions.getFirst().database() + ": "
                            + SqlForm.NORMALIZED.apply(sessions.getFirst().sql()));
        }
        double age = root().transactionMs();
        String transaction = Double.isNaN(age) ? "" : "; its transaction is " + Durations.describe(age) + " old";
        return draft.fact("Blocker", hasRoot() ? Wording.session(root()) + transaction : "", root().sql())
                .fact(
                        "Wait chain",
                        sessions.stream()
                                .map(session -> session.key().toString())
                                .collect(Collectors.joining(" waits for ")))
                .fact(
                        "Longest wait",
                        Wording.sessionAndWait(sessions.getFirst()),
                        sessions.getFirst().sql());
    }

    /** Whether the blocker is visible, and its transaction or state is older than {@code lockWaitAfter}. */
    boolean isWorthEnding(FindingPolicy policy) {
        return hasRoot()
                && root().state() != ServerSession.State.ENDING
                && hasLasted(policy.millis(Threshold.LOCK_WAIT_AFTER));
    }

    private boolean hasLasted(long millis) {
        return root().transactionMs() >= millis || root().stateMs() >= millis;
    }

    /** {@code proven} says whether the waiters are surely those of the finding's subject. */
    Optional<Finding> advise(Draft draft, boolean proven, FindingPolicy policy) {
        if (!hasRoot()) {
            return draft.advise(BiggerPool.DOES_NOT_HELP, vendor.aboutUnknownBlockers());
        } else if (root().state() == ServerSession.State.ENDING) {
            return draft.advise(
                    BiggerPool.DOES_NOT_HELP, "The blocker has been killed; the lock goes once it has rolled back.");
        } else if (root().state() == ServerSession.State.HIDDEN) {
            return draft.advise(
                    BiggerPool.DOES_NOT_HELP,
                    "The monitor login cannot see what the blocker does; find that out before anything is ended.");
        } else if (!hasLasted(policy.urgentMillis(Threshold.LOCK_WAIT_AFTER))) {
            return draft.advise(
                    BiggerPool.MAKES_IT_WORSE,
                    "The transactions queue for the same rows; make them shorter, or take the lock last.");
        } else if (!proven) {
            return draft.advise(
                    BiggerPool.DOES_NOT_HELP,
                    "Make sure that the waiting sessions are this pool's, then have the blocker commit. A lock timeout"
                            + " keeps one lock from filling the pool.");
        }
        return draft.remedy(
                        isWorthEnding(policy),
                        new Remedy.EndSession("Kill session " + root().key(), server, root().key()))
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Have the blocker commit, or kill its session, which rolls its work back. A lock timeout keeps"
                                + " one lock from filling the pool.");
    }
}
