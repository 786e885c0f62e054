package dev.poolscope.recording.event;

import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Keys;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a capture as it is stored: a {@link ConnectionView}, a waiting caller or a server session, flattened.
 * Empty text and NaN mean none or unknown.
 *
 * @param forMs how long the connection has been held, or the caller has waited
 * @param sessionCertainty how firmly the session is this connection's; none on other lines, and in format 2
 * @param blockedBy the sessions that hold the lock it waits for
 */
public record Participant(
        Role role,
        String connection,
        double forMs,
        String thread,
        String stack,
        String borrowSite,
        String session,
        String login,
        String application,
        ServerSession.@Nullable State sessionState,
        String waitEvent,
        double transactionMs,
        String blockedBy,
        String sql,
        Certainty sessionCertainty,
        Certainty holderCertainty) {

    /** The names of {@link #cells}, in a recording and in CSV. */
    public static final List<String> COLUMNS = List.of(
            "role",
            "connection",
            "for_ms",
            "thread",
            "stack",
            "borrow_site",
            "session",
            "login",
            "application",
            "session_state",
            "wait_event",
            "transaction_ms",
            "blocked_by",
            "sql",
            "session_certainty",
            "holder_certainty");

    private static final int MAX_FRAMES = 128;

    public enum Role {
        HOLDER("holder"),
        IDLE("idle connection"),
        WAITER("waiter"),
        /** A session that is not shown to be this pool's. */
        SESSION("other session");

        private final String noun;

        Role(String noun) {
            this.noun = noun;
        }

        /** Its name in a recording and in CSV. */
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Participant of(ConnectionView view) {
        PooledConnection connection = view.connection();
        return of(
                connection.inUse() ? Role.HOLDER : Role.IDLE,
                connection.ref().connection(),
                connection.heldMs(),
                connection.holder(),
                connection.borrowSite(),
                view.session(),
                view.certainty(),
                connection.holderCertainty());
    }

    static Participant of(Waiter waiter) {
        return of(Role.WAITER, "", waiter.waitedMs(), waiter.caller(), List.of(), null, Certainty.NONE, Certainty.NONE);
    }

    static Participant of(ServerSession session) {
        return of(Role.SESSION, "", Double.NaN, null, List.of(), session, Certainty.NONE, Certainty.NONE);
    }

    private static Participant of(
            Role role,
            String connection,
            double forMs,
            @Nullable Caller caller,
            List<String> borrowSite,
            @Nullable ServerSession session,
            Certainty sessionCertainty,
            Certainty holderCertainty) {
        return new Participant(
                role,
                connection,
                forMs,
                text(caller, known -> known.alive() ? known.name() : known.name() + " (ended)"),
                text(caller, known -> lines(known.stack())),
                lines(borrowSite),
                text(session, ServerSession::key),
                text(session, ServerSession::user),
                text(session, ServerSession::application),
                session == null ? null : session.state(),
                text(session, ServerSession::waitEvent),
                session == null ? Double.NaN : session.transactionMs(),
                text(
                        session,
                        known -> known.blockers().stream()
                                .map(ServerSession::label)
                                .collect(Collectors.joining(" "))),
                text(session, ServerSession::sql),
                sessionCertainty,
                holderCertainty);
    }

    private static <T> String text(@Nullable T owner, Function<T, @Nullable Object> part) {
        return owner == null ? "" : Objects.toString(part.apply(owner), "");
    }

    private static String lines(List<String> frames) {
        return frames.stream().limit(MAX_FRAMES).collect(Collectors.joining("\n"));
    }

    public Participant withSql(SqlForm form) {
        return new Participant(
                role,
                connection,
                forMs,
                thread,
                stack,
                borrowSite,
                session,
                login,
                application,
                sessionState,
                waitEvent,
                transactionMs,
                blockedBy,
                Objects.requireNonNullElse(form.apply(sql), ""),
                sessionCertainty,
                holderCertainty);
    }

    /** Whether one of these waits for a lock that its session holds. */
    public boolean isBlocking(List<Participant> others) {
        String id = " " + session.replaceFirst(",.*", "") + " ";
        return !session.isEmpty() && others.stream().anyMatch(other -> (" " + other.blockedBy + " ").contains(id));
    }

    /** What its session is doing, such as "active · Lock: tuple · blocked by 99". */
    public String activity() {
        return Stream.of(
                        stateLabel(),
                        waitEvent,
                        blockedBy.isEmpty() ? "" : "blocked by " + blockedBy,
                        Double.isNaN(transactionMs) ? "" : "transaction " + Durations.describe(transactionMs))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" · "));
    }

    /** Such as "20 holders, 3 waiters, 2 other sessions". */
    public static String tally(List<Participant> participants) {
        Map<Role, Long> counts = participants.stream()
                .collect(Collectors.groupingBy(Participant::role, LinkedHashMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(count -> Words.count(count.getValue(), count.getKey().noun))
                .collect(Collectors.joining(", "));
    }

    public String stateLabel() {
        return sessionState == null ? "" : sessionState.label();
    }

    /** Its thread, marked if that is only likely. */
    public String threadLabel() {
        return thread + (holderCertainty == Certainty.LIKELY ? " (likely)" : "");
    }

    /** Its session, marked if that is only likely. */
    public String sessionLabel() {
        return session + (sessionCertainty == Certainty.LIKELY ? " (likely)" : "");
    }

    private static String cell(Certainty certainty) {
        return certainty == Certainty.NONE ? "" : Keys.of(certainty);
    }

    /** {@code state} is the session's state as the file spells it. */
    public List<Object> cells(String state) {
        return List.of(
                role.key(),
                connection,
                forMs,
                thread,
                stack,
                borrowSite,
                session,
                login,
                application,
                state,
                waitEvent,
                transactionMs,
                blockedBy,
                sql,
                cell(sessionCertainty),
                cell(holderCertainty));
    }
}
