package dev.poolscope.recording.report;

import static dev.poolscope.recording.report.Html.tag;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.monitor.chart.StripSpec;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.event.Excerpt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The parts of the report that come from samples. */
final class PoolSections {
    private static final int MAX_CHARTED = 12;
    private static final int MAX_REPLICAS = 20;
    private static final int MAX_MARKERS = 60;

    private final Excerpt excerpt;
    private final List<PoolSummary> summaries;

    PoolSections(Impact impact) {
        this.excerpt = impact.excerpt();
        this.summaries = impact.pools();
    }

    Html table() {
        var header = List.of(
                "Pool",
                "Maximum",
                "Most active",
                "Most waiting",
                "Borrows",
                "Timeouts",
                "Refusals",
                "Acquire mean",
                "Worst acquire p99",
                "Usage mean",
                "Worst usage p99");
        return tag(
                "section",
                Html.table("table.figures", header, summaries.stream().map(PoolSections::row)),
                summaries.stream()
                        .limit(MAX_CHARTED)
                        .map(summary -> replicas(summary.pool(), header))
                        .toList(),
                tag(
                        "p.muted",
                        "Worst first. A p99 is that of the worst interval, since percentiles cannot be averaged. A"
                                + " dash is a value that the source did not give."));
    }

    /** Those that ran in the range, worst first; nothing for a pool that stands alone. */
    private Html replicas(PoolId pool, List<String> header) {
        List<PoolId> members = excerpt.timeline().services().getOrDefault(pool, List.of());
        List<PoolSummary> ran =
                PoolSummary.worstFirst(excerpt.timeline(), members, excerpt.from(), excerpt.to()).stream()
                        .filter(replica -> replica.sample().has(Metric.ACTIVE))
                        .toList();
        return ran.isEmpty()
                ? Html.NONE
                : Html.of(
                        tag(
                                "h3",
                                "The replicas of " + pool
                                        + (ran.size() > MAX_REPLICAS
                                                ? ": the worst " + MAX_REPLICAS + " of " + ran.size()
                                                : "")),
                        Html.table(
                                "table.figures",
                                header,
                                ran.stream().limit(MAX_REPLICAS).map(PoolSections::row)));
    }

    private static List<Object> row(PoolSummary summary) {
        var cells = new ArrayList<Object>();
        cells.add(summary.pool());
        Stream.of(summary.sample().get(Metric.MAX_SIZE), summary.mostActive(), summary.mostWaiting())
                .map(Metric.TOTAL::format)
                .forEach(cells::add);
        Stream.of(
                        Metric.BORROWS,
                        Metric.TIMEOUTS,
                        Metric.REFUSALS,
                        Metric.ACQUIRE_MEAN,
                        Metric.ACQUIRE_P99,
                        Metric.USAGE_MEAN,
                        Metric.USAGE_P99)
                .forEach(metric -> cells.add(metric.format(summary.sample().get(metric))));
        return cells;
    }

    Html charts() {
        List<PoolId> charted =
                summaries.stream().limit(MAX_CHARTED).map(PoolSummary::pool).toList();
        Map<StripSpec.Line, Trace> traces = StripSpec.read(
                charted.stream()
                        .flatMap(pool -> StripSpec.detail(pool).stream())
                        .toList(),
                excerpt.timeline(),
                excerpt.from(),
                excerpt.to(),
                SvgPlot.COLUMNS);
        return Html.of(
                charted.stream().map(pool -> charts(pool, traces)).toList(),
                summaries.size() > MAX_CHARTED
                        ? tag(
                                "p.muted",
                                "These are the worst " + MAX_CHARTED + " of " + summaries.size()
                                        + " pools. Export a report of other pools to chart them.")
                        : Html.NONE);
    }

    private Html charts(PoolId pool, Map<StripSpec.Line, Trace> traces) {
        List<StripSpec> strips = StripSpec.detail(pool);
        Set<PoolId> members = Set.copyOf(excerpt.timeline().members(List.of(pool)));
        List<JournalEntry> changes = excerpt.events().changes().reversed().stream()
                .filter(change -> change.pools().contains(pool) || !Collections.disjoint(members, change.pools()))
                .limit(MAX_MARKERS)
                .toList();
        return tag(
                "section",
                tag("h3", pool, pool.isHosted() ? tag("span.muted", " · hosted by Poolscope") : Html.NONE),
                strips.stream()
                        .map(strip -> new SvgStrip(excerpt, strip, traces).draw(changes))
                        .toList(),
                changes.isEmpty() ? Html.NONE : tag("p.muted", "Dashed lines are the changes listed below."));
    }
}
