package dev.poolscope.monitor.chart;

import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one strip shows. Lines are drawn in reverse order, so the first lies on top. */
public record StripSpec(String title, Metric.Unit unit, List<Line> lines) {
    private static final double ONE_MICROSECOND = 0.001;

    public enum Look {
        LINE,
        FAINT,
        DASHED,
        AREA,
        /** An area without an edge, for the peaks behind a line. */
        SHADE,
        BARS;

        /** Of the area below the line; 0 if it has none. */
        public double fillOpacity() {
            return this == AREA ? 0.16 : this == SHADE ? 0.11 : 0;
        }
    }

    public record Line(String name, PoolId pool, Metric metric, Ink ink, Look look) {}

    public static List<StripSpec> detail(PoolId pool) {
        return List.of(
                strip(
                        "Connections",
                        new Line("active", pool, Metric.ACTIVE, Ink.BLUE, Look.AREA),
                        new Line("peak", pool, Metric.PEAK_ACTIVE, Ink.BLUE, Look.SHADE),
                        new Line("idle", pool, Metric.IDLE, Ink.TEAL, Look.LINE),
                        new Line("total", pool, Metric.TOTAL, Ink.VIOLET, Look.LINE),
                        new Line("maximum", pool, Metric.MAX_SIZE, Ink.GREY, Look.DASHED)),
                waiting(pool),
                times(
                        "Acquisition time",
                        pool,
                        Metric.ACQUIRE_MEAN,
                        Metric.ACQUIRE_P50,
                        Metric.ACQUIRE_P99,
                        Metric.ACQUIRE_MAX),
                times("Usage time", pool, Metric.USAGE_MEAN, Metric.USAGE_P50, Metric.USAGE_P99, Metric.USAGE_MAX));
    }

    public static StripSpec waiting(PoolId pool) {
        return strip(
                "Waiting and timeouts",
                new Line("waiting", pool, Metric.WAITING, Ink.AMBER, Look.AREA),
                new Line("peak", pool, Metric.PEAK_WAITING, Ink.AMBER, Look.SHADE),
                new Line("timeouts", pool, Metric.TIMEOUTS, Ink.RED, Look.BARS),
                new Line("refusals", pool, Metric.REFUSALS, Ink.PINK, Look.BARS));
    }

    /** One metric to a strip, with a line for each pool. Timeouts are bars beside the waiters. */
    public static List<StripSpec> overlay(List<PoolId> pools) {
        return List.of(
                overlaid(pools, Metric.ACTIVE),
                new StripSpec(
                        "Waiting, and timeouts as bars",
                        Metric.Unit.COUNT,
                        Stream.concat(each(pools, Metric.WAITING, Look.LINE), each(pools, Metric.TIMEOUTS, Look.BARS))
                                .toList()),
                overlaid(pools, Metric.ACQUIRE_P99),
                overlaid(pools, Metric.USAGE_P99));
    }

    private static StripSpec overlaid(List<PoolId> pools, Metric metric) {
        return new StripSpec(
                metric.label(), metric.unit(), each(pools, metric, Look.LINE).toList());
    }

    private static Stream<Line> each(List<PoolId> pools, Metric metric, Look look) {
        return IntStream.range(0, pools.size())
                .mapToObj(index -> new Line("", pools.get(index), metric, Ink.series(index), look));
    }

    /** Linear for counts and logarithmic for times; empty if the traces hold no value. */
    public Optional<Scale> scale(Collection<Trace> traces, int maxSteps) {
        double lowest = Double.POSITIVE_INFINITY;
        double highest = Double.NEGATIVE_INFINITY;
        for (Trace trace : traces) {
            for (int index = 0; index < trace.size(); index++) {
                double value = trace.value(index);
                highest = value > highest ? value : highest;
                lowest = value > 0 && value < lowest ? value : lowest;
            }
        }
        if (highest < 0) {
            return Optional.empty();
        }
        return Optional.of(
                unit == Metric.Unit.COUNT || highest == 0
                        ? Scale.linear(Math.max(highest, 2), maxSteps, true)
                        : Scale.logarithmic(
                                Math.max(lowest, ONE_MICROSECOND), Math.max(highest, ONE_MICROSECOND), maxSteps));
    }

    /** The traces of all the strips' lines, with one pass over each pool's samples. */
    public static Map<Line, Trace> read(List<StripSpec> strips, Timeline timeline, long from, long to, int columns) {
        Map<PoolId, List<Line>> byPool =
                strips.stream().flatMap(strip -> strip.lines().stream()).collect(Collectors.groupingBy(Line::pool));
        var metrics = new HashMap<PoolId, List<Metric>>();
        byPool.forEach((pool, lines) ->
                metrics.put(pool, lines.stream().map(Line::metric).toList()));
        var traces = new HashMap<Line, Trace>();
        timeline.traces(metrics, from, to, columns).forEach((pool, read) -> {
            List<Line> lines = Objects.requireNonNull(byPool.get(pool));
            for (int index = 0; index < lines.size(); index++) {
                traces.put(lines.get(index), read.get(index));
            }
        });
        return traces;
    }

    private static StripSpec times(String title, PoolId pool, Metric mean, Metric p50, Metric p99, Metric max) {
        return strip(
                title,
                new Line("p50", pool, p50, Ink.BLUE, Look.LINE),
                new Line("mean", pool, mean, Ink.TEAL, Look.FAINT),
                new Line("p99", pool, p99, Ink.VIOLET, Look.LINE),
                new Line("max", pool, max, Ink.GREY, Look.FAINT));
    }

    private static StripSpec strip(String title, Line... lines) {
        return new StripSpec(title, lines[0].metric().unit(), List.of(lines));
    }
}
