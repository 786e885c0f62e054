package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.IdleLimits;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.server.jdbc.StatementStatistics;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL's sessions and limits. Every statement runs without any grant, and then shows less. */
final class PostgresQueries implements ServerQueries {
    /** date_part gives a double, which is exact to the microsecond and much cheaper than extract's numeric. */
    static final String BIRTH = "(date_part('epoch', backend_start) * 1000000)::bigint";

    private static final String FACTS = """
        select (extract(epoch from pg_postmaster_start_time()) * 1000000)::bigint as started,
               current_setting('port') as port, pg_backend_pid() as pid,
               split_part(current_setting('server_version'), ' ', 1) as version,
               current_setting('max_connections')::int as maximum,
               (select sum(nullif(current_setting(name, true), '')::int)
                  from unnest(array['superuser_reserved_connections', 'reserved_connections',
                                    'rds.rds_reserved_connections', 'rds.rds_superuser_reserved_connections'])
                       as name) as reserved,
               pg_is_in_recovery() as standby,
               pg_has_role('pg_read_all_stats', 'usage') as sees_all,
               pg_has_role('pg_signal_backend', 'usage') as signals,
               quote_ident(current_user) as me
        """;

    // The function behind pg_stat_activity spares the server from expanding and planning that view each second.
    // Without pg_monitor, backend_type is NULL for other roles; among those, only clients have a user and a database.
    private static final String SESSIONS = "select pid, " + BIRTH + " as birth," + """
               pg_get_userbyid(usesysid) as usename, datid, nullif(application_name, '') as application,
               client_addr as host, client_port, state,
               case when state is not null then nullif(query, '') end as query,
               case when state = 'active' then wait_event_type || ': ' || wait_event end as wait,
               case when wait_event_type = 'Lock' then pg_blocking_pids(pid) end as blockers,
               (date_part('epoch', (select clock_timestamp()) - state_change) * 1000000)::bigint as state_us,
               (date_part('epoch', (select clock_timestamp()) - xact_start) * 1000000)::bigint as transaction_us
          from pg_stat_get_activity(null)
         where backend_type = 'client backend'
            or (backend_type is null and usesysid is not null and datid is not null)
        """;

    private final Connection monitor;

    /** By oid. Read again with the facts, and when an unknown one appears. */
    private final Map<Long, Optional<String>> databases = new HashMap<>();

    PostgresQueries(Connection monitor) {
        this.monitor = monitor;
    }

    @Override
    public Facts facts() throws SQLException {
        databases.clear();
        Map<String, Integer> perUser = Sql.limits(
                monitor,
                "select rolname, rolconnlimit from pg_roles where rolconnlimit >= 0 and rolcanlogin and not rolsuper");
        Map<String, Integer> perDatabase =
                Sql.limits(monitor, "select datname, datconnlimit from pg_database where datconnlimit >= 0");
        IdleLimits idle = PostgresIdleLimits.read(monitor);
        return Sql.one(monitor, FACTS, row -> {
            int maximum = row.getInt("maximum");
            int reserved = row.getInt("reserved");
            boolean pooled = row.getInt("pid") != PostgresDialect.announcedPid(monitor);
            // Without a pooler the statements can stay prepared, and the server need not plan them again.
            monitor.unwrap(PGConnection.class).setPrepareThreshold(pooled ? 0 : 1);
            var limits = new ServerLimits(
                    maximum - reserved,
                    "max_connections " + maximum + " less " + reserved + " reserved"
                            + (pooled ? ", behind a pooler that may admit more or fewer" : ""),
                    perUser,
                    perDatabase,
                    idle,
                    List.of(),
                    pooled);
            // A standby shares its primary's system identifier but has slots of its own; start times differ.
            return new Facts(
                    "postgresql:" + row.getString("port") + ":" + row.getLong("started"),
                    "PostgreSQL " + row.getString("version"),
                    limits,
                    row.getBoolean("sees_all") ? null : "GRANT pg_monitor TO " + row.getString("me"),
                    row.getBoolean("signals") ? null : "GRANT pg_signal_backend TO " + row.getString("me"),
                    row.getBoolean("standby"),
                    List.of());
        });
    }

    @Override
    public Sessions sessions() throws SQLException {
        return new Sessions(
                readSessions().stream()
                        .sorted(Comparator.comparingLong(
                                session -> session.key().id()))
                        .toList(),
                List.of());
    }

    private List<ServerSession> readSessions() throws SQLException {
        return Sql.list(
                monitor,
                SESSIONS,
                row -> new ServerSession(
                        new SessionKey(row.getLong("pid"), 0, row.getLong("birth")),
                        row.getString("usename"),
                        databaseOf(row.getLong("datid")),
                        row.getString("application"),
                        row.getString("host"),
                        Math.max(0, row.getInt("client_port")),
                        stateOf(row.getString("state")),
                        row.getString("query"),
                        row.getString("wait"),
                        blockersOf(row),
                        Sql.millis(row, "state_us") / 1_000,
                        Sql.millis(row, "transaction_us") / 1_000));
    }

    private @Nullable String databaseOf(long oid) throws SQLException {
        if (oid != 0 && !databases.containsKey(oid)) {
            // One that is still unknown has been dropped, and is not asked for again.
            databases.put(oid, Optional.empty());
            Sql.list(
                            monitor,
                            "select oid, datname from pg_database",
                            row -> Map.entry(row.getLong(1), row.getString(2)))
                    .forEach(database -> databases.put(database.getKey(), Optional.of(database.getValue())));
        }
        return databases.getOrDefault(oid, Optional.empty()).orElse(null);
    }

    private static ServerSession.State stateOf(@Nullable String state) {
        return switch (Objects.requireNonNullElse(state, "")) {
            case "active", "fastpath function call", "starting" -> ServerSession.State.ACTIVE;
            case "idle" -> ServerSession.State.IDLE;
            case "idle in transaction", "idle in transaction (aborted)" -> ServerSession.State.IDLE_IN_TRANSACTION;
            default -> ServerSession.State.HIDDEN;
        };
    }

    private static List<Long> blockersOf(ResultSet row) throws SQLException {
        java.sql.Array pids = row.getArray("blockers");
        return pids == null
                ? List.of()
                : Arrays.stream((Integer[]) pids.getArray())
                        .map(Integer::longValue)
                        .distinct()
                        .toList();
    }

    @Override
    public Optional<String> whyNotSignal(String user) throws SQLException {
        List<String> standing = Sql.list(monitor, """
                select case when rolsuper and current_setting('is_superuser') = 'off' then 'superuser'
                            when pg_has_role(oid, 'usage') then 'own' else 'other' end
                from pg_roles where rolname = ?
                """, row -> row.getString(1), user);
        if (standing.contains("superuser")) {
            return Optional.of("only a superuser may end a superuser's session");
        }
        return standing.contains("own") ? Optional.empty() : ServerQueries.super.whyNotSignal(user);
    }

    @Override
    public boolean signal(SessionKey session, Signal signal) throws SQLException {
        return signal(session, signal, null);
    }

    @Override
    public boolean cancelStatement(ServerSession seen) throws SQLException {
        return signal(seen.key(), Signal.CANCEL, seen);
    }

    /** With {@code running}, only while the session runs the same text and has done so for at least as long. */
    private boolean signal(SessionKey session, Signal signal, @Nullable ServerSession running) throws SQLException {
        String function = signal == Signal.KILL ? "pg_terminate_backend" : "pg_cancel_backend";
        String sql = "select case when backend_start is null then 'hidden' when " + BIRTH + " <> ? then 'other'"
                + " when ? and not (state = 'active' and query = ?"
                + " and extract(epoch from (select clock_timestamp()) - state_change) * 1000 >= ?) then 'other'"
                + " when pid = pg_backend_pid() then 'own' when " + function + "(pid) then 'sent' else 'other' end"
                + " from pg_stat_activity where pid = ?";
        List<String> outcome;
        try {
            outcome = Sql.list(
                    monitor,
                    sql,
                    row -> row.getString(1),
                    session.birth(),
                    running != null,
                    running == null ? "" : String.valueOf(running.sql()),
                    running == null ? 0 : running.stateMs(),
                    session.id());
        } catch (SQLException e) {
            if (!"42501".equals(e.getSQLState())) {
                throw e;
            }
            String grant = facts().signalGrant();
            throw new TargetException(
                    Fault.Kind.DENIED,
                    grant == null
                            ? "Session " + session + " belongs to a superuser, so only a superuser may signal it."
                            : "Signalling session " + session + " needs " + grant + ".");
        }
        if (outcome.contains("own")) {
            throw ServerLink.ownSession(session);
        } else if (outcome.contains("hidden")) {
            throw new TargetException(
                    Fault.Kind.DENIED,
                    "Session " + session + " is hidden from the monitor login, which needs " + facts().missingGrant()
                            + ".");
        }
        return outcome.contains("sent");
    }

    @Override
    public List<StatementStatistics> statementStatistics() throws SQLException {
        return PostgresStatistics.read(monitor);
    }

    @Override
    public List<String> schemas() throws SQLException {
        return Sql.list(
                monitor,
                "select nspname from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema' order by"
                        + " 1",
                row -> row.getString(1));
    }
}
