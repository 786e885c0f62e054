package dev.poolscope.change;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.util.TargetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Retires each connection, so that nobody else can get it; ends its session, since an aborted INSERT would still
 * commit; frees its slot; and then looks in both places.
 */
record ForceCloseStep(Borrows borrows) implements BorrowStep {
    static final Wording WORDING = new Wording("Force-close", "Force-close", "Freed the slot and the session of");

    /**
     * A connection that has left the pool.
     *
     * @param notEnded why its session could not be ended
     * @param released why no session had to be
     */
    record Closed(
            BorrowRef ref,
            @Nullable SessionKey session,
            @Nullable String notEnded,
            @Nullable String released) {
        static Closed unverified(BorrowRef ref, String reason) {
            return new Closed(ref, null, reason, null);
        }

        static Closed released(BorrowRef ref, String reason) {
            return new Closed(ref, null, null, reason);
        }

        /** Signals the session. */
        static Closed ending(BorrowRef ref, ServerLink link, SessionKey session) {
            try {
                link.kill(session);
                return new Closed(ref, session, null, null);
            } catch (TargetException e) {
                return new Closed(ref, session, e.fault().message(), null);
            }
        }
    }

    @Override
    public Wording wording() {
        return WORDING;
    }

    @Override
    public List<String> consequences() {
        if (borrows.found.isEmpty()) {
            return List.of("Those borrows are over, so nothing will be closed.");
        }
        var sentences = new ArrayList<String>();
        if (borrows.found.size() > 1) {
            long risky =
                    borrows.found.stream().filter(ForceCloseStep::mayLoseWork).count();
            sentences.add(
                    risky == 0
                            ? "None of them has an open transaction or a running statement now."
                            : "Uncommitted work may be lost on " + risky + " of the " + borrows.found.size() + ".");
        }
        borrows.found.stream()
                .sorted(Comparator.comparing(found -> !mayLoseWork(found)))
                .forEach(found -> sentences.add(found.describe() + ": " + effectOn(found)));
        if (borrows.found.stream()
                .anyMatch(found -> found.inUse()
                        && found.provenSession().isEmpty()
                        && !found.connection().isBetweenTransactions()
                        && !borrows.wasDroppedByPooler(found))) {
            borrows.blockersOfSameLogin()
                    .forEach(session -> sentences.add("Session " + session.key() + " of " + session.user()
                            + " blocks others, and may go on doing so: this does not end it."));
            sentences.add("Afterwards, you can kill a session that has stayed.");
        }
        return sentences;
    }

    private static boolean mayLoseWork(ConnectionView found) {
        ServerSession session = found.provenSession().orElse(null);
        return found.inUse() && (session == null || session.state() != ServerSession.State.IDLE);
    }

    private String effectOn(ConnectionView found) {
        ServerSession session = found.provenSession().orElse(null);
        if (!found.inUse()) {
            return "it closes, and nothing rolls back.";
        } else if (borrows.wasDroppedByPooler(found)) {
            return "it closes. The pooler has dropped it already, so it has no session.";
        } else if (found.connection().isBetweenTransactions()) {
            return "it closes. The pooler shows no lasting session for it; a transaction that is open by then rolls back.";
        } else if (Borrows.poolerOf(found).isPresent() && found.sessionIs(ServerSession.State.IDLE)) {
            return "it closes. It has no open transaction now, so its session goes back to the pooler.";
        }

        return session == null
                ? onlySlot(borrows.whyUnproven())
                : borrows.whyNotAllowed(session)
                        .map(ForceCloseStep::onlySlot)
                        .orElseGet(() -> Sessions.whatEndingDoes(session));
    }

    private static String onlySlot(String reason) {
        return "only its slot is freed, since " + reason
                + ". Its session is not ended: a running statement goes on, keeps its locks and may still commit.";
    }

    @Override
    public boolean isDestructive() {
        return true;
    }

    @Override
    public Pending begin() {
        long start = System.nanoTime();
        var closed = new ArrayList<Closed>();
        var results = new HashMap<BorrowRef, Outcome>();
        // A pooler may have lent other sessions since the plan was made.
        boolean pooled =
                borrows.found.stream().anyMatch(found -> Borrows.poolerOf(found).isPresent());
        ServerState behindPooler = pooled && borrows.link != null ? borrows.link.read() : null;
        for (ConnectionView found : borrows.found) {
            try {
                if (borrows.closing.retire(found.ref())) {
                    closed.add(close(found, behindPooler));
                }
            } catch (TargetException e) {
                results.put(
                        found.ref(),
                        Borrows.part(
                                found.ref(),
                                JournalEntry.Status.FAILED,
                                e.fault().message()));
            }
        }
        return () -> {
            verify(closed, results, start);
            return borrows.outcome(
                    action(), pooled ? WORDING.achieved() : "Freed the slot and ended the session of", results);
        };
    }

    private Closed close(ConnectionView found, @Nullable ServerState behindPooler) {
        BorrowRef ref = found.ref();
        String pooler = Borrows.poolerOf(found).orElse(null);
        if (pooler != null && found.inUse()) {
            return new PooledClose(borrows, () -> borrows.registry.links(pooler)).close(found, behindPooler);
        }
        ServerSession session = found.provenSession().orElse(null);
        ServerLink link = borrows.link;
        Closed closed;
        if (pooler != null) {
            closed = Closed.released(ref, "it was idle, and the pooler keeps its sessions.");
        } else if (borrows.wasDroppedByPooler(found)) {
            closed = Closed.released(ref, "the pooler had dropped it already.");
        } else if (session == null || link == null) {
            closed = Closed.unverified(ref, borrows.whyUnproven() + ".");
        } else {
            closed = found.inUse()
                    ? Closed.ending(ref, link, session.key())
                    : new Closed(ref, session.key(), null, null);
        }
        borrows.closing.evict(ref);
        return closed;
    }

    private void verify(List<Closed> closed, Map<BorrowRef, Outcome> results, long start) {
        Set<String> inPool = Polling.until(
                Sessions.TIMEOUT,
                borrows::idsInPool,
                ids -> closed.stream().noneMatch(one -> ids.contains(one.ref.connection())));
        List<SessionKey> sessions =
                closed.stream().flatMap(one -> Stream.ofNullable(one.session)).toList();
        ServerLink link = borrows.link;
        ServerState server = link == null || sessions.isEmpty()
                ? null
                : Polling.until(
                        Sessions.TIMEOUT,
                        link::read,
                        now -> sessions.stream().allMatch(key -> Sessions.isGone(now, key)));
        for (Closed one : closed) {
            results.put(one.ref, judge(one, inPool.contains(one.ref.connection()), server, start));
        }
    }

    private static Outcome judge(Closed one, boolean stillInPool, @Nullable ServerState server, long start) {
        if (stillInPool) {
            return Borrows.part(one.ref, JournalEntry.Status.FAILED, "The connection still takes up its slot.");
        } else if (one.released != null) {
            return Borrows.part(one.ref, JournalEntry.Status.DONE, "Slot free; " + one.released);
        } else if (server != null && one.session != null && Sessions.isGone(server, one.session)) {
            return Borrows.part(
                    one.ref,
                    JournalEntry.Status.DONE,
                    "Slot free and session " + one.session + " gone after " + Polling.since(start) + ".");
        }
        String why = one.notEnded != null
                ? one.notEnded
                : "session " + one.session + " was told to end, and has not been seen to.";
        return Borrows.part(
                one.ref, JournalEntry.Status.UNVERIFIED, "Slot free; the server's side is unverified: " + why);
    }
}
