package dev.poolscope.monitor;

import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.TimeHistogram;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of a service's pool. A figure that one of its replicas cannot give is unknown.
 *
 * @param unknown why a metric is a dash
 */
record MergedSample(Sample sample, Map<Metric, String> unknown) {
    static final String NO_HISTOGRAMS = "Percentiles of several replicas can be merged only from histograms, which the"
            + " agent and Prometheus's buckets give; see each replica.";
    static final String ABOVE_BUCKETS = "It lies above the replicas' highest bucket.";

    private static final List<Metric> GAUGES =
            List.of(Metric.ACTIVE, Metric.IDLE, Metric.WAITING, Metric.TOTAL, Metric.MAX_SIZE, Metric.MIN_IDLE);
    private static final List<Metric> COUNTS =
            List.of(Metric.BORROWS, Metric.TIMEOUTS, Metric.RETURNS, Metric.REFUSALS);

    private record Timer(
            Metric mean,
            Metric p50,
            Metric p99,
            Metric max,
            ToDoubleFunction<Sample> events,
            Function<Histograms, @Nullable TimeHistogram> histogram) {}

    private static final List<Timer> TIMERS = List.of(
            new Timer(
                    Metric.ACQUIRE_MEAN,
                    Metric.ACQUIRE_P50,
                    Metric.ACQUIRE_P99,
                    Metric.ACQUIRE_MAX,
                    sample -> sample.getOr(Metric.BORROWS, 0) + sample.getOr(Metric.TIMEOUTS, 0),
                    Histograms::acquire),
            new Timer(
                    Metric.USAGE_MEAN,
                    Metric.USAGE_P50,
                    Metric.USAGE_P99,
                    Metric.USAGE_MAX,
                    sample -> sample.getOr(Metric.RETURNS, 0),
                    Histograms::usage));

    /**
     * Merges the replicas that answer.
     *
     * @param running give the levels
     * @param counted give the counts and times; each covers one interval
     * @param elapsedMs since the service's last counts; infinite before the first
     */
    static MergedSample of(long time, List<PoolReading> running, List<PoolReading> counted, double elapsedMs) {
        var values = new EnumMap<Metric, Double>(Metric.class);
        var unknown = new EnumMap<Metric, String>(Metric.class);
        GAUGES.forEach(metric -> values.put(metric, sum(running, metric)));
        COUNTS.forEach(metric -> values.put(metric, sum(counted, metric)));
        values.put(Metric.INTERVAL, interval(counted, elapsedMs));
        values.put(Metric.OLDEST_BORROW, highest(running, Metric.OLDEST_BORROW));
        values.put(Metric.OLDEST_WAITER, highest(running, Metric.OLDEST_WAITER));
        // The replicas' peaks need not have come at one moment, so their sum may never have been reached.
        values.put(Metric.PEAK_ACTIVE, Math.max(highest(running, Metric.PEAK_ACTIVE), sum(running, Metric.ACTIVE)));
        values.put(Metric.PEAK_WAITING, Math.max(highest(running, Metric.PEAK_WAITING), sum(running, Metric.WAITING)));
        for (Timer timer : TIMERS) {
            List<PoolReading> timed = counted.stream()
                    .filter(pool -> timer.events.applyAsDouble(pool.sample()) > 0)
                    .toList();
            values.put(timer.mean, mean(timed, timer));
            values.put(
                    timer.max,
                    known(timed, timer.max).getCount() == timed.size() ? highest(timed, timer.max) : Double.NaN);
            Map.of(timer.p50, 0.5, timer.p99, 0.99).forEach((metric, share) -> {
                if (running.size() == 1 && timed.size() == 1) {
                    values.put(metric, timed.getFirst().sample().get(metric));
                } else if (!timed.isEmpty()) {
                    putPercentile(timed, timer, metric, share, values, unknown);
                }
            });
        }
        for (PoolReading pool : running) {
            pool.info().unknown().forEach((metric, reason) -> {
                if (!pool.sample().has(metric) && !hasOnlyOutgrownItsBuckets(pool, metric)) {
                    values.remove(metric);
                    unknown.put(metric, reason);
                }
            });
        }
        Sample.Builder sample = Sample.at(time);
        values.forEach(sample::set);
        return new MergedSample(sample.build(), unknown);
    }

    /** One replica's percentile may lie above its buckets while the service's does not. */
    private static boolean hasOnlyOutgrownItsBuckets(PoolReading pool, Metric metric) {
        return TIMERS.stream()
                .anyMatch(timer -> (metric == timer.p50 || metric == timer.p99)
                        && timer.histogram.apply(pool.histograms()) != null);
    }

    private static double sum(List<PoolReading> pools, Metric metric) {
        double sum = pools.isEmpty() ? Double.NaN : 0;
        for (PoolReading pool : pools) {
            sum += pool.sample().get(metric);
        }
        return sum;
    }

    private static DoubleSummaryStatistics known(List<PoolReading> pools, Metric metric) {
        var known = new DoubleSummaryStatistics();
        for (PoolReading pool : pools) {
            if (pool.sample().has(metric)) {
                known.accept(pool.sample().get(metric));
            }
        }
        return known;
    }

    private static double highest(List<PoolReading> pools, Metric metric) {
        DoubleSummaryStatistics known = known(pools, metric);
        return known.getCount() == 0 ? Double.NaN : known.getMax();
    }

    /** A new replica's interval is short and a late one's long, so the one that is nearest to the service's counts. */
    private static double interval(List<PoolReading> counted, double elapsedMs) {
        return Double.isInfinite(elapsedMs)
                ? highest(counted, Metric.INTERVAL)
                : counted.stream()
                        .map(pool -> pool.sample().get(Metric.INTERVAL))
                        .min(Comparator.comparingDouble(own -> Math.abs(own - elapsedMs)))
                        .orElse(Double.NaN);
    }

    private static double mean(List<PoolReading> timed, Timer timer) {
        double total = 0;
        double events = 0;
        for (PoolReading pool : timed) {
            double own = timer.events.applyAsDouble(pool.sample());
            total += own * pool.sample().get(timer.mean);
            events += own;
        }
        return total / events;
    }

    private static void putPercentile(
            List<PoolReading> timed,
            Timer timer,
            Metric metric,
            double share,
            Map<Metric, Double> values,
            Map<Metric, String> unknown) {
        List<TimeHistogram> histograms = timed.stream()
                .map(pool -> timer.histogram.apply(pool.histograms()))
                .filter(Objects::nonNull)
                .toList();
        if (histograms.size() < timed.size()) {
            unknown.put(metric, NO_HISTOGRAMS);
            return;
        }
        double merged = TimeHistogram.percentile(histograms, share);
        if (Double.isNaN(merged)) {
            unknown.put(metric, ABOVE_BUCKETS);
            return;
        }
        // It lies between the replicas' own, which their sources know more exactly than a wide bucket does.
        DoubleSummaryStatistics own = known(timed, metric);
        values.put(metric, own.getCount() == timed.size() ? Math.clamp(merged, own.getMin(), own.getMax()) : merged);
    }
}
