package dev.poolscope.monitor;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.DoubleStream;

/** The last seconds of one replica's pool, to compare it with the others. Each figure is NaN until enough was seen. */
final class RecentUse {
    private static final long WINDOW_MS = 15_000;

    /** A process that has just started is slow, and Prometheus's replicas are not scraped at one moment. */
    private static final long MIN_AGE_MS = 10_000;

    /** Kept even past the window, since scrapes may be a minute apart. */
    private static final int MIN_INTERVALS = 4;

    private static final int MIN_RETURNS = 100;

    private record Level(long time, double waiting) {}

    private record Interval(long time, double timeouts, double returns, double holdMs) {}

    private final Deque<Level> levels = new ArrayDeque<>();
    private final Deque<Interval> intervals = new ArrayDeque<>();
    private final long start;
    private long now;

    RecentUse(long start) {
        this.start = start;
    }

    void add(long time, Sample sample) {
        now = time;
        levels.add(new Level(time, sample.get(Metric.WAITING)));
        levels.removeIf(level -> Math.abs(time - level.time) > WINDOW_MS);
        if (sample.has(Metric.INTERVAL)) {
            intervals.add(new Interval(
                    time, sample.get(Metric.TIMEOUTS), sample.getOr(Metric.RETURNS, 0), sample.get(Metric.USAGE_MEAN)));
        }
        while (intervals.size() > MIN_INTERVALS && Math.abs(time - intervals.getFirst().time) > WINDOW_MS) {
            intervals.remove();
        }
    }

    private boolean isNew() {
        return now - start < MIN_AGE_MS;
    }

    double timeouts() {
        return isNew() || intervals.isEmpty()
                ? Double.NaN
                : intervals.stream().mapToDouble(Interval::timeouts).sum();
    }

    double waiting(double share) {
        return isNew() ? Double.NaN : quantile(levels.stream().mapToDouble(Level::waiting), share);
    }

    boolean queuesNow() {
        return levels.getLast().waiting > 0;
    }

    /** A quantile of its intervals' mean usage. */
    double holdMs(double share) {
        double returns = 0;
        int timed = 0;
        for (Interval interval : intervals) {
            returns += interval.returns;
            timed += interval.returns > 0 ? 1 : 0;
        }
        return isNew() || returns < MIN_RETURNS || timed < MIN_INTERVALS
                ? Double.NaN
                : quantile(intervals.stream().mapToDouble(Interval::holdMs), share);
    }

    /** Of the known values; NaN if there is none. */
    static double quantile(DoubleStream values, double share) {
        double[] sorted = values.filter(value -> !Double.isNaN(value)).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[Math.min(sorted.length - 1, (int) (share * sorted.length))];
    }
}
