package dev.poolscope.server;

import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client session as its server sees it. Null and NaN mean none, or hidden from the monitor login.
 *
 * @param application PostgreSQL's application_name, Oracle's program or MySQL's program_name
 * @param clientPort 0 if unknown
 * @param sql the running statement, or the last one of an idle session; it leaves the live screen in a {@link SqlForm}
 * @param waitEvent such as {@code Lock: transactionid}
 * @param blockers ids of the sessions that hold the lock it waits for
 * @param stateMs time in the current state, which for an active session is the statement's age
 */
public record ServerSession(
        SessionKey key,
        @Nullable String user,
        @Nullable String database,
        @Nullable String application,
        @Nullable String clientHost,
        int clientPort,
        State state,
        @Nullable String sql,
        @Nullable String waitEvent,
        List<Long> blockers,
        double stateMs,
        double transactionMs) {

    /** Among {@code blockers}: the session waits for a lock, and the server does not say whose. */
    public static final long UNNAMED_BLOCKER = -1;

    /** A blocker's id for a reader. */
    public static String label(long id) {
        return id == UNNAMED_BLOCKER ? "?" : String.valueOf(id);
    }

    /** In a queue for one row, each waits for all before it, so only the first two are named. */
    public String blockersLabel() {
        return Words.some(blockers.stream().map(ServerSession::label).toList(), 2);
    }

    public enum State {
        ACTIVE("active"),
        IDLE("idle"),
        IDLE_IN_TRANSACTION("idle in transaction"),
        /** Killed, and not yet cleaned up. */
        ENDING("ending"),
        HIDDEN("hidden");

        private final String label;

        State(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
