package dev.poolscope.change;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.util.TargetException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Cancels what borrowed connections are running. Each is retired first, so the cancel cannot hit its next borrower. */
record CancelQueryStep(Borrows borrows) implements BorrowStep {
    static final Wording WORDING = new Wording("Stop the query", "Cancel the query on", "Stopped the query on");

    @Override
    public Wording wording() {
        return WORDING;
    }

    @Override
    public List<String> consequences() {
        return List.of("The running statement fails and rolls back, and its holder gets an error. On PostgreSQL that "
                + "fails its whole transaction. The connection is replaced when it is returned.");
    }

    @Override
    public boolean isDestructive() {
        return true;
    }

    @Override
    public Pending begin() {
        var results = new HashMap<BorrowRef, Outcome>();
        borrows.found.forEach(found -> cancel(found).ifPresent(outcome -> results.put(found.ref(), outcome)));
        return () -> borrows.outcome(action(), WORDING.achieved(), results);
    }

    private Optional<Outcome> cancel(ConnectionView found) {
        BorrowRef ref = found.ref();
        ServerSession session = found.provenSession().orElse(null);
        if (found.connection().isBetweenTransactions()) {
            return Optional.of(Borrows.part(ref, JournalEntry.Status.SKIPPED, "No statement of it is on the server."));
        } else if (session == null || borrows.link == null) {
            return Optional.of(Borrows.part(
                    ref, JournalEntry.Status.FAILED, "Nothing was cancelled, since " + borrows.whyUnproven() + "."));
        } else if (!found.inUse() || !Sessions.mayBeRunning(session)) {
            return Optional.of(Borrows.part(ref, JournalEntry.Status.SKIPPED, "It is running no statement."));
        }
        String part = "Connection " + ref.connection();
        try {
            if (!borrows.closing.retire(ref)) {
                return Optional.empty();
            }
            return Optional.of(
                    Borrows.poolerOf(found).isPresent()
                            ? cancelBehindPooler(part, ref, borrows.link)
                            : Sessions.cancel(part, borrows.link, session));
        } catch (TargetException e) {
            return Optional.of(Outcome.failed(part, e));
        }
    }

    /** The session may go to another client at any moment, so the proof is renewed and names the very statement. */
    private Outcome cancelBehindPooler(String part, BorrowRef ref, ServerLink link) {
        Optional<ServerSession> running = borrows.registry.inspect(borrows.pool, false).views().stream()
                .filter(view -> view.ref().equals(ref) && view.sessionIs(ServerSession.State.ACTIVE))
                .findFirst()
                .flatMap(ConnectionView::provenSession);
        return running.filter(link::cancelStatement)
                .map(session -> Sessions.awaitStop(part, link, session))
                .orElseGet(() -> new Outcome(part, JournalEntry.Status.SKIPPED, "Its statement had already ended."));
    }
}
