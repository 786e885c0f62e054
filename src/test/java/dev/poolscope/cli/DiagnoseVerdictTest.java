package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code diagnose} on real parts, where something that it needs cannot be seen. */
@Tag("slow")
class DiagnoseVerdictTest {
    private final TestPostgres postgres = TestPostgres.shared();
    private final Login login = postgres.newDatabase();
    private final String admin = CliRun.urlOf(postgres.admin(login));

    private static CliRun diagnose(String... arguments) {
        return CliRun.of(Stream.of(
                        List.of("diagnose"),
                        List.of(arguments),
                        List.of(
                                "--duration=2s",
                                "--threshold=confirmAfter=500ms",
                                "--threshold=lockWaitAfter=1s",
                                "--threshold=leakAfter=1s"))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    private static void assertCouldNotTell(CliRun run, String why) {
        assertThat(run.exit()).as(run.out() + run.err()).isEqualTo(4);
        assertThat(run.out().split("Not checked", 2)[0])
                .startsWith("Could not tell.")
                .contains(why);
    }

    private Connection lock(Login owner) throws SQLException {
        TestPostgres.execute(owner, "create table stock (items int)");
        Connection blocker = TestPostgres.connect(owner);
        blocker.setAutoCommit(false);
        blocker.createStatement().execute("lock table stock");
        return blocker;
    }

    private void block(TestShop shop, Login owner, int callers) {
        for (int caller = 0; caller < callers; caller++) {
            shop.ask("run select * from stock");
        }
        Soon.until(() -> callers
                == TestPostgres.queryLong(
                        owner,
                        "select count(*) from pg_stat_activity where usename = user and wait_event_type = 'Lock'"));
    }

    @Test
    void aHealthyPoolIsFineUnlessWhatWasGivenCannotBeRead(@TempDir Path folder) throws IOException {
        try (TestShop shop = TestShop.plain(login)) {
            for (CliRun run : List.of(diagnose(shop.target()), diagnose(shop.target(), "--server", admin))) {
                assertThat(run.exit()).as(run.out() + run.err()).isZero();
                assertThat(run.out()).startsWith("No finding.");
            }
            assertCouldNotTell(diagnose(shop.target(), "--server", CliRun.urlOf(login) + "x"), "password");
            Login stranger = postgres.newDatabase();
            assertCouldNotTell(diagnose(shop.target(), "--server", CliRun.urlOf(stranger)), "pg_monitor");
            Path broken = Files.writeString(folder.resolve("application.yml"), "spring: [");
            assertCouldNotTell(diagnose(shop.target(), "--config", broken.toString()), "application.yml");
        }
    }

    @Test
    void aLockBehindPgBouncerIsNeitherFineNorALeak() throws SQLException {
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction");
                TestShop shop = TestShop.plain(bouncer.login());
                Connection _ = lock(login)) {
            block(shop, login, 3);

            assertCouldNotTell(diagnose(shop.target(), "--server", admin), "proxy");
            assertCouldNotTell(diagnose(shop.target()), "3 of 4 connections");
        }
    }

    @Test
    void gapsStandApartFromAFindingAndOnlyOnce() throws SQLException {
        try (TestShop shop = TestShop.plain(login);
                Connection _ = lock(login)) {
            block(shop, login, 4);
            shop.ask("run select * from stock");
            String out = diagnose(shop.target(), "--server", CliRun.urlOf(postgres.newDatabase()))
                    .out();
            assertThat(out).containsPattern("\\d findings?\\.\\R\\RNot checked:");
            assertThat(out.split("Not checked:", 2)[1]).containsOnlyOnce("pg_monitor");
        }
    }

    @Test
    void aSourceWithNoPoolIsNotFine() {
        try (var page = TestHttpServer.serving(() -> "jvm_threads 1\n")) {
            CliRun run = diagnose(page.url("/"), "--json");

            assertThat(run.exit()).isEqualTo(4);
            assertThat(run.json().path("verdict").asString()).isEqualTo("could-not-tell");
            assertThat(run.json().path("gaps").path(0).path("reason").asString())
                    .contains("no pool");
        }
    }

    @Test
    void aUrlIsExaminedAsAServerAndAnotherServicesLockIsNotBlamedByCount() throws SQLException {
        try (TestPostgres own = TestPostgres.startPrivate(30)) {
            Login orders = own.newDatabase();
            Login billing = own.newDatabase();
            String server = CliRun.urlOf(own.admin());
            assertThat(diagnose(server).exit()).isZero();
            assertCouldNotTell(diagnose(CliRun.urlOf(orders)), "pg_monitor");

            try (TestShop small = TestShop.plain(orders, "-Dshop.mbeans=true");
                    TestShop locked = TestShop.plain(billing);
                    Connection _ = lock(billing)) {
                block(locked, billing, 4);
                small.ask("repeat 16 select pg_sleep(0.05)");

                CliRun alone = diagnose(server, "--json");
                assertThat(alone.exit()).isEqualTo(1);
                assertThat(alone.json().path("findings").path(0).path("summary").asString())
                        .startsWith("4 sessions wait for a lock held by session");
                CliRun counted = diagnose("jmx://" + small.target(), "--server", server, "--json");
                assertThat(counted.exit()).as(counted.out() + counted.err()).isIn(1, 4);
                assertThat(counted.json().path("findings").toString()).doesNotContain("lock-wait", "kill");
            }
        }
    }

    @Test
    void eachLoginHasItsOwnIdleLimit() {
        Login monitor = postgres.newDatabase();
        TestPostgres.execute(
                postgres.admin(),
                "grant pg_monitor to " + monitor.user(),
                "alter role " + monitor.user() + " set idle_session_timeout = '50s'");
        try (TestShop shop = TestShop.plain(login)) {
            CliRun ofTheMonitor = diagnose(shop.target(), "--server", CliRun.urlOf(monitor), "--json");
            assertThat(ofTheMonitor.json().path("findings"))
                    .as(ofTheMonitor.out())
                    .isEmpty();

            TestPostgres.execute(postgres.admin(), "alter role " + login.user() + " set idle_session_timeout = '90s'");
            assertThat(diagnose(shop.target(), "--server", admin).out())
                    .contains("drops connections that are idle for 90s");
        }
    }
}
