package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Target;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.ui.screen.ScreenId;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CaptureStoryTest extends WindowTest {
    @Test
    @Tag("smoke")
    void anApplicationIsCapturedAndItsScriptsBecomeTheWorkload() throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        try (TestStore store = TestStore.jdbc(login, 17, Map.of());
                Traffic traffic = store.traffic(
                        1, 100_000, n -> (n % 2 == 0 ? "POST /checkout?product=1" : "GET /product?id=1"))) {
            store.paymentDelay(Duration.ofMillis(50));
            var context = open(options -> new Target(store.target(), null).open(options));
            click("Capture the workload…");
            see("personal data");
            fill("For", "2s");
            fill("New folder", folder.resolve("store").toString());
            screenshot("capture");
            click("#confirm");
            see("01-insert-orders.sql");
            screenshot("captured");
            click("Use for sizing");
            untilNoSheet();
            until(() -> context.screen().get() == ScreenId.SIZING);

            click("Connect a test database…");
            fill("URL", CliRun.urlOf(login));
            click("#confirm");
            untilNoSheet();
            see("load on test");
            click("Allow writes");
            fill("Largest size", "3");
            fill("Time", "5s");
            screenshot("search-on-a-test-database");
            long ordered = TestPostgres.queryLong(login, "select count(*) from orders");
            traffic.close();
            click("Find size");
            see("It took");
            assertThat(TestPostgres.queryLong(login, "select count(*) from orders"))
                    .isGreaterThan(ordered + 10);

            click("Answer");
            assertThat(visibleText()).contains("/" + TestStore.POOL).doesNotContain("No connection of load");
        }
    }

    @Test
    void aDatabaseAloneGivesADraftThatRunsOnceItHasValues() throws Exception {
        try (TestPostgres server = TestPostgres.startPrivate(20)) {
            Login login = server.newDatabase();
            String url = CliRun.urlOf(login);
            String draft = folder.resolve("draft").toString();
            assertThat(CliRun.of("capture", url, "-o", draft).err()).contains("CREATE EXTENSION");
            TestPostgres.execute(server.admin(), "alter system set shared_preload_libraries = pg_stat_statements");
            server.stop();
            server.start();
            TestPostgres.execute(server.admin(login), "create extension pg_stat_statements", "select 1 + 1");
            TestPostgres.execute(
                    login,
                    "create table item (id int primary key, seen date)",
                    "insert into item (id) values (1)",
                    "select * from item where id = 1 and seen > now() - interval '1 day'",
                    "select * from item where id = 2 and seen > now() - interval '2 days'");

            CliRun unfilled = CliRun.of("capture", url, "-o", draft);
            assertThat(unfilled.out())
                    .as(unfilled.err())
                    .contains("no transaction boundaries", "item_id", "pg_read_all_stats");
            assertThat(CliRun.of("load", url, "-f", draft, "--allow-writes").err())
                    .contains("has no value yet");

            open(options -> new Target(url, null).open(options));
            run("Capture the workload…");
            see("pg_stat_statements");
            fill("New folder", draft + "2");
            click("#confirm");
            fill("item_id", "1..100");
            fill("item_value", "3 days");
            screenshot("draft");
            click("#confirm");
            click("Use for sizing");
            untilNoSheet();
            see("My scripts");
            screenshot("draft-sizing");
            CliRun replay = CliRun.of(
                    "load",
                    url,
                    "-f",
                    draft + "2",
                    "--allow-writes",
                    "--size",
                    "2",
                    "--duration",
                    "1s",
                    "--warmup",
                    "0s",
                    "--yes");
            assertThat(replay.exit()).as(replay.out() + replay.err()).isZero();
            assertThat(TestPostgres.queryLong(login, "select count(*) from item"))
                    .isGreaterThan(1);
        }
    }
}
