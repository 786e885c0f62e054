package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.ServerQueries;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Oracle's sessions over all RAC instances. It reads no view that needs the Diagnostics or Tuning Pack. */
record OracleQueries(Connection monitor) implements ServerQueries {
    private static final Set<String> OTHER_LOCKS = Set.of("library cache lock", "library cache pin", "row cache lock");

    private static final String SEES_ALL_CONTAINERS = """
        select count(*) from dba_container_data
         where username = user and all_containers = 'Y' and (default_attr = 'Y' or object_name = 'GV_$SESSION')
        """;

    // SQL text comes from this instance alone: a look-up on all of them for each session would be too slow.
    private static final String SESSIONS = """
        select s.inst_id, s.sid, s.serial# as serial, s.username, s.program, s.machine, s.port, s.status,
               case when s.taddr is not null then 1 else 0 end as in_transaction,
               (select max(q.sql_text) from v$sqlstats q
                 where q.sql_id = nvl(s.sql_id, s.prev_sql_id)) as sql_text,
               case when s.state = 'WAITING' and s.wait_class <> 'Idle' then s.wait_class end as wait_class,
               s.event,
               case when s.blocking_session_status = 'VALID' then s.blocking_session end as blocker,
               s.blocking_instance,
               s.last_call_et * 1000 as state_ms,
               (sysdate - t.start_date) * 86400000 as transaction_ms
          from gv$session s
          left join (select inst_id, ses_addr, min(start_date) as start_date
                       from gv$transaction group by inst_id, ses_addr) t
            on t.inst_id = s.inst_id and t.ses_addr = s.saddr
         where CLIENT
         order by s.inst_id, s.sid
        """.replace("CLIENT", OracleViews.CLIENT);

    @Override
    public Facts facts() throws SQLException {
        String version = monitor.getMetaData().getDatabaseMajorVersion() + "."
                + monitor.getMetaData().getDatabaseMinorVersion();
        OracleContext context = OracleContext.read(monitor);
        Optional<ServerLimits> limits = OracleLimits.read(monitor, context);
        String grant = limits.isPresent() ? null : "GRANT SELECT_CATALOG_ROLE TO " + context.user();
        List<String> unseen = List.of();
        if (grant == null && context.container() == OracleContext.Container.ROOT) {
            grant = grantForContainers(context);
            unseen = grant == null
                    ? unseen
                    : List.of("Seeing the sessions of its pluggable databases needs " + grant + ".");
        }
        return new Facts(
                "oracle:" + context.name() + ":" + databaseNumber(),
                "Oracle " + version,
                limits.orElse(null),
                grant,
                new OracleSignals(monitor, context).missingGrant(),
                context.standby(),
                unseen);
    }

    /** Without CONTAINER_DATA, the root's views silently leave every pluggable database out. */
    private @Nullable String grantForContainers(OracleContext context) throws SQLException {
        Optional<List<Boolean>> seesAll =
                new OracleViews(monitor).ifGranted(SEES_ALL_CONTAINERS, row -> row.getInt(1) > 0);
        if (seesAll.isEmpty()) {
            return "GRANT SELECT_CATALOG_ROLE TO " + context.user();
        }
        return seesAll.get().getFirst()
                ? null
                : "ALTER USER " + context.user() + " SET CONTAINER_DATA=ALL CONTAINER=CURRENT";
    }

    /** Database names such as ORCL are not unique, so use the DBID, or the address if that cannot be read. */
    private String databaseNumber() throws SQLException {
        return new OracleViews(monitor)
                .ifGranted("select dbid from v$database", row -> row.getString(1))
                .map(List::getFirst)
                .orElse(JdbcUrl.parse(monitor.getMetaData().getURL()).serverKey());
    }

    @Override
    public Sessions sessions() throws SQLException {
        var views = new OracleViews(monitor);
        try {
            return new Sessions(sessionsOf(views), views.unseen());
        } catch (SQLException e) {
            if (OracleViews.isMissingGrant(e)) {
                // An empty list would say that every connection of every pool has lost its session.
                throw new TargetException(
                        Fault.Kind.DENIED, "Seeing sessions needs GRANT SELECT_CATALOG_ROLE for the monitor login.");
            }
            throw e;
        }
    }

    /** Blockers are listed by SID. If that SID is ambiguous, as on RAC, the blocker is named in the wait event. */
    private static List<ServerSession> sessionsOf(OracleViews views) throws SQLException {
        record Row(ServerSession session, int blockingInstance) {}
        List<Row> rows = views.list(SESSIONS, row -> new Row(session(row), row.getInt("blocking_instance")));
        Map<Long, List<Integer>> instancesBySid = rows.stream()
                .map(row -> row.session.key())
                .collect(Collectors.groupingBy(
                        SessionKey::id, Collectors.mapping(SessionKey::instance, Collectors.toList())));
        return rows.stream()
                .map(row -> row.session.blockers().stream()
                                .allMatch(sid -> List.of(row.blockingInstance).equals(instancesBySid.get(sid)))
                        ? row.session
                        : withBlockerInWait(row.session, row.blockingInstance))
                .toList();
    }

    private static ServerSession withBlockerInWait(ServerSession waiter, int instance) {
        String wait = Objects.requireNonNullElse(waiter.waitEvent(), "Lock") + ", held by "
                + waiter.blockers().getFirst() + " on instance " + instance;
        return new ServerSession(
                waiter.key(),
                waiter.user(),
                waiter.database(),
                waiter.application(),
                waiter.clientHost(),
                waiter.clientPort(),
                waiter.state(),
                waiter.sql(),
                wait,
                List.of(),
                waiter.stateMs(),
                waiter.transactionMs());
    }

    private static ServerSession session(ResultSet row) throws SQLException {
        long blocker = row.getLong("blocker");
        String waitClass = row.getString("wait_class");
        String event = row.getString("event");
        // Other waits name a blocker too, as a commit names the log writer, but those are no locks to break.
        boolean locked = waitClass != null && (event.startsWith("enq: ") || OTHER_LOCKS.contains(event));
        return new ServerSession(
                new SessionKey(row.getLong("sid"), row.getInt("inst_id"), row.getLong("serial")),
                row.getString("username"),
                null,
                row.getString("program"),
                row.getString("machine"),
                row.getInt("port"),
                stateOf(row.getString("status"), row.getInt("in_transaction") == 1),
                row.getString("sql_text"),
                waitClass == null ? null : (locked ? "Lock" : waitClass) + ": " + event,
                locked && blocker != 0 ? List.of(blocker) : List.of(),
                Sql.millis(row, "state_ms"),
                Sql.millis(row, "transaction_ms"));
    }

    private static ServerSession.State stateOf(String status, boolean inTransaction) {
        return switch (status) {
            case "ACTIVE" -> ServerSession.State.ACTIVE;
            case "KILLED", "SNIPED" -> ServerSession.State.ENDING;
            default -> inTransaction ? ServerSession.State.IDLE_IN_TRANSACTION : ServerSession.State.IDLE;
        };
    }

    @Override
    public boolean signal(SessionKey session, Signal signal) throws SQLException {
        return new OracleSignals(monitor, OracleContext.read(monitor)).send(session, signal);
    }

    @Override
    public List<String> schemas() throws SQLException {
        return Sql.list(
                monitor,
                "select username from all_users where oracle_maintained = 'N' order by 1",
                row -> row.getString(1));
    }
}
