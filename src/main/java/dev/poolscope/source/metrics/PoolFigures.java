package dev.poolscope.source.metrics;

import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.metrics.SeriesNames.Meaning;
import dev.poolscope.source.metrics.SeriesNames.Scheme;
import dev.poolscope.source.metrics.SeriesNames.Subject;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one scrape says about one pool. */
final class PoolFigures {
    static final List<String> STATE_LABELS = List.of("db_client_connection_state", "state");

    /** A reply may have been made this long before it was stamped. */
    private static final double SCRAPE_SLACK_MS = 1_000;

    /** For one connection; no database answers in 10 µs. */
    private static final double MAX_BORROWS_PER_MS = 100;

    private final Scheme scheme;
    private @Nullable PoolLibrary named;
    private final Map<Subject, Double> values = new EnumMap<>(Subject.class);
    private final TimerTotals acquire = new TimerTotals();
    private final TimerTotals usage = new TimerTotals();

    PoolFigures(Scheme scheme) {
        this.scheme = scheme;
    }

    /** Null where the names are shared by several libraries, and nothing else tells. */
    @Nullable
    PoolLibrary library() {
        return switch (scheme) {
            case MICROMETER, HIKARI -> PoolLibrary.HIKARI;
            case AGROAL -> PoolLibrary.AGROAL;
            case DRUID -> PoolLibrary.DRUID;
            case OPEN_TELEMETRY, DATA_SOURCE -> named;
        };
    }

    void add(Meaning meaning, Series series) {
        if (scheme == Scheme.OPEN_TELEMETRY && isFromHikari(meaning, series)) {
            named = PoolLibrary.HIKARI;
            // OpenTelemetry exports a counter or a timer only once it has counted something.
            values.putIfAbsent(Subject.TIMEOUTS, 0.0);
            acquire.startAtZero();
            usage.startAtZero();
        } else if (scheme == Scheme.OPEN_TELEMETRY) {
            String scope = series.labels().getOrDefault("otel_scope_name", "");
            PoolLibrary.ofClass(scope.replace('-', '.')).ifPresent(library -> named = library);
        }
        switch (meaning.subject()) {
            case ACQUIRE -> acquire.add(meaning, series);
            case USAGE -> usage.add(meaning, series);
            case BY_STATE -> {
                List<String> states = STATE_LABELS.stream()
                        .map(label -> series.labels().getOrDefault(label, ""))
                        .toList();
                if (states.contains("used") || states.contains("idle")) {
                    values.put(states.contains("used") ? Subject.ACTIVE : Subject.IDLE, series.value());
                }
            }
            default -> values.put(meaning.subject(), series.value());
        }
    }

    /** OpenTelemetry exports only gauges for most other libraries, so their counts are unknown, not zero. */
    private static boolean isFromHikari(Meaning meaning, Series series) {
        return meaning.subject() == Subject.ACQUIRE
                || series.labels().getOrDefault("otel_scope_name", "").contains("hikaricp");
    }

    Scheme scheme() {
        return scheme;
    }

    /** HikariCP's tracker and Micrometer use the same name for the total, so it was filed under Micrometer. */
    void takeTotalFrom(PoolFigures other) {
        values.put(Subject.TOTAL, other.value(Subject.TOTAL));
    }

    boolean exports(Subject subject) {
        return values.containsKey(subject);
    }

    /** Spring Boot shows a minimum of -1, or no counts at all, until the first borrow starts the pool. */
    boolean isStarted() {
        return scheme != Scheme.DATA_SOURCE || (!isMarkedUnstarted() && !Double.isNaN(value(Subject.ACTIVE)));
    }

    boolean isMarkedUnstarted() {
        return values.getOrDefault(Subject.MINIMUM, 0.0) < 0;
    }

    double value(Subject subject) {
        double value = values.getOrDefault(subject, Double.NaN);
        return value >= 0 && Double.isFinite(value) ? value : Double.NaN;
    }

    TimerTotals acquire() {
        return acquire;
    }

    TimerTotals usage() {
        return usage;
    }

    /** A sample of the gauges alone; metrics that need an interval are unknown. */
    Sample.Builder gauges(long time) {
        Sample.Builder sample = Sample.at(time);
        if (!isStarted()) {
            return sample;
        }
        double active = value(Subject.ACTIVE);
        double idle = value(Subject.IDLE);
        double total = exports(Subject.TOTAL) ? value(Subject.TOTAL) : active + idle;
        // The gauges are read one after another, so a connection may be in both or in neither.
        if (active > total) {
            total = active;
        }
        return sample.set(Metric.ACTIVE, active)
                .set(Metric.IDLE, active + idle > total ? total - active : idle)
                .set(Metric.WAITING, value(Subject.WAITING))
                .set(Metric.TOTAL, total)
                .set(Metric.MAX_SIZE, value(Subject.MAXIMUM))
                .set(Metric.MIN_IDLE, value(Subject.MINIMUM));
    }

    /** After a counter has gone back, as at a restart, nobody knows what the interval held. */
    Sample since(PoolFigures before, long time, double intervalMs) {
        Sample.Builder sample = gauges(time);
        double timeouts = value(Subject.TIMEOUTS) - before.value(Subject.TIMEOUTS);
        double attempts = acquire.count() - before.acquire.count();
        double returns = usage.count() - before.usage.count();
        if (scheme != before.scheme || timeouts < 0 || attempts < 0 || returns < 0 || exceedsPool(before, intervalMs)) {
            return sample.build();
        }
        sample.set(Metric.INTERVAL, intervalMs)
                .set(Metric.TIMEOUTS, timeouts)
                .set(Metric.BORROWS, Math.max(0, timeouts > 0 ? attempts - timeouts : attempts))
                .set(Metric.RETURNS, returns);
        if (attempts > 0) {
            sample.set(Metric.ACQUIRE_MEAN, acquire.meanSince(before.acquire))
                    .set(Metric.ACQUIRE_P50, acquire.percentileSince(before.acquire, 0.5))
                    .set(Metric.ACQUIRE_P99, acquire.percentileSince(before.acquire, 0.99))
                    .set(Metric.ACQUIRE_MAX, acquire.max());
        }
        if (returns > 0) {
            sample.set(Metric.USAGE_MEAN, usage.meanSince(before.usage))
                    .set(Metric.USAGE_P50, usage.percentileSince(before.usage, 0.5))
                    .set(Metric.USAGE_P99, usage.percentileSince(before.usage, 0.99))
                    .set(Metric.USAGE_MAX, usage.max());
        }
        return sample.build();
    }

    /** The buckets behind a sample that {@link #since} made. */
    Histograms histogramsSince(PoolFigures before, Sample sample) {
        return sample.has(Metric.INTERVAL)
                ? new Histograms(acquire.histogramSince(before.acquire), usage.histogramSince(before.usage))
                : Histograms.NONE;
    }

    /** Whether the counters grew by more than the pool's connections can do, as when they are another instance's. */
    private boolean exceedsPool(PoolFigures before, double intervalMs) {
        double connections = Stream.of(this, before)
                .flatMap(figures -> Stream.of(Subject.MAXIMUM, Subject.TOTAL, Subject.ACTIVE)
                        .map(figures::value))
                .filter(count -> count > 0)
                .max(Double::compare)
                .filter(_ -> exports(Subject.MAXIMUM))
                .orElse(Double.NaN);
        double spanMs = intervalMs + SCRAPE_SLACK_MS;
        double returns = usage.count() - before.usage.count();
        double mostBorrows = connections * spanMs * MAX_BORROWS_PER_MS;
        // Each connection can have begun one borrow before the interval.
        return returns * usage.meanSince(before.usage) > connections * (spanMs + usage.max())
                || returns > mostBorrows
                || acquire.count() - before.acquire.count() > mostBorrows;
    }
}
