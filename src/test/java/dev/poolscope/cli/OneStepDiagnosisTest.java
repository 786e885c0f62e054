package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.alerts.Notice;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.Remedy;
import dev.poolscope.server.Login;
import dev.poolscope.source.Sources;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Two replicas behind PgBouncer queue for a row that one of them locked before the attach. */
@Tag("slow")
class OneStepDiagnosisTest {
    private static final int SIZE = 4;

    private final TestPostgres postgres = TestPostgres.shared();
    private final Login login = postgres.newDatabase();
    private final Login admin = postgres.admin(login);
    private final String mark = "replica-" + UUID.randomUUID();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private TestPgBouncer bouncer;
    private TestStore blocker;

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private TestStore replica() throws IOException {
        Login pooled = bouncer.login();
        return keep(TestStore.jdbc(
                new Login(pooled.url() + "?prepareThreshold=0", pooled.user(), pooled.password()),
                25,
                Map.of("maximumPoolSize", SIZE, "connectionTimeout", 2_000),
                "-Dstore.mark=" + mark));
    }

    @BeforeEach
    void lockAndQueue() throws IOException {
        bouncer = keep(TestPgBouncer.start(login, "transaction"));
        blocker = replica();
        List<TestStore> stores = List.of(blocker, replica());
        keep(blocker.traffic(1, 1, _ -> "POST /stocktake?product=1&millis=900000"));
        Soon.until(() -> sessions("state = 'idle in transaction' and query like '%update%'") == 1);
        stores.forEach(store -> keep(store.traffic(2 * SIZE, 100_000, _ -> "POST /restock?product=1")));
        Soon.until(() -> sessions("wait_event_type = 'Lock'") == 2 * SIZE - 1);
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private long sessions(String condition) {
        return TestPostgres.queryLong(
                admin, "select count(*) from pg_stat_activity where usename = '" + login.user() + "' and " + condition);
    }

    private String console() {
        return "pgbouncer://" + login.user() + ":" + login.password().reveal() + "@127.0.0.1:" + bouncer.port();
    }

    private static JsonNode onlyFinding(CliRun run) {
        assertThat(run.json().path("findings")).as(run.out()).hasSize(1);
        return run.json().path("findings").path(0);
    }

    @Test
    void diagnoseGivesTheReplicaTheMethodTheSqlAndACommandThatEndsIt() {
        JsonNode alone = onlyFinding(CliRun.of("diagnose", "jvm:" + mark, "--threshold=leakAfter=3s", "--json"));

        assertThat(alone.path("kind").asString()).isEqualTo("idle-in-transaction");
        assertThat(alone.path("instance").asString()).isEqualTo(blocker.target());
        assertThat(alone.path("summary").asString())
                .contains("for at least", "sleeping inside a transaction", "CatalogService.stocktake");
        assertThat(alone.path("evidence").toString()).contains("update product set stock = stock + ?");

        String server = CliRun.urlOf(admin);
        CliRun run = CliRun.of("diagnose", "jvm:" + mark, "--server", server, "--pooler", console());

        assertThat(run.out())
                .containsPattern("in replica " + blocker.target() + ", (likely )?in CatalogService.stocktake")
                .contains("for no key update", "1 finding.")
                .doesNotContain(login.password().reveal(), admin.password().reveal());
        String command = run.out()
                .lines()
                .filter(line -> line.contains("poolscope close"))
                .findFirst()
                .orElseThrow();
        var arguments = new ArrayList<String>();
        Stream.of(command.strip().split(" ", -1))
                .skip(1)
                .map(word -> word.replace("'", ""))
                .forEach(word -> arguments.add(
                        word.startsWith("jdbc:")
                                ? server
                                : word.replace("****", login.password().reveal())));
        arguments.add("--yes");
        CliRun closed = CliRun.of(arguments.toArray(String[]::new));

        assertThat(closed.out()).as(closed.err()).contains("1 closed, 1 verified");
        assertThat(sessions("state = 'idle in transaction' and query like '%no key update'"))
                .isZero();
    }

    @Test
    void withOnlyTheConsoleLinkedToTheServerItIsOneAlertWhoseButtonFreesTheSlot() {
        WorkbenchOptions options = Workbenches.options().every(Duration.ofMillis(500));
        Workbench workbench = keep(Workbench.open(
                Workspace.EMPTY
                        .withServer(options.secrets().adopt(Workbenches.server(admin)))
                        .withSource(new SourceSpec("shop", "jvm:" + mark, null, Map.of()))
                        .withSource(Sources.adopt(
                                new SourceSpec("bouncer", console(), Workbenches.SERVER, Map.of()), options.secrets())),
                options));
        workbench.findings().start();

        var lock = new ArrayList<Finding>();
        Soon.asserted(() -> assertThat(workbench.findings().latest().findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.id()).isEqualTo("lock-wait:shop/store");
                    assertThat(finding.summary()).contains("in replica " + blocker.target());
                    assertThat(finding.symptoms())
                            .extracting(Finding::kind)
                            .contains(FindingKind.LOCK_WAIT, FindingKind.IDLE_IN_TRANSACTION);
                    assertThat(finding.remedy()).isInstanceOf(Remedy.CloseConnections.class);
                    lock.add(finding);
                }));
        var notices = new CopyOnWriteArrayList<Notice>();
        keep(workbench.alerts().follow(Finding.Severity.WARNING, _ -> true, notices::addAll)::run);
        Soon.until(() -> !notices.isEmpty());

        assertThat(notices)
                .singleElement()
                .extracting(Notice::text)
                .asString()
                .contains(blocker.target(), "CatalogService.stocktake", "for no key update");

        // Somebody else is quicker, which leaves a dead connection in its slot.
        TestPostgres.execute(
                admin,
                "select pg_terminate_backend(pid) from pg_stat_activity where state = 'idle in transaction' and usename = '"
                        + login.user() + "'");
        Change close = workbench.findings().changeFor(lock.getFirst().remedy()).orElseThrow();
        Soon.asserted(
                () -> assertThat(workbench.changes().plan(close).consequences().toString())
                        .contains("dropped it already")
                        .doesNotContain("attach", "may still commit"));
        Outcome outcome = Workbenches.apply(workbench, close);

        assertThat(outcome.isDone()).as(outcome.result()).isTrue();
    }

    @Test
    void closeTakesTheAgeOfABorrowFromItsTransaction() {
        Soon.until(() -> sessions("xact_start < now() - interval '8s'") == 2 * SIZE);

        CliRun run = CliRun.of(
                "close",
                blocker.target(),
                "--server",
                CliRun.urlOf(admin),
                "--pooler",
                console(),
                "--held-over=8s",
                "--yes");

        assertThat(run.err()).doesNotContain("watching them");
        assertThat(run.out()).as(run.err()).contains("closed").doesNotContain("0 closed");
        assertThat(sessions("state = 'idle in transaction' and query like '%no key update'"))
                .isZero();
    }
}
