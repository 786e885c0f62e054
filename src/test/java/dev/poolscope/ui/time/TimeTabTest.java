package dev.poolscope.ui.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javafx.scene.control.TableView;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Late attaches to a Spring Boot service, in the window and on the command line. */
@Tag("slow")
class TimeTabTest extends WindowTest {
    private static final String BLAME = "PaymentGateway.charge, waiting on HTTP inside a transaction.";

    private static long count(Login login, String condition) {
        return TestPostgres.queryLong(
                login, "select count(*) from pg_stat_activity where datname = current_database() and " + condition);
    }

    /** Of six connections, four wait on the gateway, one runs a report, and one waits for a stranger's lock. */
    @Test
    void sharesMatchTheConnectionsThatEachCauseHolds() throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        try (TestStore store = TestStore.jpa(login, Map.of("maximumPoolSize", 6));
                var stranger = TestPostgres.connect(login)) {
            stranger.setAutoCommit(false);
            stranger.createStatement().execute("select 1 from product where id = 1000 for update");
            store.paymentDelay(Duration.ofMinutes(2));
            try (Traffic _ = store.traffic(4, 4, n -> "POST /checkout?product=" + (1 + n));
                    Traffic _ = store.traffic(1, 1, _ -> "POST /restock?product=1000");
                    Traffic _ = store.traffic(1, 100, _ -> "GET /report?millis=2000")) {
                try {
                    Soon.until(() -> count(login, "state = 'idle in transaction'") == 5
                            && count(login, "wait_event_type = 'Lock'") == 1);
                    checkCommand(store, login);
                    checkWindow(store, login);
                } finally {
                    stranger.rollback();
                    store.paymentDelay(Duration.ZERO);
                }
            }
        }
    }

    private void checkCommand(TestStore store, Login login) throws Exception {
        Path csv = folder.resolve("time.csv");
        CliRun run = CliRun.of(
                "profile",
                store.target(),
                "--server",
                CliRun.urlOf(login),
                "--duration",
                "5s",
                "--json",
                "--yes",
                "--csv",
                csv.toString());
        assertThat(run.exit()).as(run.err()).isZero();
        JsonNode pool = run.json().get("pools").get(0);
        assertThat(pool.get("summary").asString()).endsWith(BLAME);
        assertThat(pool.at("/byActivity/idleInTransaction").asDouble()).isCloseTo(4 / 6.0, within(0.15));
        assertThat(pool.at("/byActivity/lock").asDouble()).isCloseTo(1 / 6.0, within(0.12));
        assertThat(pool.at("/byActivity/sql").asDouble()).isCloseTo(1 / 6.0, within(0.12));
        assertThat(pool.at("/byCode/0/frame").asString()).endsWith("PaymentGateway.charge");
        assertThat(pool.get("bySql").toString()).contains("pg_sleep");
        assertThat(Files.readString(csv)).contains("idleInTransaction,http,com.example.store");
        assertThat(CliRun.of("connections", store.target(), "--json").json().findValuesAsString("frame"))
                .filteredOn(frame -> frame.startsWith("com.example.store.PaymentGateway.charge(PaymentGateway.java:"))
                .hasSize(4);
    }

    private void awaitTicks() {
        long later = workbench().monitor().latest().time()
                + 2 * workbench().monitor().interval().toMillis();
        Soon.until(() -> workbench().monitor().latest().time() >= later);
    }

    private void checkWindow(TestStore store, Login login) {
        open(options -> new Target(store.target(), CliRun.urlOf(login)).open(options));
        see(BLAME);
        onFx(() -> {
            stage.setWidth(1440);
            stage.setHeight(900);
        });
        click("#time-summary");
        see("pg_sleep");
        screenshot("time");
        click("CatalogService.restock");
        see("Narrowed to");
        var statements = (TableView<?>) find("#time-statements");
        until(() -> !statements.getItems().isEmpty()
                && !statements.getItems().toString().contains("pg_sleep"));
        click("Show all");
        click("Call tree");
        see("OrderService.checkout");
        screenshot("time-tree");

        click("Connections");
        click("PaymentGateway.charge");
        see("frames to");
        screenshot("time-connections");
        click("Live");
        var table = (TableView<?>) find("#connection-table");
        List<?> frozen = fromFx(() -> List.copyOf(table.getItems()));
        awaitTicks();
        assertThat(fromFx(() -> frozen.equals(table.getItems()))).isTrue();
        click("Frozen");
        until(() -> !frozen.equals(table.getItems()));
        click("Enlarge");
        store.paymentDelay(Duration.ZERO);
        see("how it was last seen");
        see("PaymentGateway.java");
        screenshot("time-stack");
    }

    @Test
    void plainJmxSaysWhyItHasNoTimeAndTheAgentNamesALeakOfALivingThread() {
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase(), "-Dshop.mbeans=true")) {
            open(options -> new Target("jmx://" + shop.target(), null).open(options));
            click("Time");
            see("Connection time is not sampled here");

            try (Workbench agent = new Target(shop.target(), null).open(Workbenches.options())) {
                List<PoolId> pools = List.of(agent.connect().pools().getFirst().id());
                agent.profiles().start();
                shop.ask("leak");

                Soon.asserted(() -> assertThat(agent.profiles()
                                .recent(pools, Duration.ofSeconds(1))
                                .sentence())
                        .contains("in Shop.leak, never returned"));
            }
        }
    }

    @Test
    void theSentenceNeedsNoLoginBehindPgBouncerWhileCallersTimeOut() throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction");
                TestStore store =
                        TestStore.jdbc(bouncer.login(), 25, Map.of("maximumPoolSize", 2, "connectionTimeout", 1000))) {
            store.paymentDelay(Duration.ofMinutes(2));
            try (Traffic traffic = store.traffic(4, 1_000, n -> "POST /checkout?product=" + (1 + n))) {
                try {
                    Soon.until(() -> traffic.failed() > 0 && count(login, "state = 'idle in transaction'") == 2);
                    CliRun run = CliRun.of("profile", store.target(), "--duration", "3s", "--yes");
                    assertThat(run.out())
                            .as(run.err())
                            .contains(List.of("100% of connection time is", BLAME.replaceFirst("\\.$", "")));
                } finally {
                    store.paymentDelay(Duration.ZERO);
                }
            }
        }
    }
}
