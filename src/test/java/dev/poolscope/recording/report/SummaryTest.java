package dev.poolscope.recording.report;

import static dev.poolscope.monitor.history.Samples.ORDERS;
import static dev.poolscope.monitor.history.Samples.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.findings.Evidence;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.monitor.history.Incident;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.testing.TwoIncidents;
import dev.poolscope.util.Moments;
import dev.poolscope.util.SqlForm;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryTest {
    private static final Path GOLDEN = Path.of("src/test/resources/recordings/version-3.poolscope");

    private static String markdown(List<PoolId> pools, int from, int to, SqlForm sql, UnaryOperator<Events> events) {
        try (Recording recording = Recording.open(GOLDEN)) {
            return Summary.of(Excerpt.of(
                            recording.histories(),
                            events.apply(recording.events()),
                            pools,
                            START + from * 1_000L,
                            START + to * 1_000L,
                            sql))
                    .markdown();
        }
    }

    private static String markdown(List<PoolId> pools, int from, int to) {
        return markdown(pools, from, to, SqlForm.NORMALIZED, events -> events);
    }

    private static String clock(int second) {
        return Moments.clock(START + second * 1_000L);
    }

    @Test
    void saysWhatWhenToWhomWhyAndWhatWasDone() {
        assertThat(markdown(List.of(ORDERS, Incident.HOSTILE), 0, 599))
                .startsWith("## Pool too small in orders\n")
                .containsSubsequence(
                        "**What happened**",
                        "120 requests for a connection timed out, and 12,000 got one.",
                        "Up to 12 callers",
                        "**When**",
                        "Callers failed from " + clock(200) + " to " + clock(259) + ".",
                        "**To whom**",
                        "Callers of orders, on main.",
                        "**Why**",
                        "is in Gateway.charge, waiting on HTTP inside a transaction.",
                        "UPDATE card SET pan = ?",
                        "**What was done**",
                        clock(260) + " Resize orders from 4 to 16, by dba: done.")
                .doesNotContain("4111", "still open");
    }

    @Test
    void twoIncidentsEachHaveTheirTimesAndTheirCauseAndTheDeployIsNamed(@TempDir Path folder) {
        try (Recording recording = Recording.open(TwoIncidents.record(folder))) {
            Excerpt all = Excerpt.of(
                    recording.histories(),
                    recording.events(),
                    recording.pools(),
                    recording.start(),
                    recording.end(),
                    SqlForm.NONE);

            assertThat(Summary.of(all).markdown())
                    .containsSubsequence(
                            "Callers failed from " + clock(60) + " to " + clock(360) + ", and from " + clock(900)
                                    + " to " + clock(1_140) + ".",
                            clock(60) + " to " + clock(360) + ": It is lock-wait.",
                            clock(900) + " to " + clock(1_140) + ": It is leak.",
                            "shop/orders got 1 new replica at about " + clock(600) + ".");
        }
    }

    @Test
    void withNoFindingTheCauseComesFromConnectionTime() {
        assertThat(markdown(List.of(ORDERS), 201, 259, SqlForm.NORMALIZED, _ -> Events.NONE))
                .contains(
                        "Callers failed in orders, with no finding",
                        "75% of connection time is in Gateway.charge",
                        "25% of connection time is in:",
                        "FROM `card`");
        assertThat(markdown(List.of(ORDERS), 201, 259, SqlForm.NONE, _ -> Events.NONE))
                .contains("Gateway.charge")
                .doesNotContain("card");
    }

    @Test
    void aQuietRangeSaysWhatItRestsOnAndWhatWasNotSeen() {
        assertThat(markdown(List.of(ORDERS), 300, 599))
                .startsWith("## No incident was seen\n")
                .contains(
                        "No timeout was counted in 3,000 borrows.",
                        "Readings of 1 pool over 5 min",
                        "1,200 samples of borrowed",
                        "The sessions of main over 5 min")
                .doesNotContain("Not seen");
        assertThat(markdown(List.of(ORDERS), 300, 900))
                .startsWith("## No incident in what was seen\n")
                .contains("Part of the range is missing for orders.");
        assertThat(markdown(List.of(), 300, 599))
                .contains("No pool was watched", "What the callers met was not measured.");
        assertThat(markdown(List.of(ORDERS), 700, 900))
                .startsWith("## Could not tell")
                .contains("No reading of orders.");
    }

    @Test
    void aHundredFindingsAndChangesStillFitOneScreen() {
        String markdown = markdown(
                List.of(ORDERS),
                0,
                599,
                SqlForm.NORMALIZED,
                events -> new Events(
                        Collections.nCopies(100, events.changes().getFirst()),
                        IntStream.range(0, 100)
                                .mapToObj(i -> new FindingSpan(
                                        new Finding(
                                                FindingKind.SLOW_SQL,
                                                ORDERS,
                                                "main",
                                                "q" + i,
                                                Finding.Severity.SERIOUS,
                                                START + i * 1_000L,
                                                "A statement is slow.",
                                                List.of(new Evidence(
                                                        "Slowest", "", "SELECT " + "column_name, ".repeat(500))),
                                                Finding.BiggerPool.DOES_NOT_HELP,
                                                "",
                                                null),
                                        null))
                                .toList(),
                        List.of(),
                        List.of()));

        assertThat(markdown).contains("and 99 other findings", "And 95 later changes.", "still open");
        assertThat(markdown.split("\\s+")).hasSizeLessThan(350);
    }

    @Test
    void usersTextStaysText() {
        var line = new Summary.Line("1. a\n\n# b <img src=x> [c](http://d) *e* @all &amp;", "SELECT '\n```\n<b>'");

        assertThat(new Summary("_x_", "- y", List.of(new Summary.Section("Why", List.of(line)))).markdown())
                .isEqualTo("""
            ## \\_x\\_

            \\- y

            **Why**

            - 1\\. a \\# b \\<img src=x\\> \\[c\\](http\\://d) \\*e\\* \\@all \\&amp;
              ````sql
              SELECT '
              ```
              <b>'
              ````
            """);
    }
}
