package dev.poolscope.findings;

import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A pool's last few samples, oldest first. */
record Recent(List<Sample> samples, Sample total) {
    private static final long MAX_INTERVAL_MS = 120_000;

    static Recent of(Timeline timeline, PoolReading reading, long spanMs) {
        long now = reading.sample().time();
        var samples = new ArrayList<Sample>();
        timeline.scan(reading.id(), now - Math.max(spanMs, reach(reading)), now - 1, samples::add);
        samples.removeIf(sample -> !sample.has(Metric.ACTIVE));
        samples.add(reading.sample());
        long from = now - spanMs;
        // Slow sampling must still leave two samples, and Prometheus one scrape's counts.
        if (samples.size() > 1) {
            from = Math.min(from, samples.get(samples.size() - 2).time());
        }
        if (reading.info().isScraped()) {
            long counted = samples.stream()
                    .filter(sample -> sample.has(Metric.INTERVAL))
                    .mapToLong(Sample::time)
                    .max()
                    .orElse(now);
            from = Math.min(from, counted);
        }
        long start = from;
        samples.removeIf(sample -> sample.time() < start);
        return new Recent(samples, Rollup.of(samples));
    }

    /** How far back the sample before may lie. Plain JMX has only gauges, so its samples do not say. */
    private static long reach(PoolReading reading) {
        return reading.info().isScraped()
                        || (reading.info().kind() == SourceKind.JMX
                                && !reading.sample().has(Metric.INTERVAL))
                ? MAX_INTERVAL_MS
                : (long) (1.5 * reading.sample().getOr(Metric.INTERVAL, 0));
    }

    static boolean showsStarvation(Sample sample) {
        return sample.get(Metric.WAITING) > 0 || sample.get(Metric.TIMEOUTS) > 0 || sample.get(Metric.REFUSALS) > 0;
    }

    /** When a caller last waited or failed; the newest sample's time if none did. */
    long lastStarvation() {
        return samples.reversed().stream()
                .filter(Recent::showsStarvation)
                .findFirst()
                .orElse(samples.getLast())
                .time();
    }

    long spanMs() {
        return samples.getLast().time() - samples.getFirst().time();
    }

    /** The time that its counts cover. */
    double countedMs() {
        return total.getOr(Metric.INTERVAL, (double) spanMs());
    }

    double failures() {
        return total.getOr(Metric.TIMEOUTS, 0) + total.getOr(Metric.REFUSALS, 0);
    }

    /** Callers fail, or wait most of the time. A queue that one sample happens to catch is normal. */
    boolean isStarving() {
        return failures() > 0 || (samples.size() > 1 && share(Recent::showsStarvation) >= 0.6);
    }

    double share(Predicate<Sample> condition) {
        return (double) samples.stream().filter(condition).count() / samples.size();
    }

    boolean always(Predicate<Sample> condition) {
        return samples.size() > 1 && samples.stream().allMatch(condition);
    }

    double mean(Metric metric) {
        return samples.stream()
                .filter(sample -> sample.has(metric))
                .mapToDouble(sample -> sample.get(metric))
                .average()
                .orElse(Double.NaN);
    }
}
