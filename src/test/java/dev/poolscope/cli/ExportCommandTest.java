package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.history.Incident;
import dev.poolscope.testing.CliRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
    private static final String GOLDEN = "src/test/resources/recordings/version-2.poolscope";
    private static final String CURRENT = "src/test/resources/recordings/version-3.poolscope";

    @TempDir
    Path folder;

    private String export(String option, String... more) throws IOException {
        return exportOf(GOLDEN, option, more);
    }

    private String exportOf(String recording, String option, String... more) throws IOException {
        Path output = folder.resolve("out");
        var arguments = new ArrayList<>(List.of("export", recording, "--force", option, output.toString()));
        arguments.addAll(List.of(more));
        CliRun run = CliRun.of(arguments.toArray(String[]::new));
        assertThat(run.exit()).as(run.err()).isZero();
        return Files.readString(output);
    }

    @Test
    void writesAnyRangeOfAnyPools() throws IOException {
        assertThat(export("--csv")).hasLineCount(1 + 2 * Incident.SECONDS).contains(",shop,'=<script>");
        assertThat(export("--csv", "--pool", "orders", "--last", "10s")).hasLineCount(11);
        assertThat(export("--csv", "--pool", "orders", "--from", "00:03:20Z", "--to", "2026-03-01T00:03:20Z"))
                .hasLineCount(2)
                .endsWith(",hosted,orders,4,0,9,4,4,,10,2,120,90,440,500,20.5,20,31,40,,,,,,,1000,,,,\r\n");
    }

    @Test
    void aStepRollsSamplesUpWithTheirWorstState() throws IOException {
        List<String> rows = exportOf(CURRENT, "--csv", "--pool", "orders", "--step", "1min")
                .lines()
                .toList();

        assertThat(rows).hasSize(11);
        assertThat(rows.get(4)).contains(",hosted,orders,4,0,12,4,4,,600,80,").endsWith(",60000,hosted,,,timing-out");
        assertThat(rows.get(6)).endsWith(",60000,hosted,,,unsure");
        assertThat(CliRun.of("export", CURRENT, "--html", folder.resolve("a").toString(), "--step", "1min")
                        .err())
                .contains("--step needs --csv");
    }

    @Test
    void writesTimeSessionsAndTheSummary() throws IOException {
        assertThat(exportOf(CURRENT, "--time"))
                .hasLineCount(1 + Incident.SECONDS + 60)
                .contains(",hosted,orders,idleInTransaction,http,shop.Gateway.charge,", "FROM `card`");
        assertThat(exportOf(CURRENT, "--time", "--no-sql"))
                .contains("shop.Orders.place")
                .doesNotContain("card");
        assertThat(exportOf(CURRENT, "--sessions"))
                .hasLineCount(1 + 2 * Incident.SECONDS)
                .contains(",orders,likely,running,2,SELECT * FROM stock", ",'=psql,");
        assertThat(exportOf(CURRENT, "--sessions", "--no-sql", "--last", "2s"))
                .hasLineCount(5)
                .doesNotContain("SELECT");
        assertThat(exportOf(CURRENT, "--markdown"))
                .startsWith("## Pool too small in orders")
                .contains("Gateway.charge");
        assertThat(exportOf(CURRENT, "--html", "--no-sql"))
                .contains("Gateway.charge")
                .doesNotContain("SELECT", "UPDATE");
    }

    @Test
    void writesStatementsWithLiteralsOnlyOnRequest() throws IOException {
        assertThat(export("--journal")).hasLineCount(2).contains(",dba,orders,Resize orders from 4 to 16,done,");
        assertThat(export("--journal", "--last", "1min")).hasLineCount(1);
        assertThat(export("--findings"))
                .contains(",too-small,serious,hosted,orders,main,")
                .doesNotContain("4111");
        assertThat(export("--connections"))
                .contains(",holder,c1,950,http-1,", ",waiter,,499,http-2,", "UPDATE card SET pan = ?")
                .doesNotContain("4111");
        assertThat(export("--connections", "--no-sql")).doesNotContain("UPDATE");
        assertThat(export("--connections", "--sql")).contains(Incident.SQL);
    }

    @Test
    void theReportStandsAloneAndKeepsNamesAndSqlAsText() throws IOException {
        assertThat(export("--html")).contains("UPDATE card SET pan = ?").doesNotContain("4111");
        assertThat(export("--html", "--sql"))
                .contains(
                        "<svg",
                        "Pool too small",
                        "Resize orders from 4 to 16",
                        "26 of 97",
                        "Timeouts &le; 2",
                        "=&lt;script&gt;",
                        "&lt;/pre&gt;&lt;b&gt;4111")
                .doesNotContain("14 of 97", "<script", "<b>4111", "src=", "href=", "url(");
    }

    @Test
    void badInputIsOneSentenceAndWritesNothing() throws IOException {
        String recording = Files.copy(Path.of(GOLDEN), folder.resolve("copy")).toString();
        String out = folder.resolve("out").toString();
        Map.of(
                        "Say what to write", CliRun.of("export", recording),
                        "would overwrite", CliRun.of("export", recording, "--csv", recording, "--force"),
                        "choose another name", CliRun.of("export", recording, "--csv", out, "--html", out),
                        "no pool 'x'", CliRun.of("export", recording, "--csv", out, "--pool", "x"),
                        "outside the recording", CliRun.of("export", recording, "--csv", out, "--from", "2031-01-01"),
                        "before it starts",
                                CliRun.of("export", recording, "--csv", out, "--from", "00:05Z", "--to", "00:04Z"),
                        "does not exist", CliRun.of("export", out + "2", "--csv", out),
                        "not a Poolscope recording", CliRun.of("export", "pom.xml", "--csv", out))
                .forEach((reason, run) -> {
                    assertThat(run.exit()).as(run.err()).isEqualTo(2);
                    assertThat(run.err()).hasLineCount(1).contains(reason);
                });
        assertThat(folder.toFile().list()).containsExactly("copy");
        assertThat(Path.of(recording)).hasSameBinaryContentAs(Path.of(GOLDEN));
    }
}
