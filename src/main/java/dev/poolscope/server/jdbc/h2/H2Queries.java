package dev.poolscope.server.jdbc.h2;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** H2's sessions. Only an administrator sees or ends those of others. */
record H2Queries(Connection monitor) implements ServerQueries {
    static final String BIRTH = "cast(extract(epoch from session_start) * 1000000 as bigint)";

    private static final String SESSIONS = "select session_id, " + BIRTH + " as birth," + """
               user_name, executing_statement, contains_uncommitted, blocker_id,
               datediff(microsecond, coalesce(executing_statement_start, sleep_since), current_timestamp)
                 / 1000.0 as state_ms
          from information_schema.sessions order by session_id
        """;

    @Override
    public Facts facts() throws SQLException {
        String identity = monitor.getMetaData().getURL().split(";", 2)[0];
        return Sql.one(
                monitor,
                "select h2version(), is_admin, user_name from information_schema.users where user_name = current_user",
                row -> {
                    String grant =
                            row.getBoolean(2) ? null : "ALTER USER " + Dialect.quoted(row.getString(3)) + " ADMIN TRUE";
                    return new Facts(identity, "H2 " + row.getString(1), null, grant, grant, false, List.of());
                });
    }

    @Override
    public Sessions sessions() throws SQLException {
        return new Sessions(readSessions(), List.of());
    }

    private List<ServerSession> readSessions() throws SQLException {
        return Sql.list(monitor, SESSIONS, row -> {
            String sql = row.getString("executing_statement");
            long blocker = row.getLong("blocker_id");
            ServerSession.State resting = row.getBoolean("contains_uncommitted")
                    ? ServerSession.State.IDLE_IN_TRANSACTION
                    : ServerSession.State.IDLE;
            return new ServerSession(
                    new SessionKey(row.getLong("session_id"), 0, row.getLong("birth")),
                    row.getString("user_name"),
                    null,
                    null,
                    null,
                    0,
                    sql == null ? resting : ServerSession.State.ACTIVE,
                    sql,
                    blocker == 0 ? null : "Lock: row",
                    blocker == 0 ? List.of() : List.of(blocker),
                    Sql.millis(row, "state_ms"),
                    Double.NaN);
        });
    }

    @Override
    public boolean signal(SessionKey session, Signal signal) throws SQLException {
        String grant = facts().signalGrant();
        if (grant != null) {
            throw new TargetException(Fault.Kind.DENIED, "Signalling session " + session + " needs " + grant + ".");
        }
        // H2 never reuses a session id, so the look-up and the signal may be two statements.
        List<Boolean> own = Sql.list(
                monitor,
                "select session_id = session_id() from information_schema.sessions where session_id = ? and " + BIRTH
                        + " = ?",
                row -> row.getBoolean(1),
                session.id(),
                session.birth());
        if (own.isEmpty()) {
            return false;
        } else if (own.getFirst()) {
            throw ServerLink.ownSession(session);
        }
        Sql.one(monitor, "select cancel_session(?)", row -> row.getBoolean(1), session.id());
        return signal == Signal.CANCEL
                || Sql.one(monitor, "select abort_session(?)", row -> row.getBoolean(1), session.id());
    }

    @Override
    public List<String> schemas() throws SQLException {
        return Sql.list(
                monitor,
                "select schema_name from information_schema.schemata where schema_name <> 'INFORMATION_SCHEMA' order"
                        + " by 1",
                row -> row.getString(1));
    }
}
