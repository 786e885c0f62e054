package dev.poolscope.ui.pools;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.ServerSession;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.util.Durations;
import dev.poolscope.util.SqlLine;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a connection and its session read in the table and the reports. */
final class ConnectionText {
    private static final String NONE = "–";

    private ConnectionText() {}

    /** Stays the same from one borrow to the next. */
    static String key(ConnectionView view) {
        return view.ref().pool() + "\n" + view.ref().connection();
    }

    static String held(ConnectionView view) {
        PooledConnection connection = view.connection();
        return (connection.heldAtLeast() ? "≥ " : "") + Durations.describe(connection.heldMs());
    }

    static String thread(ConnectionView view) {
        PooledConnection connection = view.connection();
        Caller holder = connection.holder();
        return holder != null
                ? (connection.holderCertainty() == Certainty.LIKELY ? "likely " : "") + describe(holder)
                : connection.inUse() ? "unknown" : NONE;
    }

    /** The table's two lines: the code and its thread, or the holder alone where no code is known. */
    static List<String> holder(ConnectionView view, ApplicationCode code) {
        return view.connection()
                .firstFrame(code)
                .map(frame -> List.of(ApplicationCode.shortMethod(frame), thread(view)))
                .orElseGet(() -> List.of(thread(view), ""));
    }

    static String describe(Caller caller) {
        String name = caller.name().isEmpty() ? "thread " + caller.threadId() : caller.name();
        return caller.alive() ? name : name + " (ended)";
    }

    static String sessionState(ConnectionView view) {
        ServerSession session = view.session();
        if (session == null) {
            return NONE;
        }
        return (view.isLikely() ? "likely " : "")
                + (view.isBlocked()
                        ? "blocked by " + session.blockersLabel()
                        : session.state().label());
    }

    static @Nullable Tone sessionTone(ConnectionView view) {
        ServerSession session = view.session();
        if (session != null && !session.blockers().isEmpty()) {
            return Tone.DANGER;
        }
        return session != null && session.state() == ServerSession.State.IDLE_IN_TRANSACTION ? Tone.WARNING : null;
    }

    static double transactionMs(ConnectionView view) {
        ServerSession session = view.session();
        return session == null ? Double.NaN : session.transactionMs();
    }

    /** The session's statement, or without a session the one that was {@code sampled} in the driver. */
    static String sql(ConnectionView view, Optional<String> sampled) {
        ServerSession session = view.session();
        String sql = session == null ? sampled.orElse(null) : session.sql();
        return sql == null ? "" : SqlLine.of(sql);
    }

    /** The pool's side in full. */
    static String holderReport(ConnectionView view, ApplicationCode code, boolean folded) {
        PooledConnection connection = view.connection();
        var text = new StringJoiner("\n");
        text.add(Totals.sentence(
                "Connection " + view.ref().connection(),
                connection.state(),
                Double.isNaN(connection.ageMs()) ? null : "age " + Durations.describe(connection.ageMs())));
        Caller holder = connection.holder();
        if (connection.inUse()) {
            text.add("Held for " + held(view) + " by " + (holder == null ? "an unknown thread" : thread(view)));
        }
        if (connection.holderCertainty() == Certainty.LIKELY) {
            text.add("It was borrowed before the attach, so this is one of several candidates.");
        }
        if (holder == null && connection.heldAtLeast()) {
            text.add("It was borrowed before Poolscope attached.").add("Later borrows show their thread.");
        }
        if (holder != null && !holder.alive()) {
            text.add("The thread ended without returning it.");
        }
        if (holder != null) {
            frames(text, "Now at", holder.stack(), code, folded);
        }
        frames(text, "Borrowed at", connection.borrowSite(), code, folded);
        return text.toString();
    }

    static String waiterReport(Waiter waiter, ApplicationCode code, boolean folded) {
        var text = new StringJoiner("\n")
                .add(describe(waiter.caller()) + " has waited " + Durations.describe(waiter.waitedMs()));
        frames(text, "Now at", waiter.caller().stack(), code, folded);
        return text.toString();
    }

    /** The server's side in full, with its statement as {@code form} gives it. */
    static String sessionReport(
            ConnectionView view, Optional<String> sampled, Function<String, @Nullable String> form) {
        ServerSession session = view.session();
        if (session == null) {
            return "No server session is shown to be this connection's."
                    + sampled.map(form)
                            .map(sql -> " Its latest statement, as the driver saw it:\n\n" + sql)
                            .orElse("");
        }
        var text = new StringJoiner("\n");
        text.add(Totals.sentence("Session " + session.key(), session.user(), session.database()));
        if (view.isLikely()) {
            text.add("Likely this connection's, but not proven, so it is not cancelled or ended from here");
        }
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
        String sql = session.sql() == null ? null : form.apply(session.sql());
        if (sql != null) {
            text.add("").add(sql);
        }
        return text.toString();
    }

    /** A stack with no frame of the application's is never folded. */
    static void frames(StringJoiner text, String heading, List<String> stack, ApplicationCode code, boolean folded) {
        if (stack.isEmpty()) {
            return;
        }
        text.add("").add(heading);
        boolean folds = folded && code.firstFrame(stack).isPresent();
        for (ApplicationCode.Run run : code.fold(stack)) {
            if (folds && !run.application()) {
                text.add("  … " + Words.count(run.frames().size(), "frame") + " to "
                        + ApplicationCode.shortMethod(run.frames().getFirst()));
            } else {
                run.frames().forEach(frame -> text.add("  " + (folds ? withoutPackage(frame) : frame)));
            }
        }
    }

    /** Leaves room for the line number. */
    private static String withoutPackage(String frame) {
        return ApplicationCode.shortMethod(frame) + frame.replaceFirst("^[^(]*", "");
    }

    private static String blockers(ServerSession session) {
        return session.blockers().stream().map(ServerSession::label).collect(Collectors.joining(", "));
    }
}
