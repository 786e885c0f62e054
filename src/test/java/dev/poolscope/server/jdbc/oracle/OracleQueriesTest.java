package dev.poolscope.server.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.poolscope.budget.Budget;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the monitor reads from a single instance, from RAC and from containers. */
class OracleQueriesTest {
    private static final String ROW_LOCK =
            "status = 'ACTIVE', wait_class = 'Application', blocking_session_status = 'VALID',"
                    + " event = 'enq: TX - row lock contention'";

    private StubOracle oracle;

    @BeforeEach
    void startWithTheMonitorAlone() throws SQLException {
        oracle = new StubOracle();
        oracle.session(1, "username = 'MONITOR'");
        oracle.session(2, "type = 'BACKGROUND', username = null");
        oracle.run(
                "insert into resource_limits values (1, 'processes', 61, '       300'), (1, 'sessions', 71, '       472')");
    }

    @AfterEach
    void stop() throws SQLException {
        oracle.close();
    }

    @Test
    void aSingleInstanceIsSeenWhole() {
        ServerState state = oracle.read();

        assertThat(state.fault()).isNull();
        assertThat(state.product()).isEqualTo("Oracle 19.0");
        assertThat(state.standby()).isFalse();
        assertThat(state.missingGrant()).isNull();
        assertThat(state.signalGrant()).isNull();
        assertThat(state.slotGaps().gaps()).isEmpty();
        assertThat(limits().explanation()).isEqualTo("processes 300 less 60 that Oracle uses itself");
        assertThat(state.freeSlots("APP", null)).hasValue(239);
    }

    @Test
    void sessionsHaveTheirStateStatementBlockerAndAges() throws SQLException {
        oracle.run("insert into v$sqlstats values ('a', 'update t'), ('b', 'delete t')");
        oracle.run("insert into transactions values (1, 'S10', 999.75), (1, 'S10', 999.5)");
        oracle.session(10, "taddr = 'T', prev_sql_id = 'a', last_call_et = 9");
        oracle.session(11, ROW_LOCK, "sql_id = 'b', prev_sql_id = 'a', blocking_instance = 1, blocking_session = 10");
        oracle.session(12, "status = 'ACTIVE', state = 'WAITED SHORT TIME', wait_class = 'User I/O'");
        oracle.session(
                13,
                "status = 'ACTIVE', wait_class = 'Commit', event = 'log file sync'",
                "blocking_session_status = 'VALID', blocking_instance = 1, blocking_session = 2");
        oracle.session(14, "status = 'KILLED'");
        oracle.session(15, "status = 'SNIPED'");

        List<ServerSession> sessions = oracle.read().sessions();

        assertThat(sessions.subList(1, sessions.size()))
                .extracting(ServerSession::state, ServerSession::sql, ServerSession::waitEvent, ServerSession::blockers)
                .containsExactly(
                        tuple(State.IDLE_IN_TRANSACTION, "update t", null, List.of()),
                        tuple(State.ACTIVE, "delete t", "Lock: enq: TX - row lock contention", List.of(10L)),
                        tuple(State.ACTIVE, null, null, List.of()),
                        tuple(State.ACTIVE, null, "Commit: log file sync", List.of()),
                        tuple(State.ENDING, null, null, List.of()),
                        tuple(State.ENDING, null, null, List.of()));
        assertThat(sessions.get(1).key()).isEqualTo(new SessionKey(10, 1, 7));
        assertThat(sessions.get(1).stateMs()).isEqualTo(9_000);
        assertThat(sessions.get(1).transactionMs()).isEqualTo(12 * 3_600_000.0);
        assertThat(sessions.get(2).transactionMs()).isNaN();
    }

    @Test
    void aParallelServerIsOraclesOwnAndNoClient() throws SQLException {
        oracle.session(10, "ownerid = 65537, program = 'oracle@db (P000)'");
        oracle.session(11, "program = 'billing (PROD)'");
        oracle.session(12, "ownerid = 5, program = null");

        assertThat(oracle.read().sessions())
                .extracting(session -> session.key().id())
                .containsExactly(1L, 11L, 12L);
        assertThat(limits().usable()).isEqualTo(300 - (61 - 3));
    }

    @Test
    void eachLoginHasTheLimitsOfItsOwnProfile() throws SQLException {
        oracle.run("""
            update dba_users set profile = username;
            insert into dba_users values ('BATCH', 'DEFAULT');
            update dba_profiles set limit = '12' where resource_name = 'SESSIONS_PER_USER';
            insert into dba_profiles values ('APP', 'SESSIONS_PER_USER', 'DEFAULT'), ('APP', 'IDLE_TIME', '15'),
                ('MONITOR', 'SESSIONS_PER_USER', 'UNLIMITED'), ('MONITOR', 'IDLE_TIME', '2')
            """);

        assertThat(limits().perUser()).isEqualTo(Map.of("APP", 12, "BATCH", 12));
        assertThat(idleOf("APP")).isEqualTo(Duration.ofMinutes(15));
        assertThat(idleOf("BATCH")).isZero();

        oracle.run("update parameters set value = '10' where name = 'max_idle_time'");
        assertThat(List.of(idleOf("APP"), idleOf("BATCH"), idleOf("MONITOR")))
                .extracting(Duration::toMinutes)
                .containsExactly(10L, 10L, 2L);

        oracle.run("update parameters set value = 'FALSE' where name = 'resource_limit'");
        assertThat(limits().perUser()).isEmpty();
        assertThat(idleOf("MONITOR")).isEqualTo(Duration.ofMinutes(10));
    }

    @Test
    void aStandbyIsAnotherServerThanItsPrimary() throws SQLException {
        String primary = oracle.read().identity();
        oracle.context("DB_UNIQUE_NAME", "shop_b");
        oracle.context("DATABASE_ROLE", "PHYSICAL STANDBY");

        assertThat(oracle.read().standby()).isTrue();
        assertThat(oracle.read().identity()).isNotEqualTo(primary);
    }

    @Test
    void onRacEachInstanceAddsItsTighterResource() throws SQLException {
        addSecondInstance();

        assertThat(limits().usable()).isEqualTo(240 + 90);
        assertThat(limits().explanation()).contains("on instance 1, plus sessions 100 less 10");
        assertThat(oracle.read().slotGaps().gaps()).isEmpty();
    }

    @Test
    void onRacOnlyALockHolderThatItsSidSinglesOutIsOfferedByNumber() throws SQLException {
        addSecondInstance();
        oracle.session(10);
        oracle.session(11, ROW_LOCK, "blocking_instance = 2, blocking_session = 10");
        oracle.session(12, ROW_LOCK, "inst_id = 2, blocking_instance = 1, blocking_session = 11");
        oracle.session(13, ROW_LOCK, "inst_id = 2, blocking_instance = 2, blocking_session = 11");

        assertThat(oracle.read().sessions())
                .filteredOn(session -> session.waitEvent() != null)
                .extracting(ServerSession::waitEvent, ServerSession::blockers)
                .containsExactly(
                        tuple("Lock: enq: TX - row lock contention, held by 10 on instance 2", List.of()),
                        tuple("Lock: enq: TX - row lock contention", List.of(11L)),
                        tuple("Lock: enq: TX - row lock contention, held by 11 on instance 2", List.of()));
    }

    @Test
    void whenGlobalViewsFailOnRacTheOtherInstancesAreMissing() throws SQLException {
        addSecondInstance();
        oracle.failures.put(
                "gv$",
                StubOracle.error(
                        12801,
                        "error signaled in parallel query server PPA7",
                        "ORA-00018: maximum number of sessions exceeded"));

        ServerState state = oracle.read();

        assertThat(state.sessions()).extracting(ServerSession::key).containsExactly(new SessionKey(1, 1, 7));
        assertThat(limits().usable()).isEqualTo(240);
        assertThat(state.sessionGaps().gaps()).singleElement().asString().contains("own RAC instance", "ORA-00018");
        assertThat(state.slotGaps().gaps()).hasSize(1);
    }

    @Test
    void aSingleInstanceNeedsOnlyTheLocalViews() {
        ServerState whole = oracle.read();
        oracle.revoke("gv$");

        assertThat(oracle.read()).isEqualTo(whole);
    }

    @Test
    void withoutGrantsNothingIsTakenForEmpty() {
        oracle.revoke("gv$", "v$", "dba_");

        ServerState state = oracle.read();

        assertThat(state.fault()).extracting(Fault::kind).isEqualTo(Fault.Kind.DENIED);
        assertThat(state.limits()).isNull();
        assertThat(state.missingGrant()).isEqualTo("GRANT SELECT_CATALOG_ROLE TO \"MONITOR\"");
        assertThat(state.identity()).endsWith("db:1521/shop");
    }

    @Test
    void aPluggableDatabaseCountsIdleParallelServersAndCannotSeeItsNeighbours() throws SQLException {
        enterPluggable();

        assertThat(limits().usable()).isEqualTo(300 - 1 - 16);
        assertThat(oracle.read().slotGaps().gaps()).singleElement().asString().contains("Other pluggable databases");
        assertThat(oracle.read().sessionGaps().gaps()).isEmpty();

        oracle.run("update parameters set value = '50' where name = 'sessions'");
        assertThat(limits().explanation()).isEqualTo("sessions 50");
        oracle.revoke("gv$");
        assertThat(limits().usable()).isEqualTo(50);

        oracle.context("CLOUD_SERVICE", "OLTP");
        assertThat(oracle.read().slotGaps().gaps()).isEmpty();
    }

    @Test
    void theRootSeesPluggableDatabasesOnlyWithContainerData() throws SQLException {
        oracle.context("CON_ID", "1");
        oracle.run("insert into dba_container_data values ('SYSTEM', 'Y', null, 'Y'), ('MONITOR', 'Y', null, 'N')");
        String grant = "ALTER USER \"MONITOR\" SET CONTAINER_DATA=ALL CONTAINER=CURRENT";

        assertThat(oracle.read().missingGrant()).isEqualTo(grant);
        assertThat(oracle.read().sessionGaps().gaps())
                .singleElement()
                .asString()
                .contains(grant);

        oracle.run("update dba_container_data set all_containers = 'Y'");
        assertThat(oracle.read().missingGrant()).isNull();
        assertThat(oracle.read().slotGaps().gaps()).isEmpty();
        assertThat(idleOf("APP")).isZero();

        oracle.run("insert into v$system_parameter values (3, 'sessions', '50')");
        oracle.run("insert into cdb_profiles values (3, 'APP', 'IDLE_TIME', '15')");
        assertThat(oracle.read().slotGaps().gaps()).singleElement().asString().contains("limits of its own");
        assertThat(limits().idle().of("APP", null)).isEmpty();
    }

    @Test
    void theMonitorKeepsItsSessionWhileTheServerIsFull() {
        try (ServerLink link = oracle.link()) {
            oracle.failures.put(
                    "select",
                    StubOracle.error(
                            604,
                            "error occurred at recursive SQL level 1",
                            "ORA-00018: maximum number of sessions exceeded"));
            assertThat(link.read().fault())
                    .isEqualTo(new Fault(
                            Fault.Kind.SERVER_FULL,
                            "The server at db:1521/shop is full: ORA-00018: maximum number of sessions exceeded."));
            oracle.failures.clear();
            assertThat(link.read().fault()).isNull();
            assertThat(oracle.logins).isEqualTo(1);

            oracle.failures.put("select", StubOracle.error(28, "your session has been killed"));
            assertThat(link.read().fault()).extracting(Fault::kind).isEqualTo(Fault.Kind.UNREACHABLE);
            assertThat(oracle.logins).isEqualTo(2);
        }
    }

    @Test
    void aCutConnectionIsOpenedAgainAndNotTakenForAFullServer() {
        try (ServerLink link = oracle.link()) {
            link.read();
            oracle.brokenUpTo = 1;

            assertThat(link.read().fault()).isNull();
        }
    }

    @Test
    void aConnectionNamesItsSessionByEitherGrant() throws SQLException {
        Dialect dialect = Dialect.forUrl(StubOracle.LOGIN.url());

        assertThat(dialect.identify(oracle.connect())).isEqualTo(new SessionClaim(new SessionKey(1, 1, 77), 0));
        oracle.failures.put("dbms_debug_jdwp", StubOracle.error(904, "invalid identifier"));
        assertThat(dialect.identify(oracle.connect())).isEqualTo(new SessionClaim(new SessionKey(1, 1, 7), 0));
        oracle.revoke("v$session");
        assertThat(dialect.identify(oracle.connect())).isNull();
    }

    @Test
    void aListedSchemaIsChosenInAnyCase() throws SQLException {
        Dialect dialect = Dialect.forUrl(StubOracle.LOGIN.url());
        try (ServerLink link = oracle.link()) {
            assertThat(link.schemas()).containsExactly("APP", "MONITOR");
        }

        dialect.useSchema(oracle.connect(), "app");

        assertThat(oracle.sent).containsExactly("alter session set current_schema = \"APP\"");
        assertThatThrownBy(() -> dialect.useSchema(oracle.connect(), "gone")).hasMessageContaining("no schema");
    }

    @Test
    void aBudgetFitsOnlyWhereAllThatLimitsItWasSeen() throws SQLException {
        assertThat(budgetOf(20)).isEqualTo(Verdict.Answer.FINE);
        oracle.run("update dba_profiles set limit = '25' where resource_name = 'SESSIONS_PER_USER'");
        assertThat(budgetOf(30)).isEqualTo(Verdict.Answer.PROBLEM);

        enterPluggable();
        assertThat(budgetOf(20)).isEqualTo(Verdict.Answer.COULD_NOT_TELL);
        assertThat(budgetOf(30)).isEqualTo(Verdict.Answer.PROBLEM);
    }

    private Verdict.Answer budgetOf(int size) {
        var info = new PoolInfo(
                PoolId.hosted("shop"),
                SourceKind.HOSTED,
                "ora",
                StubOracle.LOGIN.url(),
                "app",
                PoolSettings.DEFAULTS.withSize(size, size),
                Map.of(),
                Map.of());
        var pool = new PoolReading(info, PoolReading.Phase.STOPPED, Sample.at(0).build(), null);
        return Budget.of(new FleetSnapshot(0, List.of(pool), List.of(oracle.read()), List.of()))
                .getFirst()
                .verdict()
                .answer();
    }

    private void addSecondInstance() throws SQLException {
        oracle.run("update parameters set value = 'TRUE' where name = 'cluster_database'");
        oracle.run("insert into resource_limits values (2, 'processes', 61, ' UNLIMITED'), (2, 'sessions', 11, '100')");
        oracle.session(10, "inst_id = 2");
    }

    private void enterPluggable() throws SQLException {
        oracle.context("CON_ID", "3");
        oracle.run("delete from resource_limits");
        oracle.run("insert into parameters values (1, 'processes', '300'), (1, 'sessions', '472'),"
                + " (1, 'parallel_min_servers', '16')");
    }

    private ServerLimits limits() {
        ServerState state = oracle.read();
        return Objects.requireNonNull(state.limits(), state::toString);
    }

    private Duration idleOf(String user) {
        return limits().idle().of(user, null).orElseThrow();
    }
}
