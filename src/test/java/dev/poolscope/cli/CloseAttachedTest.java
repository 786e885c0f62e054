package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A session is killed only once it is shown to be that connection's. */
class CloseAttachedTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @Test
    void aRunningInsertIsStoppedAndNeverCommits() {
        TestPostgres.execute(login, "create table sales (id int)");
        try (TestShop shop = TestShop.plain(login)) {
            shop.ask("run insert into sales select 1 from pg_sleep(600)");
            Soon.until(() -> sessions("wait_event = 'PgSleep'") == 1);
            assertThat(CliRun.of("connections", shop.target()).err()).contains("add --server");
            assertThat(CliRun.of("connections", shop.target(), "--server", CliRun.urlOf(login))
                            .out())
                    .contains(" active for ");
            assertThat(closeAll(shop).get("verified").asInt()).isEqualTo(1);
            assertThat(sessions("wait_event = 'PgSleep'")).isZero();
            assertThat(shop.count("release")).as("its caller gets an error").isEqualTo(1);
            assertThat(TestPostgres.queryLong(login, "select count(*) from sales"))
                    .isZero();
        }
    }

    @Test
    void throughPgBouncerTheSlotIsFreedAndNoSessionIsKilled() {
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction");
                TestShop shop = TestShop.plain(bouncer.login())) {
            shop.ask("leak");
            long session = TestPostgres.queryLong(
                    login,
                    "select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"
                            + " order by backend_start limit 1");
            JsonNode result = closeAll(shop);
            assertThat(result.get("closed").asInt()).isEqualTo(1);
            assertThat(result.get("verified").asInt()).isZero();
            assertThat(result.at("/connections/0/result").asString()).contains("unverified");
            assertThat(sessions("pid = " + session)).isEqualTo(1);
        }
    }

    @Test
    void withYesItStillSaysWhichPoolItActsOn() {
        try (TestShop shop = TestShop.plain(login)) {
            shop.ask("leak");
            CliRun run = CliRun.of("close", shop.target(), "--held-over", "100ms", "--yes");
            assertThat(run.err()).containsPattern("Force-close connection \\d+ of " + shop.target() + "/shop:");
        }
    }

    private JsonNode closeAll(TestShop shop) {
        return CliRun.of(
                        "close",
                        shop.target(),
                        "--server",
                        CliRun.urlOf(login),
                        "--held-over",
                        "100ms",
                        "--yes",
                        "--json")
                .json();
    }

    private long sessions(String condition) {
        return TestPostgres.queryLong(
                login, "select count(*) from pg_stat_activity where datname = current_database() and " + condition);
    }
}
