package dev.poolscope.recording.report;

import static dev.poolscope.recording.report.Html.element;
import static dev.poolscope.recording.report.Html.tag;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.monitor.chart.Scale;
import dev.poolscope.monitor.chart.StripSpec;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Slice;
import dev.poolscope.profile.SliceSeries;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.sessions.SessionActivity;
import dev.poolscope.sessions.SessionSeries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The one chart of the report's first screen, around the incident: the worst pool's connection time, or else its queue,
 * or with no pool the server's sessions.
 */
final class LeadChart {
    private static final int BOTTOM = 150;
    private static final int MAX_STEPS = 120;
    private static final int MAX_MARKERS = 20;
    private static final long MIN_MARGIN = 30_000;

    /** A value for each step; NaN where there was no sample. */
    private record Band(String label, Ink ink, List<Double> values) {}

    private final Excerpt excerpt;
    private final int steps;

    private LeadChart(Excerpt excerpt) {
        this.excerpt = excerpt;
        steps = Math.clamp((excerpt.to() - excerpt.from()) / 1_000, 1, MAX_STEPS);
    }

    static Html of(Impact impact) {
        Excerpt whole = impact.excerpt();
        Impact.Span span = impact.span();
        long margin = Math.max(MIN_MARGIN, (span.to() - span.from()) / 2);
        var chart = new LeadChart(
                whole.during(Math.max(whole.from(), span.from() - margin), Math.min(whole.to(), span.to() + margin)));
        List<String> servers = whole.histories().sessions().servers();
        Optional<String> server = Stream.concat(
                        impact.incidents().stream()
                                .flatMap(one -> Stream.ofNullable(one.finding().server())),
                        servers.stream())
                .filter(servers::contains)
                .findFirst();
        return impact.focus().stream()
                .findFirst()
                .map(chart::ofPool)
                .or(() -> server.map(chart::ofServer))
                .or(() -> impact.pools().stream().findFirst().map(worst -> chart.ofPool(worst.pool())))
                .orElse(Html.NONE);
    }

    private Html ofPool(PoolId pool) {
        List<Slice> slices = excerpt.histories()
                .time()
                .slices(excerpt.timeline().members(List.of(pool)), excerpt.from(), excerpt.to());
        StripSpec queue = StripSpec.waiting(pool);
        Map<StripSpec.Line, Trace> traces =
                StripSpec.read(List.of(queue), excerpt.timeline(), excerpt.from(), excerpt.to(), SvgPlot.COLUMNS);
        if (slices.stream().allMatch(slice -> slice.uses().isEmpty())) {
            var named = new StripSpec(queue.title() + " in " + pool, queue.unit(), queue.lines());
            return new SvgStrip(excerpt, named, traces).draw(changes());
        }
        var series = new SliceSeries(slices, excerpt.from(), excerpt.to(), steps, _ -> true);
        List<Band> bands = Stream.of(Activity.values())
                .map(activity -> new Band(
                        activity.label(), activity.ink(), series.layers().getOrDefault(activity, List.of())))
                .toList();
        List<Long> timeouts = traces.values().stream()
                .filter(trace -> trace.metric() == Metric.TIMEOUTS)
                .flatMap(trace -> IntStream.range(0, trace.size())
                        .filter(i -> trace.value(i) > 0)
                        .mapToObj(trace::time))
                .toList();
        return draw("Connections in use in " + pool, bands, "Maximum", series.maximum(), timeouts);
    }

    private Html ofServer(String server) {
        var series = new SessionSeries(excerpt.from(), excerpt.to(), steps, _ -> true);
        excerpt.histories().sessions().scan(server, excerpt.from(), excerpt.to(), series);
        List<Band> bands = Stream.of(SessionActivity.values())
                .map(activity -> new Band(activity.label(), activity.ink(), series.values(activity)))
                .toList();
        return draw("Sessions on " + server, bands, "Limit", series.limits(), List.of());
    }

    private List<JournalEntry> changes() {
        return excerpt.events().changes().stream().limit(MAX_MARKERS).toList();
    }

    private Html draw(String title, List<Band> all, String limitName, List<Double> limits, List<Long> timeouts) {
        List<Band> bands = all.stream()
                .filter(band -> band.values.stream().anyMatch(value -> value > 0))
                .toList();
        double highest = IntStream.range(0, steps)
                .mapToDouble(step -> bands.stream()
                        .mapToDouble(band -> band.values.get(step))
                        .sum())
                .filter(total -> total > 0)
                .max()
                .orElse(0);
        double limit =
                limits.stream().filter(value -> value > 0).max(Double::compare).orElse(0.0);
        // A limit far above would flatten the bands, so then only the legend has it.
        boolean near = limit > 0 && limit <= 5 * highest;
        var plot = new SvgPlot(
                excerpt.from(), excerpt.to(), Scale.linear(Math.max(highest, near ? limit : 0), 5, true), BOTTOM);
        var legend = new ArrayList<Html>();
        var marks = new ArrayList<Html>();
        double[] base = new double[steps];
        for (Band band : bands) {
            var shape = new StringBuilder();
            for (int step = 0; step < steps; step++) {
                if (band.values.get(step) > 0) {
                    long low = plot.y(base[step]);
                    base[step] += band.values.get(step);
                    shape.append("M" + x(plot, step) + " " + low + "V" + plot.y(base[step]) + "H" + x(plot, step + 1)
                            + "V" + low + "Z");
                }
            }
            marks.add(path(SvgStrip.classOf(band.ink) + " fill band", shape));
            legend.add(key(band.ink, "■", band.label));
        }
        if (near) {
            var line = new StringBuilder();
            IntStream.range(0, steps)
                    .filter(step -> limits.get(step) > 0)
                    .forEach(step -> line.append(
                            "M" + x(plot, step) + " " + plot.y(limits.get(step)) + "H" + x(plot, step + 1)));
            marks.add(path("text", line));
        }
        if (limit > 0) {
            legend.add(key(Ink.TEXT, near ? "━" : "", near ? limitName : limitName + " " + Metric.TOTAL.format(limit)));
        }
        if (!timeouts.isEmpty()) {
            marks.add(path(
                    "red bars",
                    timeouts.stream().map(time -> "M" + plot.x(time) + " 0v5").collect(Collectors.joining())));
            legend.add(key(Ink.RED, "▮", "Timeouts, at the top"));
        }
        if (!changes().isEmpty()) {
            legend.add(key(Ink.TEXT, "┆", "Change"));
        }
        return plot.figure(title, legend, Metric.TOTAL::format, marks, changes());
    }

    private long x(SvgPlot plot, int step) {
        return plot.x(excerpt.from() + (excerpt.to() - excerpt.from()) * step / steps);
    }

    private static Html path(String classes, CharSequence shape) {
        return element("path", List.of("class", classes, "d", shape));
    }

    private static Html key(Ink ink, String sign, String label) {
        return tag("span", tag("b." + SvgStrip.classOf(ink), sign + " "), label);
    }
}
