package dev.poolscope.source.metrics;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.metrics.SeriesNames.Subject;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A pool found among series, under a name that no other pool there has. */
record ScrapedPool(String name, PoolKey key, PoolFigures figures) {
    PoolReading reading(String source, SourceKind kind, List<String> groupBy, Sample sample) {
        return reading(source, kind, groupBy, sample, MissingMetrics.of(figures, sample));
    }

    /** With its gauges alone. */
    PoolReading withoutCounters(String source, SourceKind kind, long time, String reason) {
        Sample sample = figures.gauges(time).build();
        Map<Metric, String> unknown = MissingMetrics.of(figures, sample);
        Metric.ALL.stream()
                .filter(metric -> !sample.has(metric))
                .forEach(metric -> unknown.putIfAbsent(metric, reason));
        return reading(source, kind, PoolKey.APPLICATION_LABELS, sample, unknown);
    }

    private PoolReading reading(
            String source, SourceKind kind, List<String> groupBy, Sample sample, Map<Metric, String> unknown) {
        var info = new PoolInfo(new PoolId(source, name), kind, null, null, null, settings(), unknown, details())
                .withOrigin(key.origin(source, groupBy));
        return new PoolReading(
                info.withLibrary(figures.library()),
                figures.isStarted() ? PoolReading.Phase.RUNNING : PoolReading.Phase.STOPPED,
                sample,
                null);
    }

    private PoolSettings settings() {
        var given = new EnumMap<Setting, String>(Setting.class);
        Map.of(Setting.MAXIMUM_POOL_SIZE, Subject.MAXIMUM, Setting.MINIMUM_IDLE, Subject.MINIMUM)
                .forEach((setting, subject) -> {
                    if (figures.value(subject) < 1e9) {
                        given.put(setting, String.valueOf((int) figures.value(subject)));
                    }
                });
        return new PoolSettings(given);
    }

    private Map<String, String> details() {
        var details = new LinkedHashMap<String, String>();
        details.put("Metric names", figures.scheme().label());
        if (!figures.isStarted()) {
            details.put("State", MissingMetrics.NOT_STARTED);
        }
        if (figures.acquire().hasBuckets()) {
            details.put("Percentiles", "Estimated within the application's histogram buckets");
        } else if (figures.acquire().hasPercentile(0.5) || figures.acquire().hasPercentile(0.99)) {
            details.put("Percentiles", "The application's own, over its last few minutes");
        }
        if (!Double.isNaN(figures.acquire().max())) {
            details.put("Longest times", "The application's own, over its last few minutes");
        }
        key.labels().forEach((label, value) -> details.put(("Label " + label).intern(), value));
        return details;
    }
}
