package dev.poolscope.pool;

import java.util.Arrays;
import java.util.List;

/** The durations of one interval in buckets, so that percentiles can be taken over several pools. In milliseconds. */
public final class TimeHistogram {
    private final double[] lower;
    private final double[] upper;
    /** How many lie in this bucket and all below it. */
    private final double[] cumulative;

    private TimeHistogram(double[] lower, double[] upper, double[] cumulative) {
        this.lower = lower;
        this.upper = upper;
        this.cumulative = cumulative;
    }

    public double count() {
        return cumulative.length == 0 ? 0 : cumulative[cumulative.length - 1];
    }

    /**
     * The least time that this share of all their durations does not exceed. NaN if they are empty, or if it lies in a
     * bucket with no upper bound.
     */
    public static double percentile(List<TimeHistogram> histograms, double share) {
        double total = histograms.stream().mapToDouble(TimeHistogram::count).sum();
        // The margin keeps 0.99 * 100 from asking for more than 99.
        double rank = total * share * (1 - 1e-12);
        if (total == 0 || countUpTo(histograms, Double.MAX_VALUE) < rank) {
            return Double.NaN;
        }
        // Positive doubles sort as their bits do, so this finds the very value.
        long low = 0;
        long high = Double.doubleToLongBits(Double.MAX_VALUE);
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (countUpTo(histograms, Double.longBitsToDouble(middle)) >= rank) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        double time = Double.longBitsToDouble(low);
        return histograms.stream().anyMatch(histogram -> histogram.isUnboundedAt(time)) ? Double.NaN : time;
    }

    private static double countUpTo(List<TimeHistogram> histograms, double time) {
        double count = 0;
        for (TimeHistogram histogram : histograms) {
            count += histogram.countUpTo(time);
        }
        return count;
    }

    private double countUpTo(double time) {
        int found = Arrays.binarySearch(upper, time);
        if (found >= 0) {
            return cumulative[found];
        }
        int bucket = -1 - found;
        double below = bucket == 0 ? 0 : cumulative[bucket - 1];
        return bucket == upper.length || time <= lower[bucket]
                ? below
                : below + (cumulative[bucket] - below) * ((time - lower[bucket]) / (upper[bucket] - lower[bucket]));
    }

    private boolean isUnboundedAt(double time) {
        int last = upper.length - 1;
        return last >= 0 && Double.isInfinite(upper[last]) && time > lower[last];
    }

    /** Takes the buckets in ascending order. Empty ones may be left out. */
    public static final class Builder {
        private double[] lower = new double[16];
        private double[] upper = new double[16];
        private double[] cumulative = new double[16];
        private int size;

        /** Adds durations that all count as this long. */
        public Builder add(double millis, double count) {
            return add(millis, millis, count);
        }

        /** Adds durations that are spread evenly between the bounds. The last bucket's upper bound may be infinite. */
        public Builder add(double fromMillis, double toMillis, double count) {
            if (!(count > 0)) {
                return this;
            } else if (!(fromMillis >= (size == 0 ? 0 : upper[size - 1]) && toMillis >= fromMillis)) {
                throw new IllegalArgumentException("Buckets must ascend, but one starts at " + fromMillis);
            } else if (size > 0 && toMillis == upper[size - 1]) {
                cumulative[size - 1] += count;
                return this;
            } else if (size == upper.length) {
                lower = Arrays.copyOf(lower, 2 * size);
                upper = Arrays.copyOf(upper, 2 * size);
                cumulative = Arrays.copyOf(cumulative, 2 * size);
            }
            lower[size] = fromMillis;
            upper[size] = toMillis;
            cumulative[size] = count + (size == 0 ? 0 : cumulative[size - 1]);
            size++;
            return this;
        }

        public TimeHistogram build() {
            return new TimeHistogram(
                    Arrays.copyOf(lower, size), Arrays.copyOf(upper, size), Arrays.copyOf(cumulative, size));
        }
    }
}
