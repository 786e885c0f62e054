package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.LoopbackProxy;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestPrometheus;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The budget of real applications on two real servers, of 20 and 97 slots. */
@Tag("slow")
class BudgetEvidenceTest {
    private static final String JMX = "-Dcom.sun.management.jmxremote.";

    private static TestPostgres small;
    private static TestPostgres large;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        small = TestPostgres.startPrivate(23);
        large = TestPostgres.startPrivate(100);
    }

    @AfterAll
    static void stop() {
        small.close();
        large.close();
    }

    @Test
    void aRolesLimitHoldsWhateverTheSource() throws IOException {
        Login login = large.newDatabase();
        TestPostgres.execute(large.admin(), "alter role " + login.user() + " connection limit 12");
        int port = Programs.freePort();
        // The URL's user wins over the configured one.
        var inUrl = new Login(login.url() + "?user=" + login.user(), "", login.password());
        try (var shop = TestShop.plain(inUrl, jmxAt(port, 40))) {
            shop.ask("micrometer");
            awaitSessions(large, login, 12);
            for (String target : List.of(
                    "jmx://127.0.0.1:" + port, "http://127.0.0.1:" + shop.ask("page") + "/metrics", shop.target())) {
                CliRun run = budget(target, large);
                assertThat(run.out()).as(target).contains("user " + login.user() + " admits 12: 28 too many");
                assertThat(run.exit()).isEqualTo(1);
            }
        }
        String file = write("""
                servers:
                  - {name: main, url: '%s?user=%s'}
                pools:
                  - {name: orders, server: main, maximumPoolSize: 40}
                """.formatted(login.url(), login.user()));
        awaitSessions(large, login, 0);
        // The monitor logs in as that role too.
        assertThat(CliRun.of(passwordOf(login), "budget", file).out()).contains("admits 12: 29 too many");
    }

    @Test
    void pgBouncerIsHeldToItsDatabasesLimit() {
        Login login = large.newDatabase();
        TestPostgres.execute(large.admin(), "alter database " + login.user() + " connection limit 12");
        try (var bouncer = TestPgBouncer.start(login, "transaction", "default_pool_size = 40")) {
            CliRun run = CliRun.of(
                    passwordOf(login),
                    "budget",
                    "pgbouncer://" + login.user() + "@127.0.0.1:" + bouncer.port(),
                    "--server",
                    CliRun.urlOf(large.admin()));
            assertThat(run.out()).contains("database " + login.user() + " admits 12: 28 too many");
            assertThat(run.exit()).isEqualTo(1);
        }
    }

    @Test
    void aServerThatHasNoneOfThePoolsSessionsNeverFits() {
        Login login = small.newDatabase();
        try (var shop = TestShop.plain(login, "-Dshop.size=8")) {
            shop.ask("micrometer");
            awaitSessions(small, login, 8);
            for (String target : List.of(shop.target(), "http://127.0.0.1:" + shop.ask("page") + "/metrics")) {
                CliRun wrong = budget(target, large);
                assertThat(wrong.out())
                        .contains("has none of this pool's sessions")
                        .doesNotContain("fits");
                assertThat(wrong.exit()).isEqualTo(4);
                assertThat(budget(target, small).exit()).isZero();
            }
        }
    }

    @Test
    void growingAPoolWhoseServerIsInDoubtSaysThatItsSlotsAreUnchecked() throws Exception {
        Login login = small.newDatabase();
        int port = Programs.freePort();
        try (var _ = TestShop.plain(login, jmxAt(port, 4));
                var _ = TestPostgres.connect(large.admin())) {
            awaitSessions(small, login, 4);
            CliRun run = CliRun.of(
                    "resize", "jmx://127.0.0.1:" + port, "--max", "5", "--server", CliRun.urlOf(large.admin()));

            assertThat(run.err()).contains("unchecked", "its server is in doubt", "needs --yes");
        }
    }

    @Test
    void aFitLeavesTheReaderOnAnotherServerAloneAndKnowsAServerUnderAnotherAddress() throws IOException {
        Login writer = small.newDatabase();
        TestPostgres.execute(
                large.admin(),
                "create role " + writer.user() + " login password '"
                        + Objects.requireNonNull(writer.password()).reveal() + "'",
                "create database " + writer.user());
        TestPostgres.execute(small.admin(), "alter role " + writer.user() + " connection limit 10");
        try (var shop = TestShop.plain(writer, "-Dshop.size=16");
                var alias = new LoopbackProxy(small.port())) {
            shop.ask("reader " + writer.url().replace(":" + small.port(), ":" + large.port()));
            awaitSessions(small, writer, 10);
            awaitSessions(large, writer, 30);
            String server = CliRun.urlOf(small.admin()).replace(":" + small.port(), ":" + alias.port());

            CliRun run = CliRun.of(
                    "budget", shop.target(), "--server", server, "--duration", "0s", "--apply", "--yes", "--json");

            JsonNode primary = run.json().path("servers").path(0);
            assertThat(primary.path("pools")).as(run.out()).hasSize(1);
            assertThat(primary.path("pools").path(0).path("proposed").asInt()).isEqualTo(9);
            assertThat(run.exit()).as(run.err()).isEqualTo(4);
            JsonNode after = CliRun.of("budget", shop.target(), "--server", server, "--json")
                    .json()
                    .path("servers");
            assertThat(after.valueStream().map(each -> each.path("ceiling").asInt() + " " + each.path("fits")))
                    .containsExactly("9 true", "30 null");
        }
    }

    @Test
    void aTypedLimitIsAWhatIfBesideTheRealOne() throws IOException {
        String file = write("""
                servers:
                  - {name: main, url: '%s', user: %s}
                pools:
                  - {name: orders, server: main, maximumPoolSize: 200}
                """.formatted(large.admin().url(), large.admin().user()));

        assertThat(CliRun.of(passwordOf(large.admin()), "budget", file, "--limit", "497")
                        .out())
                .contains("what if: fits", "would admit 497 (its real limit is 97)");
        JsonNode json = CliRun.of(passwordOf(large.admin()), "budget", file, "--limit", "497", "--json")
                .json()
                .path("servers")
                .path(0);
        assertThat(List.of(json.path("usable"), json.path("realLimit"), json.path("whatIf")))
                .hasToString("[497, 97, true]");
    }

    @Test
    void replicasThatTwoSourcesShowCountOnce() throws IOException {
        Login login = large.newDatabase();
        try (var first = TestShop.plain(login, "-Dshop.size=6");
                var second = TestShop.plain(login, "-Dshop.size=6");
                var prometheus = new TestPrometheus(Map.of("shop", List.of(pageOf(first), pageOf(second))))) {
            awaitSessions(large, login, 12);
            Soon.until(() ->
                    CliRun.of("budget", prometheus.target(), "--json").out().matches("(?s).*\"instances\" ?: ?2.*"));
            String file = write(
                    """
                    servers:
                      - {name: main, url: '%s', user: %s}
                    sources:
                      - {name: fleet, target: '%s', server: main}
                      - {name: first, target: '%s', server: main}
                    """.formatted(large.admin().url(), large.admin().user(), prometheus.target(), first.target()));

            CliRun run = CliRun.of(passwordOf(large.admin()), "budget", file, "--json");

            JsonNode server = run.json().path("servers").path(0);
            assertThat(server.path("ceiling").asInt()).as(run.out()).isEqualTo(12);
            assertThat(server.path("pools").path(0).path("instances").asInt()).isEqualTo(2);
            assertThat(run.exit()).isZero();
        }
    }

    private static String[] jmxAt(int port, int size) {
        return new String[] {
            "-Dshop.size=" + size,
            "-Dshop.mbeans=true",
            JMX + "host=127.0.0.1",
            JMX + "port=" + port,
            JMX + "rmi.port=" + port,
            JMX + "authenticate=false",
            JMX + "ssl=false"
        };
    }

    private static String pageOf(TestShop shop) {
        shop.ask("micrometer");
        return "127.0.0.1:" + shop.ask("page");
    }

    private static CliRun budget(String target, TestPostgres server) {
        return CliRun.of("budget", target, "--server", CliRun.urlOf(server.admin()));
    }

    private static void awaitSessions(TestPostgres server, Login login, int count) {
        Soon.until(() -> TestPostgres.queryLong(
                        server.admin(), "select count(*) from pg_stat_activity where usename = '" + login.user() + "'")
                == count);
    }

    private String write(String workspace) throws IOException {
        return Files.writeString(folder.resolve("shop.yml"), "version: 1\n" + workspace)
                .toString();
    }

    private static Map<String, String> passwordOf(Login login) {
        return Map.of(
                "POOLSCOPE_PASSWORD", Objects.requireNonNull(login.password()).reveal());
    }
}
