package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.poolscope.app.Workbench;
import dev.poolscope.load.LoadRun;
import dev.poolscope.load.Pace;
import dev.poolscope.load.Workload;
import dev.poolscope.load.script.Script;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.sizing.SizeAdvice;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SizingCommandsTest {
    private static final Login LOGIN = TestPostgres.shared().newDatabase();
    private static final String URL = CliRun.urlOf(LOGIN);

    @TempDir
    Path folder;

    private String script(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "script", ".sql"), text)
                .toString();
    }

    private static CliRun run(String command, String options, String... more) {
        return CliRun.of(Stream.of(Stream.of(command, URL), Stream.of(options.split(" ")), Stream.of(more))
                .flatMap(part -> part)
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        tune    | --rate 100             | go together
        tune    | -b nested --clients 64 | fewer than 65
        compare | --clients 290          | needs --yes
        compare | --session-mb lots      | such as 5-10
        advise  | --duration 1s          | hosted pool
        advise  | --callers 0 --per-caller 2 | from 1 to 100,000
        """)
    void badInputIsOneSentence(String command, String options, String sentence) {
        CliRun refused = run(command, options);
        assertThat(refused.exit()).as(refused.err()).isEqualTo(2);
        assertThat(refused.err())
                .contains(sentence)
                .doesNotContain(LOGIN.password().reveal());
    }

    @Test
    @Tag("slow")
    void tuneRecommendsASizeOrSaysThatNoneWillDo() throws IOException {
        String sleeping = script("\\sleep 60 ms");
        CliRun found = run(
                "tune",
                "--max-size 2 --clients 1 --json -f",
                sleeping,
                "--csv",
                folder.resolve("sizes.csv").toString());
        assertThat(found.json().get("recommendedSize").asInt()).as(found.out()).isOne();
        assertThat(Files.readAllLines(folder.resolve("sizes.csv")))
                .hasSize(3)
                .element(1)
                .asString()
                .startsWith("1,")
                .endsWith(",true");

        CliRun none = run("tune", "--max-size 2 --rate 500 --p99 80ms --time 1ms --json -f", sleeping);
        assertThat(none.exit()).isOne();
        assertThat(none.json().get("recommendedSize").isNull()).isTrue();
        assertThat(none.json().get("reason").asString()).startsWith("No size meets this");
    }

    @Test
    void tuneFindsTheSizeThatHoldsAP99() throws IOException {
        CliRun found = run("tune", "--max-size 1 --rate 1000 --p99 500ms --json -f", script("\\set nothing 0"));
        assertThat(found.json().get("reason").asString())
                .startsWith("Use 1 connection")
                .contains("p99 of 500 ms at 1,000/s");
    }

    @Test
    void adviceForAnApplicationFollowsItsOwnMetrics() {
        try (var app = new TestMeteredApp(LOGIN, 4, DistributionStatisticConfig.NONE);
                var _ = LoadRun.start(
                        "app",
                        Workload.readOnly(Script.parse("app", "\\sleep 10 ms")),
                        app.pool(),
                        new Pace.Callers(2, Duration.ZERO))) {
            CliRun advised = CliRun.of(
                    "advise", app.url(), "--duration", "1s", "--callers", "30", "--per-caller", "2", "--json");
            assertThat(advised.exit()).as(advised.err()).isZero();
            assertThat(advised.json().get("busyConnections").asDouble()).isBetween(0.5, 4.0);
            assertThat(advised.json().get("recommendedSize").asInt()).isEqualTo(31);
        }
    }

    @Test
    void aPoolWithLeakedConnectionsIsNotAdvisedToShrink() {
        try (Workbench workbench = Workbenches.started(LOGIN, Workbenches.pool("a", 8));
                var _ = LoadRun.start(
                        "app",
                        Workload.readOnly(Script.parse("app", "\\if :client_id < 4\n\\sleep 600 s\n\\endif")),
                        workbench.registry().hosting().dataSource("a"),
                        new Pace.Callers(5, Duration.ofMillis(10)))) {
            Soon.asserted(() -> assertThat(assertDoesNotThrow(() -> workbench
                                    .advice()
                                    .advise(PoolId.hosted("a"), Duration.ofSeconds(2), SizeAdvice.Nesting.NONE))
                            .reason())
                    .containsIgnoringCase("use 8 connections")
                    .contains("4 connections held"));
        }
    }

    @Test
    void adviceStaysWithinWhatTheServerAdmits() {
        Login limited = TestPostgres.shared().newDatabase();
        TestPostgres.execute(TestPostgres.shared().admin(), "ALTER ROLE " + limited.user() + " CONNECTION LIMIT 12");
        try (Workbench workbench = Workbenches.started(limited, Workbenches.pool("a", 4));
                var _ = LoadRun.start(
                        "app",
                        Workload.readOnly(Script.parse("app", "\\sleep 10 ms")),
                        workbench.registry().hosting().dataSource("a"),
                        new Pace.Callers(2, Duration.ZERO))) {
            Soon.asserted(() -> assertThatThrownBy(() -> workbench
                            .advice()
                            .advise(PoolId.hosted("a"), Duration.ofMinutes(1), new SizeAdvice.Nesting(30, 2)))
                    .hasMessageContaining("user " + limited.user() + " has room for 11"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"session", "transaction", "statement"})
    void compareMeasuresEveryStyleThroughARealPgBouncer(String mode) {
        try (var bouncer = TestPgBouncer.start(LOGIN, mode, "default_pool_size = 2")) {
            CliRun compared = run(
                    "compare",
                    "--size 1 --clients 3 --think 5ms --duration 100ms --json --yes --pgbouncer",
                    CliRun.urlOf(bouncer.login()));
            assertThat(compared.exit()).as(compared.err() + compared.out()).isZero();
            JsonNode styles = compared.json().get("styles");
            assertThat(styles.findValuesAsString("style"))
                    .containsExactly("per-request", "persistent", "pool", "bouncer-per-request", "bouncer-persistent");
            assertThat(styles.findValues("failures")).allMatch(failures -> failures.asInt() == 0);
            assertThat(styles.at("/1/sessions").asInt()).isEqualTo(3);
            assertThat(styles.at("/2/memoryHighMb").asInt()).isEqualTo(10);
            assertThat(styles.at("/4/sessions").asInt()).isBetween(1, 2);
            if (mode.equals("session")) {
                assertThat(styles.at("/4/problem").asString()).contains("never got a connection");
            }
        }
    }
}
