package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** In session mode, a PgBouncer serves only as many clients as it has server connections. */
@Tag("slow")
class SessionModeTest {

    private final Login direct = TestPostgres.shared().newDatabase();
    private final String password = Objects.requireNonNull(direct.password()).reveal();

    /** Two stopped pools of 10, so that PgBouncer has no pool for them yet. */
    @ParameterizedTest
    @CsvSource({
        "session, default_pool_size = 15, 15, false, 14",
        "session, max_db_connections = 12, 12, false, 11",
        "session, max_user_connections = 9, 9, false, 8",
        "session, default_pool_size = 30, 30, true, 20",
        "transaction, default_pool_size = 15, 100, true, 20"
    })
    void theBudgetAndTheFitKeepWithinIt(
            String mode, String setting, int usable, boolean fits, int fitted, @TempDir Path folder)
            throws IOException {
        try (var bouncer = TestPgBouncer.start(direct, mode, setting)) {
            Path file = Files.writeString(folder.resolve("shop.yml"), """
                version: 1
                servers:
                  - {name: main, url: '%2$s', user: %3$s, monitorUser: nobody}
                sources:
                  - {name: bouncer, target: 'pgbouncer://%3$s@127.0.0.1:%1$d'}
                pools:
                  - {name: orders, user: %3$s}
                  - {name: search, user: %3$s}
                """.formatted(
                            bouncer.port(), bouncer.login().url(), direct.user()));

            JsonNode budget = bouncerIn(
                    CliRun.of(Map.of("POOLSCOPE_PASSWORD", password), "budget", file.toString(), "--fit", "--json"));

            assertThat(budget.path("usable").asInt()).as("%s", budget).isEqualTo(usable);
            assertThat(budget.path("fits").asBoolean()).isEqualTo(fits);
            assertThat(budget.path("fittedCeiling").asInt()).isEqualTo(fitted);
        }
    }

    @Test
    void growingBeyondItAsksFirst() {
        try (var bouncer = TestPgBouncer.start(direct, "session", "default_pool_size = 21");
                var shops = new ShopReplicas(bouncer.login(), 10, 10)) {
            String[] estate = {shops.target(), "--server", CliRun.urlOf(direct), "--pooler", console(bouncer)};
            Soon.asserted(() -> assertThat(bouncerIn(run("budget", estate, "--json"))
                            .path("summary")
                            .asString())
                    .endsWith("admits 21: 1 to spare."));

            Soon.asserted(() -> assertThat(run("budget", estate, "--duration", "2s", "--json")
                            .json()
                            .at("/servers/0/peak")
                            .asInt(0))
                    .as("in use on the server")
                    .isEqualTo(20));

            CliRun refused = run("resize", estate, "--max", "11");

            assertThat(refused.err().replaceAll("\\s+", " "))
                    .as("%s", refused)
                    .contains("over budget. The pools may open 22 sessions", "admits 21: 1 too many.");
            assertThat(shops.maximums()).containsExactly(10, 10);
        }
    }

    private static CliRun run(String command, String[] estate, String... more) {
        return CliRun.of(Stream.of(Stream.of(command), Stream.of(estate), Stream.of(more))
                .flatMap(arguments -> arguments)
                .toArray(String[]::new));
    }

    private String console(TestPgBouncer bouncer) {
        return "pgbouncer://" + direct.user() + ":" + password + "@127.0.0.1:" + bouncer.port();
    }

    private static JsonNode bouncerIn(CliRun run) {
        return run.json()
                .path("servers")
                .valueStream()
                .filter(server -> server.path("product").asString().equals("PgBouncer"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(run.toString()));
    }
}
