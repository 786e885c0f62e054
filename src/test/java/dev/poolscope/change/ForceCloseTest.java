package dev.poolscope.change;

import static dev.poolscope.testing.Workbenches.apply;
import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Callers;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForceCloseTest {
    private static final PoolId ID = PoolId.hosted("orders");

    private final Login login = TestPostgres.shared().newDatabase();

    private static PooledConnection held(Workbench workbench) {
        return workbench.registry().inspect(ID, true).connections().stream()
                .filter(PooledConnection::inUse)
                .findFirst()
                .orElseThrow();
    }

    /** Starts a statement on a borrowed connection, and returns once the server runs it. */
    private static CompletableFuture<Void> running(Workbench workbench, Connection connection, String sql) {
        var result = new CompletableFuture<Void>();
        Thread.ofPlatform().start(() -> {
            try {
                Callers.sql(sql).run(connection);
                result.complete(null);
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        Soon.until(() -> workbench.registry().inspect(ID, false).views().stream()
                .filter(ConnectionView::inUse)
                .findFirst()
                .flatMap(ConnectionView::provenSession)
                .filter(session -> sql.equals(session.sql()))
                .isPresent());
        return result;
    }

    @Test
    void aLeakShowsItsHolderAndItsSlotComesBack() throws Exception {
        TestPostgres.execute(login, "CREATE TABLE t (n int)");
        try (Workbench workbench = Workbenches.started(login, pool("orders", 1))) {
            Connection leaked =
                    workbench.registry().hosting().dataSource("orders").getConnection();
            leaked.setAutoCommit(false);
            Callers.sql("INSERT INTO t VALUES (1)").run(leaked);

            PooledConnection seen = held(workbench);
            assertThat(seen.holder().name()).isEqualTo(Thread.currentThread().getName());
            assertThat(seen.holder().stack()).anyMatch(frame -> frame.contains("ForceCloseTest.held"));
            assertThat(seen.borrowSite().getFirst()).contains("aLeakShowsItsHolder");
            Plan plan = workbench.changes().plan(new Change.ForceClose(List.of(seen.ref())));
            assertThat(plan.needsConfirmation()).isTrue();
            assertThat(plan.consequences())
                    .singleElement()
                    .asString()
                    .contains("its transaction, open for", "rolls back");

            assertThat(workbench.changes().apply(plan).join().isDone()).isTrue();
            try (Connection next =
                    workbench.registry().hosting().dataSource("orders").getConnection()) {
                assertThatThrownBy(leaked::commit).isInstanceOf(SQLException.class);
                leaked.close();
                assertThat(next.isValid(5)).isTrue();
                assertThat(workbench.registry().inspect(ID, false).connections())
                        .singleElement()
                        .matches(PooledConnection::inUse);
            }
            assertThat(TestPostgres.queryLong(login, "SELECT count(*) FROM t")).isZero();
            assertThat(Files.readAllLines(workbench.journal().file()).getLast())
                    .contains("Force-close connection", "\"status\":\"done\"");
        }
    }

    @Test
    void aBlockedInsertDoesNotCommit() throws Exception {
        TestPostgres.execute(login, "CREATE TABLE t (n int)");
        try (Workbench workbench = Workbenches.started(login, pool("orders", 1));
                Connection blocker = TestPostgres.connect(login)) {
            blocker.setAutoCommit(false);
            Callers.sql("LOCK TABLE t").run(blocker);
            var insert = running(
                    workbench,
                    workbench.registry().hosting().dataSource("orders").getConnection(),
                    "INSERT INTO t VALUES (1)");
            Soon.until(() -> !workbench.registry().inspect(ID, false).views().stream()
                    .filter(ConnectionView::inUse)
                    .findFirst()
                    .flatMap(ConnectionView::provenSession)
                    .orElseThrow()
                    .blockers()
                    .isEmpty());

            assertThat(apply(
                                    workbench,
                                    new Change.ForceClose(
                                            List.of(held(workbench).ref())))
                            .isDone())
                    .isTrue();
            blocker.commit();
            assertThatThrownBy(insert::join).hasCauseInstanceOf(SQLException.class);
            // This lock queues behind the INSERT's, were it still alive.
            Callers.sql("LOCK TABLE t").run(blocker);
            blocker.commit();
            assertThat(TestPostgres.queryLong(login, "SELECT count(*) FROM t")).isZero();
        }
    }

    @Test
    void theNextBorrowerOfTheSameConnectionIsLeftAlone() throws Exception {
        try (Workbench workbench = Workbenches.started(login, pool("orders", 1))) {
            Connection first =
                    workbench.registry().hosting().dataSource("orders").getConnection();
            BorrowRef over = held(workbench).ref();
            Plan plan = workbench.changes().plan(new Change.ForceClose(List.of(over)));
            first.close();
            try (Connection second =
                    workbench.registry().hosting().dataSource("orders").getConnection()) {
                assertThat(held(workbench).ref().connection()).isEqualTo(over.connection());
                assertThat(workbench.changes().apply(plan).join().status()).isEqualTo(JournalEntry.Status.SKIPPED);
                assertThat(second.isValid(5)).isTrue();
                assertThat(held(workbench).retiring()).isFalse();
            }
        }
    }

    @Test
    void cancelStopsTheQueryAndKeepsTheSession() throws Exception {
        try (Workbench workbench = Workbenches.started(login, pool("orders", 1));
                Connection connection =
                        workbench.registry().hosting().dataSource("orders").getConnection()) {
            var query = running(workbench, connection, "SELECT pg_sleep(60)");
            assertThat(apply(
                                    workbench,
                                    new Change.CancelQuery(
                                            List.of(held(workbench).ref())))
                            .isDone())
                    .isTrue();
            assertThatThrownBy(query::join).hasMessageContaining("canceling statement");
            assertThat(connection.isValid(5)).isTrue();
        }
    }

    @Test
    void aRetiredConnectionWorksUntilItIsReturned() throws Exception {
        try (Workbench workbench = Workbenches.started(login, pool("orders", 2))) {
            Connection connection =
                    workbench.registry().hosting().dataSource("orders").getConnection();
            List<BorrowRef> both = workbench.registry().inspect(ID, false).connections().stream()
                    .map(PooledConnection::ref)
                    .toList();
            assertThat(apply(workbench, new Change.Retire(both)).parts())
                    .extracting(Outcome::result)
                    .containsExactlyInAnyOrder("Closed.", "Marked: it closes when it is returned.");
            assertThat(connection.isValid(5)).isTrue();
            connection.close();
            Soon.asserted(() -> assertThat(
                            workbench.registry().inspect(ID, false).connections())
                    .extracting(found -> found.ref().connection())
                    .hasSize(2)
                    .doesNotContain(both.get(0).connection(), both.get(1).connection()));
        }
    }

    @Test
    void throughPgBouncerOnlyTheSlotIsFreed() throws Exception {
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "session");
                Workbench workbench = Workbenches.started(bouncer.login(), pool("orders", 1));
                Connection _ =
                        workbench.registry().hosting().dataSource("orders").getConnection()) {
            BorrowRef leak = held(workbench).ref();
            Outcome outcome = apply(workbench, new Change.ForceClose(List.of(leak)));
            assertThat(outcome.status()).isEqualTo(JournalEntry.Status.UNVERIFIED);
            assertThat(outcome.result()).contains("unverified");
            assertThat(workbench.registry().inspect(ID, false).connections()).noneMatch(PooledConnection::inUse);
        }
    }

    @Test
    void removingAPoolForceClosesWhatDoesNotComeBack(@TempDir Path folder) throws Exception {
        try (Workbench workbench = Workbenches.started(login, pool("orders", 2));
                var changes = new ChangeService(
                        workbench.workspace(),
                        workbench.registry(),
                        new Journal(folder.resolve("journal")),
                        Duration.ofMillis(200),
                        _ -> List.of())) {
            var query = running(
                    workbench,
                    workbench.registry().hosting().dataSource("orders").getConnection(),
                    "SELECT pg_sleep(60)");
            Outcome outcome =
                    changes.apply(changes.plan(new Change.Remove("orders"))).join();
            assertThat(outcome.isDone()).isTrue();
            assertThat(outcome.result()).startsWith("Had to force-close 1 connection.");
            assertThatThrownBy(query::join).hasCauseInstanceOf(SQLException.class);
            assertThat(workbench.workspace().current().pools()).isEmpty();
        }
    }

    @Test
    void theConfirmationNamesTheGrantThatEndingTheSessionNeeds() throws Exception {
        Login monitor = TestPostgres.shared().newDatabase();
        WorkbenchOptions options = Workbenches.options();
        var server = new ServerSpec(
                Workbenches.SERVER,
                login.url(),
                login.user(),
                login.password().reveal(),
                monitor.user(),
                monitor.password().reveal(),
                Map.of(),
                null);
        Workspace workspace =
                Workspace.EMPTY.withServer(options.secrets().adopt(server)).withPools(List.of(pool("orders", 1)));
        try (Workbench workbench = Workbench.open(workspace, options)) {
            apply(workbench, new Change.Start("orders"));
            try (Connection _ =
                    workbench.registry().hosting().dataSource("orders").getConnection()) {
                var close = new Change.ForceClose(List.of(held(workbench).ref()));
                for (String role : List.of("pg_monitor", "pg_signal_backend")) {
                    assertThat(workbench.changes().plan(close).consequences().getFirst())
                            .contains("only its slot is freed", "GRANT " + role);
                    TestPostgres.execute(TestPostgres.shared().admin(), "GRANT " + role + " TO " + monitor.user());
                }
                assertThat(workbench.changes().plan(close).consequences().getFirst())
                        .contains("ends; it has no open transaction");
            }
        }
    }

    @Test
    void ofSeveralConnectionsThoseWithWorkAtStakeComeFirst() throws Exception {
        try (Workbench workbench = Workbenches.started(login, pool("orders", 3));
                Connection _ =
                        workbench.registry().hosting().dataSource("orders").getConnection();
                Connection working =
                        workbench.registry().hosting().dataSource("orders").getConnection()) {
            working.setAutoCommit(false);
            Callers.sql("SELECT 1").run(working);
            List<BorrowRef> all = workbench.registry().inspect(ID, false).connections().stream()
                    .map(PooledConnection::ref)
                    .toList();

            List<String> sentences =
                    workbench.changes().plan(new Change.ForceClose(all)).consequences();
            assertThat(sentences).hasSize(4).startsWith("Uncommitted work may be lost on 1 of the 3.");
            assertThat(sentences.get(1)).contains("its transaction, open for");
        }
    }
}
