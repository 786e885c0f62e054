package dev.poolscope.ui.pools;

import dev.poolscope.model.BorrowRef;
import dev.poolscope.model.Caller;
import dev.poolscope.model.Durations;
import dev.poolscope.model.PoolInspection;
import dev.poolscope.model.PooledConnection;
import dev.poolscope.model.ServerSession;
import dev.poolscope.ui.kit.Tone;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A connection of a pool with the server session that is shown to be its own. */
record ConnectionRow(PooledConnection connection, @Nullable ServerSession session) {
    private static final String NONE = "–";
    private static final String JDK_FRAME = "java.";

    static List<ConnectionRow> of(PoolInspection inspection) {
        return inspection.connections().stream()
                .map(connection -> new ConnectionRow(
                        connection, inspection.sessionOf(connection).orElse(null)))
                .toList();
    }

    BorrowRef ref() {
        return connection.ref();
    }

    /** Stays the same from one borrow to the next. */
    String key() {
        return ref().pool() + "\n" + ref().connection();
    }

    String held() {
        return (connection.heldAtLeast() ? "≥ " : "") + Durations.describe(connection.heldMs());
    }

    String thread() {
        Caller holder = connection.holder();
        return holder != null ? describe(holder) : connection.inUse() ? "unknown" : NONE;
    }

    static String describe(Caller caller) {
        String name = caller.name().isEmpty() ? "thread " + caller.threadId() : caller.name();
        return caller.alive() ? name : name + " (ended)";
    }

    String sessionState() {
        if (session == null) {
            return NONE;
        }
        return session.blockers().isEmpty() ? session.state().label() : "blocked by " + blockers(session);
    }

    @Nullable
    Tone sessionTone() {
        if (session != null && !session.blockers().isEmpty()) {
            return Tone.DANGER;
        }
        return session != null && session.state() == ServerSession.State.IDLE_IN_TRANSACTION ? Tone.WARNING : null;
    }

    double transactionMs() {
        return session == null ? Double.NaN : session.transactionMs();
    }

    String sql() {
        return session == null || session.sql() == null
                ? NONE
                : session.sql().strip().replaceAll("\\s+", " ");
    }

    /** The pool's side in full. */
    String holderReport() {
        var text = new StringJoiner("\n");
        text.add(Fleet.sentence(
                "Connection " + ref().connection(),
                connection.state(),
                Double.isNaN(connection.ageMs()) ? null : "age " + Durations.describe(connection.ageMs())));
        Caller holder = connection.holder();
        if (connection.inUse()) {
            text.add("Held for " + held() + " by " + (holder == null ? "an unknown thread" : describe(holder)));
        }
        if (holder == null && connection.heldAtLeast()) {
            text.add("It was borrowed before Poolscope attached.").add("Later borrows show their thread.");
        }
        if (holder != null && !holder.alive()) {
            text.add("The thread ended without returning it.");
        }
        if (holder != null) {
            frames(text, "Now at", holder.stack());
        }
        frames(text, "Borrowed at", connection.borrowSite());
        return text.toString();
    }

    /** The server's side in full. */
    String sessionReport() {
        if (session == null) {
            return "No server session is shown to be this connection's.";
        }
        var text = new StringJoiner("\n");
        text.add(Fleet.sentence("Session " + session.key(), session.user(), session.database()));
        text.add(session.state().label() + " for " + Durations.describe(session.stateMs()));
        if (!Double.isNaN(session.transactionMs())) {
            text.add("Transaction open for " + Durations.describe(session.transactionMs()));
        }
        if (session.waitEvent() != null) {
            text.add("Waits on " + session.waitEvent());
        }
        if (!session.blockers().isEmpty()) {
            text.add("Blocked by session " + blockers(session));
        }
        if (session.sql() != null) {
            text.add("").add(session.sql());
        }
        return text.toString();
    }

    static void frames(StringJoiner text, String heading, List<String> stack) {
        if (!stack.isEmpty()) {
            text.add("").add(heading);
            // Only a few lines are in sight, and the JDK's own frames would fill them.
            stack.stream()
                    .filter(frame -> !frame.startsWith(JDK_FRAME))
                    .findFirst()
                    .filter(frame -> !frame.equals(stack.getFirst()))
                    .ifPresent(frame -> text.add("  " + frame).add("").add("The whole stack"));
            stack.forEach(frame -> text.add("  " + frame));
        }
    }

    private static String blockers(ServerSession session) {
        return session.blockers().stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
