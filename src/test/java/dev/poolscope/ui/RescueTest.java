package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.server.Login;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** A Spring Boot fat jar with default settings leaks its whole pool, and is saved without a restart. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class RescueTest extends WindowTest {
    private static final String LEAKED =
            "select count(*) from pg_stat_activity where datname = current_database() and query = 'select ''leaked'''";

    private static Login login;
    private static TestShop shop;

    @BeforeAll
    static void start() throws IOException {
        login = TestPostgres.shared().newDatabase();
        shop = TestShop.springBoot(login);
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    @Order(3)
    @Tag("smoke")
    void theWindowAttachesFreesALeakAndDetaches() {
        // The quick run has only this test, so nothing else has started the pool.
        shop.ask("borrow 1");
        open(options -> Workbench.open(Workspace.EMPTY, options.every(Duration.ofMillis(100))));
        click("Attach to an application");
        fill("Target or filter", String.valueOf(shop.pid()));
        choose(String.valueOf(shop.pid()), "agent into process " + shop.pid() + ",");
        screenshot("attach-process");
        click("Attach");
        see("Attached to shop: 1 pool.");
        // Before the link, which must not make the agent forget the holder.
        shop.ask("leak");
        click("Link its server…");
        fill("Server URL", login.url());
        fill("Server user", login.user());
        fill("Server password", login.password().reveal());
        screenshot("attach-server");
        click("#confirm");
        untilNoSheet();
        see("The server of shop is now");

        choose("Connections", "select 'leaked'");
        choose("select 'leaked'", "Shop.serve(Shop.java:");
        screenshot("attached-leak");
        click("Force-close");
        see("ends");
        click("#confirm");
        see("Slot free and session");
        assertThat(TestPostgres.queryLong(login, LEAKED)).isZero();

        run("Servers and sources…");
        see(shop.target());
        screenshot("sources");
        click("Detach");
        click("#confirm");
        Soon.until(() -> shop.count("hooks") == 0);
        until(() -> workbench().workspace().current().sources().isEmpty());
    }

    @Test
    @Order(2)
    void theCommandLineResizesAndFreesALeakedPool() {
        String server = CliRun.urlOf(login);

        for (int leak = 0; leak < 10; leak++) {
            shop.ask("leak");
        }
        shop.ask("run select 1");
        JsonNode connections = CliRun.of("connections", shop.target(), "--server", server, "--json")
                .json()
                .get("connections");
        assertThat(connections).hasSize(10).allSatisfy(connection -> {
            assertThat(connection.get("state").asString()).isEqualTo("active");
            assertThat(connection.get("heldAtLeast").asBoolean()).isTrue();
            assertThat(connection.at("/serverSession/id").asLong()).isPositive();
        });

        JsonNode resized = CliRun.of("resize", shop.target(), "--max", "12", "--yes", "--json")
                .json();
        assertThat(resized.get("settled").asBoolean()).isTrue();
        assertThat(shop.count("release"))
                .as("the caller that was waiting is served")
                .isZero();

        String first = connections.get(0).get("id").asString();
        JsonNode unproven = CliRun.of("close", shop.target(), "--connection", first, "--yes", "--json")
                .json();
        assertThat(List.of(
                        unproven.get("closed").asInt(), unproven.get("verified").asInt()))
                .containsExactly(1, 0);

        JsonNode closed = CliRun.of(
                        "close", shop.target(), "--server", server, "--held-over", "100ms", "--yes", "--json")
                .json();
        assertThat(List.of(closed.get("closed").asInt(), closed.get("verified").asInt()))
                .containsExactly(9, 9);
        assertThat(TestPostgres.queryLong(login, LEAKED)).isZero();
        assertThat(shop.count("borrow 20")).isZero();
        assertThat(shop.count("hooks")).isZero();
    }

    /** Attaches before the pool has started, which Spring Boot leaves to the first borrow. */
    @Test
    @Order(1)
    void countsAsItsMicrometerDoes() {
        try (PoolSource source = SourceType.create("app", shop.target(), Map.of(), () -> null, null)) {
            assertThat(source.poll()).isEmpty();
            shop.ask("borrow 1");
            Soon.until(() -> !source.poll().isEmpty());
            long acquired = shop.count("acquired");
            double acquiringMs = Double.parseDouble(shop.ask("acquiring-ms"));
            shop.ask("borrow 200");

            Sample sample = source.poll().getFirst().sample();
            assertThat(sample.get(Metric.BORROWS)).isEqualTo(200).isEqualTo((double)
                    (shop.count("acquired") - acquired));
            assertThat(sample.get(Metric.ACQUIRE_MEAN) * 200)
                    .as("Micrometer stops its clock just after the agent")
                    .isPositive()
                    .isLessThanOrEqualTo(Double.parseDouble(shop.ask("acquiring-ms")) - acquiringMs);
        }
    }
}
