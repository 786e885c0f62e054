package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.TestPostgres;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchCommandTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void writesEachSampleAndReplacesAFileOnlyWhenForced() throws Exception {
        Path csv = folder.resolve("pools.csv");
        String[] arguments = {
            "watch",
            CliRun.urlOf(login),
            "--duration=1500ms",
            "--interval=100ms",
            "--threshold=confirmAfter=100ms",
            "--csv",
            csv.toString()
        };
        CliRun run = CliRun.of(arguments);
        assertThat(run.exit()).as(run.err()).isZero();
        List<String> lines = Files.readAllLines(csv);
        assertThat(lines.getFirst())
                .startsWith(
                        "time,source,pool,active,idle,waiting,total,max_size,min_idle,borrows,timeouts,acquire_mean_ms");
        assertThat(lines.getLast()).contains(",hosted,default,0,10,0,10,10,10,0,0,,,,,");
        assertThat(run.out())
                .contains("healthy")
                .doesNotContain(login.password().reveal());

        CliRun again = CliRun.of(arguments);
        assertThat(again.exit()).isEqualTo(2);
        assertThat(again.err()).contains("--force");
        assertThat(Files.readAllLines(csv)).isEqualTo(lines);
    }

    @Test
    void aWrongPasswordIsOneSentenceWithoutIt() {
        CliRun run = CliRun.of(
                "watch", login.url() + "?user=" + login.user() + "&password=planted-secret", "--duration", "0");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).hasLineCount(1).contains("password").doesNotContain("planted-secret", "Exception");
    }

    @Test
    void badInputIsOneSentenceAndStatusTwo() {
        assertThat(List.of(
                        CliRun.of("watch", "jdbc:postgresql://127.0.0.1:port/db?password=planted-secret"),
                        CliRun.of("watch", "postgres://app:planted-secret@127.0.0.1:port/db"),
                        CliRun.of("watch", "jdbc:db2://127.0.0.1/db?password=planted-secret"),
                        CliRun.of("watch", CliRun.urlOf(login), "--duration", "soon"),
                        CliRun.of("watch", CliRun.urlOf(login), "--pool", "nobody"),
                        CliRun.of("resize", CliRun.urlOf(login), "--max", "3", "--yes"),
                        CliRun.of("watch", folder.resolve("missing.yml").toString())))
                .allSatisfy(run -> {
                    assertThat(run.exit()).as(run.err()).isEqualTo(2);
                    assertThat(run.err()).hasLineCount(1).doesNotContain("planted-secret", "Exception");
                });
    }

    @Test
    void aSlipOfTheHandIsNamed() {
        assertThat(CliRun.of("wacth", "shop.yml").err()).contains("the nearest command is watch");
        assertThat(CliRun.of("shop.yml", "watch", "other.yml").err()).contains("The command comes first");
        assertThat(CliRun.of("watch", "4711").err()).contains("write pid:4711");
    }

    @Test
    void itEndsOnceNobodyReadsItsOutput() {
        var closed = new PrintWriter(Writer.nullWriter());
        closed.close();
        var terminal = new Terminal(closed, new PrintWriter(Writer.nullWriter()), Map.of(), null);

        assertThat(assertTimeoutPreemptively(
                        Duration.ofSeconds(60),
                        () -> Cli.run(
                                terminal, _ -> Optional.empty(), "watch", CliRun.urlOf(login), "--interval", "100ms")))
                .isZero();
    }

    @Test
    void aSourceThatFailsBesideAWorkingOneIsNamedOnce() throws Exception {
        try (var working = new TestMeteredApp(1, DistributionStatisticConfig.DEFAULT);
                var failing = new TestHttpServer(exchange -> TestHttpServer.reply(exchange, 500, ""))) {
            Path file = Files.writeString(
                    folder.resolve("apps.yml"), """
                    version: 1
                    sources:
                      - {name: shop, target: '%s'}
                      - {name: billing, target: '%s'}
                    """.formatted(working.url(), failing.url("/metrics")));

            CliRun run = CliRun.of("watch", file.toString(), "--duration", "0");
            assertThat(run.exit()).isZero();
            assertThat(run.err()).hasLineCount(1).startsWith("Warning: billing: ");
        }
    }

    @Test
    void aProductionWorkspaceStartsNothingWithoutAYes() throws Exception {
        Path file = Files.writeString(folder.resolve("shop.yml"), """
            version: 1
            mode: production
            servers:
              - name: main
                url: %s
                user: %s
                password: ${SHOP_PASSWORD}
            pools:
              - name: orders
                server: main
                maximumPoolSize: 2
            """.formatted(login.url(), login.user()));
        Map<String, String> env = Map.of("SHOP_PASSWORD", login.password().reveal());
        assertThat(CliRun.of(env, "watch", file.toString(), "--duration", "0").err())
                .contains("needs --yes");

        CliRun run = CliRun.of(env, "watch", file.toString(), "--duration", "0", "--yes", "--json");
        assertThat(run.json().at("/pools/0/total").asInt()).isEqualTo(2);
    }
}
