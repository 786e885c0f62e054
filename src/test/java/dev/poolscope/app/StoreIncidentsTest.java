package dev.poolscope.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.FindingLog;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.Watch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Incidents in three replicas of the JPA store, under the default thresholds. The last two are behind PgBouncer. */
@Tag("slow")
class StoreIncidentsTest {
    private static final int SIZE = 4;
    private static final Duration SUPPLIER_DELAY = Duration.ofMillis(20);
    private static final List<TestStore> stores = new ArrayList<>();
    private static TestPostgres postgres;
    private static TestPgBouncer bouncer;
    private static Login login;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Without named statements, which PgBouncer's transaction mode does not always carry. */
    static Login through(TestPgBouncer pooler) {
        Login plain = pooler.login();
        return new Login(plain.url() + "?prepareThreshold=0", plain.user(), plain.password());
    }

    @BeforeAll
    static void start() throws IOException {
        postgres = TestPostgres.startPrivate(100);
        login = postgres.newDatabase();
        bouncer = TestPgBouncer.start(login, "transaction");
        for (Login way : List.of(login, through(bouncer), through(bouncer))) {
            stores.add(TestStore.jpa(
                    way, Map.of("maximumPoolSize", SIZE, "connectionTimeout", way.equals(login) ? 2_000 : 30_000)));
        }
        stores.getFirst().supplierDelay(SUPPLIER_DELAY);
    }

    @AfterAll
    static void stop() throws IOException {
        for (TestStore store : stores) {
            store.close();
        }
        bouncer.close();
        postgres.close();
    }

    @AfterEach
    void calmDown() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        for (TestStore store : stores) {
            store.paymentDelay(Duration.ZERO);
            store.call("POST /clean-up");
        }
        Soon.until(() -> sessions("state <> 'idle'") == 0);
    }

    private static long sessions(String condition) {
        return TestPostgres.queryLong(
                postgres.admin(),
                "select count(*) from pg_stat_activity where usename = '" + login.user() + "' and " + condition);
    }

    private Watch watchAll(String... more) {
        var targets = new ArrayList<>(stores.stream().map(TestStore::target).toList());
        targets.addAll(List.of(more));
        targets.add("pgbouncer://" + login.user() + ":" + login.password().reveal() + "@127.0.0.1:" + bouncer.port());
        return keep(new Watch(postgres.admin(), targets.toArray(String[]::new)));
    }

    private Traffic flood(TestStore store, String request) {
        return keep(store.traffic(3 * SIZE, 5_000, number -> request.replace("#", "" + (1 + number % 1_000))));
    }

    @Test
    void diagnoseNamesTheRemoteCallOfAServiceThatIsAlreadyStuck() {
        for (TestStore store : stores.subList(0, 2)) {
            store.paymentDelay(Duration.ofSeconds(8));
            Traffic traffic = flood(store, "POST /checkout?product=#");
            Soon.until(() -> sessions("state = 'idle in transaction'") == SIZE);

            CliRun run = CliRun.of("diagnose", store.target(), "--server", CliRun.urlOf(postgres.admin()), "--json");

            assertThat(run.json().path("findings"))
                    .as(run.out())
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.path("kind").asString()).isEqualTo("held-outside-sql");
                        assertThat(finding.path("method").asString()).isEqualTo("PaymentGateway.charge");
                        assertThat(finding.path("summary").asString())
                                .matches(
                                        "\\d+% of connection time is (likely )?in PaymentGateway.charge, (mostly )?waiting on HTTP inside a transaction.");
                        assertThat(finding.path("advice").asString()).startsWith("A bigger pool would only hide it.");
                    });
            traffic.close();
            store.paymentDelay(Duration.ZERO);
            Soon.until(() -> sessions("state <> 'idle'") == 0);
        }
    }

    @Test
    void aSuddenLeakIsNoDeadlockThoughItsThreadsGoOnToWait() throws Exception {
        TestStore store = stores.getFirst();
        Watch watch = keep(new Watch(postgres.admin(), store.target()));
        watch.awaitRounds(2);
        store.traffic(1, 60, number -> "GET /product?id=1").await();

        for (int leak = 0; leak < SIZE; leak++) {
            store.call("POST /export");
        }
        // More callers than the server has threads so far, so every thread that leaked gets another request.
        keep(store.traffic(40, 5_000, number -> "GET /product?id=1"));

        watch.await(FindingKind.LEAK, "BackOfficeService.export");
        assertThat(watch.everRaised()).doesNotContain(FindingKind.POOL_DEADLOCK);
    }

    @Test
    void eachReplicaGetsItsOwnCauseAndThoseWithTheSameShareAFinding() {
        Watch watch = watchAll();
        stores.get(0).paymentDelay(Duration.ofMillis(800));
        stores.get(2).paymentDelay(Duration.ofMillis(2_500));
        flood(stores.get(0), "POST /deposit?product=#");
        flood(stores.get(1), "GET /suppliers?size=100");
        flood(stores.get(2), "POST /deposit?product=#");

        Soon.asserted(() -> assertThat(watch.findings())
                .satisfiesExactly(
                        held -> {
                            assertThat(held.summary())
                                    .contains("PaymentGateway.charge", "waiting on HTTP while it holds");
                            assertThat(held.parts())
                                    .extracting(Finding::id)
                                    .containsOnly("held-outside-sql:app0/store", "held-outside-sql:app2/store");
                            assertThat(FindingLog.text(held))
                                    .contains("Held at: com.example.store.PaymentGateway.charge(");
                        },
                        repeated -> {
                            assertThat(repeated.id()).isEqualTo("repeated-sql:app1/store");
                            assertThat(repeated.summary())
                                    .containsPattern(
                                            "CatalogService.listSuppliers, which runs one statement at least \\d{2,3} times");
                            assertThat(repeated.evidence())
                                    .anyMatch(fact -> String.valueOf(fact.sql()).contains("from supplier"));
                        }));
        assertThat(watch.everRaised()).doesNotContain(FindingKind.SLOW_SQL, FindingKind.LEAK);
    }

    @Test
    void oneLockIsOneFindingThatNamesItsBlockerAndIsQuietOnceKilled() throws Exception {
        TestStore blocker = keep(TestStore.jdbc(login, 25, Map.of("maximumPoolSize", 2)));
        stores.getFirst().supplierDelay(SUPPLIER_DELAY);
        keep(blocker.traffic(1, 1, _ -> "POST /stocktake?product=1&millis=100000"));
        Soon.until(() -> sessions("state = 'idle in transaction' and query like '%update%'") == 1);
        List<Traffic> waiters = stores.stream()
                .map(store -> flood(store, "POST /restock?product=1"))
                .toList();
        Watch loginOnly = keep(new Watch(postgres.admin()));
        Watch watch = watchAll(blocker.target());

        assertThat(loginOnly
                        .await(FindingKind.LOCK_WAIT, "12 sessions wait")
                        .evidence()
                        .getFirst()
                        .label())
                .isEqualTo("Blocker");
        assertThat(loginOnly.findings()).hasSize(1);
        Soon.asserted(() -> assertThat(watch.findings()).singleElement().satisfies(lock -> {
            assertThat(lock.kind()).isEqualTo(FindingKind.LOCK_WAIT);
            assertThat(lock.summary()).contains("CatalogService.stocktake");
            assertThat(lock.parts()).extracting(Finding::subject).contains("app0/store", "app1/store", "app2/store");
        }));
        waiters.forEach(Traffic::close);
        TestPostgres.execute(
                postgres.admin(),
                "select pg_terminate_backend(pid) from pg_stat_activity where state = 'idle in transaction'");

        // The blocker's thread sleeps on, with a connection that is now dead.
        Soon.asserted(() -> assertThat(watch.findings())
                .allMatch(finding -> finding.subject().equals("app3/store")
                        && finding.symptoms().stream()
                                .allMatch(symptom -> symptom.subject().equals("app3/store"))));
        assertThat(watch.everRaised()).doesNotContain(FindingKind.TOO_SMALL, FindingKind.SLOW_SQL);
    }

    @Test
    void aLeakAndAFloodOfTasksAreNamedBesideAHealthyReplica() throws Exception {
        Watch watch = watchAll();
        Soon.until(() -> watch.workbench().findings().latest().poolsChecked() >= stores.size());
        keep(stores.get(2).traffic(2, 5_000, _ -> "GET /report?millis=200"));
        keep(stores.get(1).traffic(2, 5_000, _ -> "GET /product?id=1"));
        stores.get(1).call("POST /reindex?tasks=1500&millis=100");
        stores.get(0).call("POST /export");

        assertThat(watch.await(FindingKind.TOO_MANY_CALLERS, "BackOfficeService.reindexOne")
                        .advice())
                .startsWith("Bound that work");
        watch.await(FindingKind.LEAK);
        assertThat(watch.findings()).noneMatch(finding -> finding.concerns("app2/store"::equals));
        assertThat(watch.everRaised()).doesNotContain(FindingKind.TOO_SMALL);
    }
}
