package dev.poolscope.change;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** What signalling a server session does, and whether it has. */
final class Sessions {
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    private Sessions() {}

    static String whatEndingDoes(ServerSession session) {
        String name = "session " + session.key();
        String transaction =
                "its transaction, open for " + Durations.describe(session.transactionMs()) + ", rolls back.";
        return switch (session.state()) {
            case ACTIVE ->
                name + " ends; its running statement stops and "
                        + (Double.isNaN(session.transactionMs()) ? "any uncommitted work rolls back." : transaction);
            case IDLE_IN_TRANSACTION -> name + " ends and " + transaction;
            case IDLE -> name + " ends; it has no open transaction now, so nothing rolls back.";
            case ENDING, HIDDEN -> name + " ends, and any uncommitted work rolls back.";
        };
    }

    static boolean mayBeRunning(ServerSession session) {
        return session.state() == ServerSession.State.ACTIVE || session.state() == ServerSession.State.HIDDEN;
    }

    static Optional<ServerSession> find(ServerState server, SessionKey key) {
        return server.sessions().stream()
                .filter(session -> session.key().equals(key))
                .findFirst();
    }

    /** Oracle keeps a killed session's row until its client next calls, and its locks until it has rolled back. */
    static boolean isGone(ServerState server, SessionKey key) {
        return server.fault() == null
                && find(server, key)
                        .map(now -> now.state() == ServerSession.State.ENDING && Double.isNaN(now.transactionMs()))
                        .orElse(server.showsEndings());
    }

    /** Whether the statement that {@code before} was running has ended. */
    static boolean hasStopped(ServerState server, ServerSession before) {
        return server.fault() == null
                && find(server, before.key())
                        .map(now -> !mayBeRunning(now) || now.stateMs() < before.stateMs())
                        .orElse(server.showsEndings());
    }

    static Outcome alreadyEnded(String action) {
        return new Outcome(action, JournalEntry.Status.SKIPPED, "The session had already ended.");
    }

    static Outcome cancel(String action, ServerLink link, ServerSession session) {
        return link.cancel(session.key()) ? awaitStop(action, link, session) : alreadyEnded(action);
    }

    static Outcome awaitStop(String action, ServerLink link, ServerSession session) {
        Predicate<ServerState> stopped = server -> hasStopped(server, session);
        return stopped.test(Polling.until(TIMEOUT, link::read, stopped))
                ? new Outcome(
                        action, JournalEntry.Status.DONE, "The statement of session " + session.key() + " has stopped.")
                : new Outcome(
                        action,
                        JournalEntry.Status.UNVERIFIED,
                        "The cancel was sent, but the statement was not seen to stop.");
    }
}
