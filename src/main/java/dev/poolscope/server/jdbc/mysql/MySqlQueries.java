package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sessions and limits of MySQL and MariaDB. Without PROCESS, a login sees only its own user's sessions. */
final class MySqlQueries implements ServerQueries {
    private static final int NO_SUCH_SESSION = 1094;
    private static final int NOT_OWNER = 1095;

    private static final String PROBE_INSTRUMENTS = """
        select 1 from performance_schema.threads, performance_schema.events_statements_current,
                      performance_schema.session_connect_attrs limit 0""";

    private final MySqlConnection monitor;

    /** A restart would end the connection, and nothing reopens it, so this holds for every later statement. */
    private final ServerRun run;

    private final MySqlGrants grants;
    private final MySqlSessions sessions;
    private final boolean seesAll;
    private boolean readsInstruments;

    MySqlQueries(MySqlConnection monitor) throws SQLException {
        this.monitor = monitor;
        // InnoDB gives times in the system's zone. A site's own defaults must not cut or fail the monitor's queries.
        Sql.execute(
                monitor,
                "set time_zone = 'SYSTEM', sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_mode = ''");
        run = ServerRun.of(monitor);
        grants = MySqlGrants.read(monitor);
        var innoDb = new InnoDb(monitor);
        seesAll = MySqlGrants.ifAllowed(innoDb::transactions).isPresent();
        sessions = new MySqlSessions(
                monitor, run, innoDb, Sql.one(monitor, "select @@performance_schema", row -> row.getBoolean(1)));
    }

    @Override
    public Facts facts() throws SQLException {
        if (!MySqlGrants.read(monitor).equals(grants)) {
            // A session keeps the server-wide privileges that it had at login.
            throw new SQLException("The monitor login's privileges have changed", "08003");
        }
        readsInstruments = MySqlGrants.ifAllowed(() -> Sql.list(monitor, PROBE_INSTRUMENTS, _ -> true))
                .isPresent();
        ServerLimits limits = MySqlLimits.read(monitor, grants, seesAll, run.proxied());
        String seeing = grants.grant("PROCESS ON *.*");
        return Sql.one(
                monitor,
                "select substring_index(version(), '-', 1), @@read_only, @@innodb_read_only",
                row -> new Facts(
                        "mysql:" + run.address() + ":" + run.started(),
                        (monitor.isMariaDb() ? "MariaDB " : "MySQL ") + row.getString(1),
                        limits,
                        seesAll ? null : seeing,
                        signalGrant(),
                        isOn(row.getString(2)) || isOn(row.getString(3)),
                        seesAll
                                ? List.of()
                                : List.of("This login sees only the sessions of " + grants.user() + ". To see all: "
                                        + seeing + ".")));
    }

    private static boolean isOn(String setting) {
        return !setting.equals("0") && !setting.equals("OFF");
    }

    private @Nullable String signalGrant() {
        return grants.hasAny("SUPER", "CONNECTION_ADMIN", "CONNECTION ADMIN") ? null : connectionAdmin();
    }

    private String connectionAdmin() {
        return grants.grant((monitor.isMariaDb() ? "CONNECTION ADMIN" : "CONNECTION_ADMIN") + " ON *.*");
    }

    @Override
    public Sessions sessions() throws SQLException {
        return new Sessions(sessions.read(seesAll, readsInstruments), List.of());
    }

    @Override
    public Optional<String> whyNotSignal(String user) {
        if (run.proxied()) {
            return Optional.of("the monitor is connected through a proxy, where an id may mean another session");
        }
        return Optional.ofNullable(signalGrant())
                .filter(_ -> !user.equals(grants.user()))
                .map(grant -> "the monitor login needs " + grant);
    }

    @Override
    public boolean signal(SessionKey session, Signal signal) throws SQLException {
        if (run.proxied()) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "Nothing was sent, since " + whyNotSignal("").orElseThrow() + ".");
        } else if (session.birth() != run.birth()) {
            return false;
        } else if (session.id() == run.ownId()) {
            throw ServerLink.ownSession(session);
        }
        try {
            Sql.execute(monitor, (signal == Signal.KILL ? "kill connection " : "kill query ") + session.id());
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_SESSION) {
                return false;
            } else if (e.getErrorCode() != NOT_OWNER) {
                throw e;
            }
            String grant = signalGrant() != null || monitor.isMariaDb()
                    ? connectionAdmin()
                    : grants.grant("SYSTEM_USER ON *.*");
            throw new TargetException(Fault.Kind.DENIED, "Signalling session " + session + " needs " + grant + ".");
        }
    }

    @Override
    public List<String> schemas() throws SQLException {
        return Sql.list(
                monitor,
                "select schema_name from information_schema.schemata"
                        + " where schema_name not in ('information_schema', 'performance_schema', 'mysql', 'sys') order by 1",
                row -> row.getString(1));
    }
}
