package dev.poolscope.change;

import static dev.poolscope.testing.Workbenches.apply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolerLinks;
import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession;
import dev.poolscope.sizing.SizeLimit;
import dev.poolscope.source.Sources;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.FindingLog;
import dev.poolscope.testing.LoopbackProxy;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Tag("slow")
class ThroughPgBouncerTest {
    private static final PoolId ORDERS = PoolId.hosted("orders");
    private static final String PID = "select pg_backend_pid()";

    private final Login direct = TestPostgres.shared().newDatabase();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private TestPgBouncer bouncer;
    private Workbench workbench;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private void startBouncer(int version, String mode, String... settings) {
        bouncer = keep(
                version == 24
                        ? TestPgBouncer.startVersion24(direct, mode, settings)
                        : TestPgBouncer.start(direct, mode, settings));
    }

    private String console() {
        return "pgbouncer://" + direct.user() + ":" + direct.password().reveal() + "@127.0.0.1:" + bouncer.port();
    }

    /** A hosted pool of one connection behind the pooler, whose console is linked to the server itself. */
    private void open(String prepareThreshold) {
        WorkbenchOptions options = Workbenches.options();
        Login pooled = bouncer.login().withProperties(Map.of("prepareThreshold", prepareThreshold));
        workbench = keep(Workbench.open(
                Workspace.EMPTY
                        .withServer(options.secrets().adopt(Workbenches.server(pooled)))
                        .withServer(options.secrets().adopt(new ServerSpec("direct", CliRun.urlOf(direct), null)))
                        .withSource(Sources.adopt(
                                new SourceSpec("bouncer", console(), "direct", Map.of()), options.secrets()))
                        .withPools(List.of(Workbenches.pool("orders", 1))),
                options));
        assertThat(apply(workbench, Change.startAll(List.of("orders"))).isDone())
                .isTrue();
        Soon.until(() -> !workbench.registry().poolers().isEmpty()
                && workbench.registry().linkOf(bouncerPool()).isPresent());
    }

    @ParameterizedTest
    @CsvSource({
        "session,max_db_connections = 0,4",
        "session,max_db_connections = 3,2",
        "transaction,max_db_connections = 3,0"
    })
    void adviceStaysWithinWhatASessionPoolServes(String mode, String cap, int expected) throws SQLException {
        startBouncer(18, mode, "default_pool_size = 5", cap);
        open("0");
        query(stranger(), PID);
        Soon.until(() -> workbench.registry().poolers().getFirst().clients() >= 2);
        FleetSnapshot fleet =
                workbench.monitor().sampleNow(Duration.ofSeconds(10)).join();
        SizeLimit limit = SizeLimit.of(ORDERS, fleet);
        if (mode.equals("session")) {
            // The monitor connection of this workspace is a client too.
            assertThat(limit.size()).isEqualTo(expected - 1);
            assertThat(limit.subject())
                    .startsWith("PgBouncer's session pool for ")
                    .contains(bouncer.database());
        } else {
            assertThat(limit.size()).isGreaterThan(5);
        }
    }

    @Test
    void theConsolesClientsPlaceAPoolWhoseUrlSpellsAnotherAddress() throws Exception {
        startBouncer(18, "session", "max_client_conn = 40", "max_db_connections = 20");
        TestShop shop = keep(TestShop.plain(bouncer.login()));
        shop.ask("run select 1");
        var proxy = keep(new LoopbackProxy(bouncer.port()));
        String elsewhere = console().replace(":" + bouncer.port(), ":" + proxy.port());
        String server = CliRun.urlOf(direct);

        CliRun budget = CliRun.of("budget", shop.target(), "--server", server, "--pooler", elsewhere);
        assertThat(budget.out())
                .as("%s", budget)
                .contains("The pools may open 20 sessions", "max_client_conn 40; its pools may open 4")
                .doesNotContain("attach the", "may go through");

        WorkbenchOptions options = Workbenches.options();
        workbench = keep(Workbench.open(
                Workspace.EMPTY
                        .withServer(options.secrets().adopt(new ServerSpec("direct", server, null)))
                        .withSource(Sources.adopt(
                                new SourceSpec("bouncer", elsewhere, "direct", Map.of()), options.secrets()))
                        .withSource(new SourceSpec("shop", shop.target(), "direct", Map.of())),
                options));
        Soon.until(() -> workbench.monitor().latest().pools().stream()
                .anyMatch(pool -> workbench.registry().poolerOf(pool.id()).isPresent()));
        PoolInfo pool = workbench.monitor().latest().pools().stream()
                .map(PoolReading::info)
                .filter(info -> !info.isPooler())
                .findFirst()
                .orElseThrow();
        assertThat(new SlotGuard(workbench.registry())
                        .objections(List.of(new Step.Demand("direct", pool.url(), pool.user(), 30, false, pool.id()))))
                .anyMatch(sentence -> sentence.contains("30 clients to PgBouncer"));
    }

    private PoolId bouncerPool() {
        return new PoolId("bouncer", bouncer.database() + "/" + direct.user());
    }

    private Connection borrow() throws SQLException {
        return workbench.registry().hosting().dataSource("orders").getConnection();
    }

    private Connection stranger() throws SQLException {
        return keep(TestPostgres.connect(bouncer.login().withProperties(Map.of("prepareThreshold", "0"))));
    }

    private ConnectionView view() {
        return workbench.registry().inspect(ORDERS, false).views().getFirst();
    }

    private static long query(Connection connection, String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private CompletableFuture<Long> sleeping(Connection connection) {
        var result = CompletableFuture.supplyAsync(
                () -> query(connection, "select 1 from pg_sleep(600)"), Thread::startVirtualThread);
        Soon.until(() -> sleepers() == 1);
        return result;
    }

    private long sleepers() {
        return TestPostgres.queryLong(
                direct,
                "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'");
    }

    @ParameterizedTest
    @CsvSource({"18,transaction", "18,session", "24,transaction", "24,session"})
    @Tag("smoke")
    void showsCancelsAndEndsTheSession(int version, String mode) throws SQLException {
        startBouncer(version, mode);
        open("0");
        try (Connection connection = borrow()) {
            query(connection, PID);
            assertThat(view().connection().isBetweenTransactions()).isEqualTo(mode.equals("transaction"));
            CompletableFuture<Long> statement = sleeping(connection);
            assertThat(view().provenSession().orElseThrow().sql()).contains("pg_sleep");
            Outcome cancelled = apply(workbench, new Change.CancelQuery(List.of(view().ref())));
            assertThat(cancelled.isDone()).as(cancelled.result()).isTrue();
            assertThatThrownBy(statement::join).hasMessageContaining("canceling statement");
        }
        CompletableFuture<Long> statement = sleeping(borrow());
        Outcome closed = apply(workbench, new Change.ForceClose(List.of(view().ref())));
        assertThat(closed.isDone()).as(closed.result()).isTrue();
        assertThat(sleepers()).isZero();
        assertThatThrownBy(statement::join).hasCauseInstanceOf(IllegalStateException.class);

        query(borrow(), PID);
        Outcome leak = apply(workbench, new Change.ForceClose(List.of(view().ref())));
        assertThat(leak.isDone()).as(leak.result()).isTrue();
        assertThat(leak.result()).contains(mode.equals("session") ? "stays with the pooler" : "no server session");
    }

    @ParameterizedTest
    @ValueSource(ints = {18, 24})
    void aSessionThatChangesHandsAfterTheLastCheckIsLeftAlone(int version) throws SQLException {
        startBouncer(version, "transaction", "default_pool_size = 1");
        open("0");
        Connection other = stranger();
        other.setAutoCommit(false);
        Connection holder = borrow();
        holder.setAutoCommit(false);
        long pid = query(holder, PID);
        var borrows = new Borrows(workbench.registry(), List.of(view().ref()));
        ConnectionView found = borrows.found.getFirst();
        assertThat(found.provenSession().orElseThrow().key().id()).isEqualTo(pid);
        assertThat(borrows.closing.retire(found.ref())).isTrue();

        var first = new AtomicBoolean(true);
        ForceCloseStep.Closed closed = new PooledClose(borrows, () -> {
                    PoolerLinks links = workbench.registry().links("bouncer");
                    if (first.getAndSet(false)) {
                        commit(holder);
                        assertThat(query(other, PID)).isEqualTo(pid);
                    }
                    return links;
                })
                .close(found, borrows.link.read());

        assertThat(closed.released()).contains("stays with the pooler");
        assertThat(query(other, PID)).isEqualTo(pid);
    }

    private static void commit(Connection connection) {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aSessionThatChangesHandsDuringTheConfirmationIsLeftAlone() throws SQLException {
        startBouncer(18, "transaction", "default_pool_size = 1");
        open("0");
        Connection other = stranger();
        Connection holder = borrow();
        CompletableFuture<Long> own = sleeping(holder);
        ServerSession seen = view().provenSession().orElseThrow();
        Plan cancel = workbench.changes().plan(new Change.CancelQuery(List.of(view().ref())));
        Plan kill = workbench.changes().plan(new Change.KillSession("direct", seen.key()));
        Plan close = workbench.changes().plan(new Change.ForceClose(List.of(view().ref())));
        assertThat(workbench.registry().requireLink("direct").cancelStatement(seen))
                .isTrue();
        assertThatThrownBy(own::join).hasMessageContaining("canceling statement");
        other.setAutoCommit(false);
        assertThat(query(other, PID)).isEqualTo(seen.key().id());
        assertThat(workbench.registry().requireLink("direct").cancelStatement(seen))
                .isFalse();
        CompletableFuture<Long> theirs = sleeping(other);

        assertThat(workbench.changes().apply(cancel).join().status()).isEqualTo(JournalEntry.Status.SKIPPED);
        assertThat(workbench.changes().apply(kill).join().status()).isEqualTo(JournalEntry.Status.SKIPPED);
        assertThat(workbench.changes().apply(close).join().result()).contains("no server session");

        assertThat(sleepers()).isEqualTo(1);
        assertThat(theirs).isNotDone();
        assertThat(apply(workbench, new Change.KillSession("direct", seen.key()))
                        .isDone())
                .isTrue();
        assertThat(sleepers()).isZero();
    }

    @Test
    void anAttachedApplicationIsFollowedFromTheCommandLine() {
        startBouncer(18, "transaction", "application_name_add_host = 1");
        Login pooled = bouncer.login();
        TestShop shop = keep(TestShop.plain(
                new Login(pooled.url() + "?assumeMinServerVersion=12", pooled.user(), pooled.password())));
        shop.ask("run select pg_sleep(600)");
        Soon.until(() -> sleepers() == 1);
        String server = CliRun.urlOf(direct);

        assertThat(CliRun.of("connections", shop.target(), "--server", server).out())
                .containsPattern("likely \\d+ active");
        assertThat(CliRun.of("connections", shop.target(), "--server", server, "--pooler", console())
                        .out())
                .containsOnlyOnce("pg_sleep(?)")
                .doesNotContain("likely");
        assertThat(CliRun.of("connections", shop.target(), "--pooler", server).exit())
                .isEqualTo(2);
        assertThat(CliRun.of("diagnose", shop.target(), "--server", server, "--pooler", console())
                        .out())
                .contains("prepareThreshold=0")
                .doesNotContain("Dead connections");
        CliRun close = CliRun.of(
                "close",
                shop.target(),
                "--server",
                server,
                "--pooler",
                console(),
                "--held-over",
                "1ms",
                "--yes",
                "--json");
        assertThat(close.json().path("verified").asInt(0)).as("%s", close).isEqualTo(1);
        assertThat(sleepers()).isZero();
    }

    @Test
    void profileTellsLocksFromSqlThroughTheConsole() throws SQLException {
        startBouncer(18, "transaction");
        Connection blocker = stranger();
        blocker.setAutoCommit(false);
        String lock = "select 1 from pg_advisory_xact_lock(7)";
        query(blocker, lock);
        TestShop shop = keep(TestShop.plain(bouncer.login()));
        List.of(lock, lock, lock, "select pg_sleep(600)").forEach(sql -> shop.ask("run " + sql));
        Soon.until(() -> sleepers() == 1
                && TestPostgres.queryLong(
                                direct,
                                "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                        == 3);
        String server = CliRun.urlOf(direct);

        // On a slow machine the first seconds may be sampled before the console has answered.
        Soon.asserted(() -> {
            CliRun run = CliRun.of(
                    "profile", shop.target(), "--server", server, "--pooler", console(), "--duration", "3s", "--json");
            JsonNode shares = run.json().at("/pools/0/byActivity");
            assertThat(shares.path("lock").asDouble(0)).as("%s", run).isBetween(0.65, 0.8);
            assertThat(shares.path("sql").asDouble(0)).isBetween(0.2, 0.35);
        });
    }

    @ParameterizedTest
    @CsvSource({"18,transaction,5,true", "18,transaction,0,false", "18,session,5,false", "24,transaction,5,false"})
    void namedStatementsAreAFindingOnlyWhereTheyBreak(int version, String mode, String threshold, boolean breaks) {
        startBouncer(version, mode);
        open(threshold);
        FindingLog log = FindingLog.of(workbench);
        if (breaks) {
            assertThat(log.await("orders", FindingKind.POOLER).advice()).contains("max_prepared_statements");
        }
        log.awaitRounds(15);
        assertThat(log.kinds("orders").contains(FindingKind.POOLER)).isEqualTo(breaks);
        assertThat(log.kinds("orders")).doesNotContain(FindingKind.DEAD_CONNECTIONS);
    }

    @Test
    void aLockWaitBehindThePoolerIsFound() throws SQLException {
        startBouncer(18, "transaction");
        open("0");
        Connection blocker = stranger();
        blocker.setAutoCommit(false);
        String lock = "select 1 from pg_advisory_xact_lock(7)";
        query(blocker, lock);
        long pid = query(blocker, PID);
        Connection holder = borrow();
        CompletableFuture<Long> blocked =
                CompletableFuture.supplyAsync(() -> query(holder, lock), Thread::startVirtualThread);

        assertThat(FindingLog.text(FindingLog.of(workbench).await("orders", FindingKind.LOCK_WAIT)))
                .contains(String.valueOf(pid));
        assertThat(view().provenSession().orElseThrow().blockers()).containsExactly(pid);
        blocker.commit();
        assertThat(blocked.join()).isEqualTo(1);
    }

    @Test
    void idleClientsInSessionModeAreThePoolersFault() throws SQLException {
        startBouncer(18, "session", "default_pool_size = 3");
        open("0");
        Connection idle = stranger();
        query(idle, PID);
        CompletableFuture<Long> queued = CompletableFuture.supplyAsync(
                () -> TestPostgres.queryLong(bouncer.login(), "select 1"), Thread::startVirtualThread);
        FindingLog log = FindingLog.of(workbench);

        assertThat(log.await(bouncerPool().toString(), FindingKind.POOLER).summary())
                .contains("shares nothing", "are idle.");
        assertThat(log.kinds(bouncerPool().toString())).doesNotContain(FindingKind.TOO_SMALL);
        idle.close();
        assertThat(queued.join()).isEqualTo(1);
    }

    @Test
    void replicasShareWhatThePoolerMayStillOpen() throws SQLException {
        startBouncer(18, "session", "max_db_connections = 10");
        query(stranger(), PID);
        open("0");
        Soon.until(() ->
                workbench.registry().poolers().getFirst().upstreams().getFirst().open() == 3);
        var replica = new Step.Demand("direct", bouncer.login().url(), direct.user(), 5, false);

        assertThat(new PoolerSlots(workbench.registry().poolers().getFirst())
                        .behind(List.of(replica, replica, replica)))
                .extracting(Step.Demand::sessions)
                .containsExactly(5, 2, 0);
    }

    @Test
    void theSlotGuardCountsThePoolersClients() {
        startBouncer(
                24, "transaction", "max_client_conn = 60", "max_db_client_connections = 30", "default_pool_size = 2");
        open("0");
        assertThat(workbench.changes().plan(new Change.Resize(ORDERS, 8)).consequences())
                .isEmpty();
        assertThat(workbench.changes().plan(new Change.Resize(ORDERS, 20)).consequences())
                .singleElement()
                .asString()
                .contains("19 clients", "max_db_client_connections", "more than half");
        assertThat(workbench.changes().plan(new Change.Resize(ORDERS, 70)).consequences())
                .singleElement()
                .asString()
                .contains("max_client_conn", "leave none");
    }
}
