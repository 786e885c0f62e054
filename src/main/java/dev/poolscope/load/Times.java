package dev.poolscope.load;

import java.time.Duration;
import org.HdrHistogram.Histogram;

/** A distribution of times, exact to 1%. Readings are milliseconds, and NaN while it is empty. Not thread-safe. */
public final class Times {
    private static final double NANOS_PER_MILLI = 1e6;

    private final Histogram histogram = new Histogram(2);
    private double sum;
    private long longest;

    void add(long nanos) {
        histogram.recordValue(Math.max(0, nanos));
        sum += (double) nanos;
        longest = Math.max(longest, nanos);
    }

    void add(Times other) {
        histogram.add(other.histogram);
        sum += other.sum;
        longest = Math.max(longest, other.longest);
    }

    public long count() {
        return histogram.getTotalCount();
    }

    public double mean() {
        return sum / (double) count() / NANOS_PER_MILLI;
    }

    /** The standard deviation. */
    public double deviation() {
        return count() == 0 ? Double.NaN : histogram.getStdDeviation() / NANOS_PER_MILLI;
    }

    public double p50() {
        return percentile(50);
    }

    public double p99() {
        return percentile(99);
    }

    public double max() {
        return percentile(100);
    }

    public double percentile(double percent) {
        return count() == 0
                ? Double.NaN
                : (double) Math.min(longest, histogram.getValueAtPercentile(percent)) / NANOS_PER_MILLI;
    }

    public long countAbove(Duration limit) {
        return longest <= limit.toNanos() ? 0 : count() - histogram.getCountBetweenValues(0, limit.toNanos());
    }
}
