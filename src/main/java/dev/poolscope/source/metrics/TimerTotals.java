package dev.poolscope.source.metrics;

import dev.poolscope.pool.TimeHistogram;
import dev.poolscope.source.metrics.SeriesNames.Meaning;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One timer as it was scraped: totals since the application started, in milliseconds. */
final class TimerTotals {
    private static final int MAX_BUCKETS = 1_000;

    /** If the first bucket is wider than this, it holds nearly all times, and percentiles would be guesses. */
    private static final double WIDEST_FIRST_BUCKET = 100;

    private static final double[] NONE = {};

    /** Ascending, and in arrays because a large page is nearly all buckets. */
    private double[] bounds = NONE;

    private double[] filled = NONE;
    private int buckets;
    private double count = Double.NaN;
    private double sum = Double.NaN;
    private double max = Double.NaN;
    private @Nullable Double p50;
    private @Nullable Double p99;

    void add(Meaning meaning, Series series) {
        double millis = series.value() * meaning.millis();
        switch (meaning.part()) {
            case COUNT -> count = series.value();
            case SUM -> sum = millis;
            case MAX -> max = millis;
            case VALUE -> {
                double quantile = label(series, "quantile");
                if (quantile == 0.5) {
                    p50 = millis;
                } else if (quantile == 0.99) {
                    p99 = millis;
                }
            }
            case BUCKET -> addBucket(label(series, "le") * meaning.millis(), series.value());
        }
    }

    private static double label(Series series, String name) {
        return Series.number(series.labels().getOrDefault(name, ""));
    }

    private void addBucket(double bound, double value) {
        int at = -1 - Arrays.binarySearch(bounds, 0, buckets, bound);
        if (at < 0 || Double.isNaN(bound)) {
            return;
        } else if (buckets == MAX_BUCKETS) {
            throw new TargetException(Fault.Kind.OTHER, "A timer of the source has more than 1,000 buckets.");
        } else if (buckets == bounds.length) {
            bounds = Arrays.copyOf(bounds, buckets + buckets / 2 + 4);
            filled = Arrays.copyOf(filled, bounds.length);
        }
        System.arraycopy(bounds, at, bounds, at + 1, buckets - at);
        System.arraycopy(filled, at, filled, at + 1, buckets - at);
        bounds[at] = bound;
        filled[at] = value;
        buckets++;
    }

    /** For a timer that is exported only once it has counted something. */
    void startAtZero() {
        if (Double.isNaN(count)) {
            count = 0;
            sum = 0;
        }
    }

    double count() {
        return count;
    }

    /** The application's own maximum, over its sliding window. */
    double max() {
        return max;
    }

    /** The bound of the lowest bucket that can hold a time; infinite if there is none. */
    double firstBound() {
        return Arrays.stream(bounds, 0, buckets)
                .filter(bound -> bound > 0)
                .findFirst()
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** The highest finite bucket bound. Only for a timer that {@link #hasBuckets}. */
    double lastBound() {
        return bounds[buckets - 2];
    }

    /** Whether its buckets are fine enough for percentiles. */
    boolean hasBuckets() {
        return firstBound() <= WIDEST_FIRST_BUCKET && bounds[buckets - 1] == Double.POSITIVE_INFINITY;
    }

    /** The quantile is 0.5 or 0.99. */
    boolean hasPercentile(double quantile) {
        return hasBuckets() || own(quantile) != null;
    }

    double meanSince(TimerTotals before) {
        double added = sum - before.sum;
        return added >= 0 ? added / (count - before.count) : Double.NaN;
    }

    /** From the buckets that filled since then, else the application's own quantile. */
    double percentileSince(TimerTotals before, double quantile) {
        if (hasBucketsOf(before)) {
            double rank = quantile * filledSince(before, buckets - 1);
            double lowerBound = 0;
            double below = 0;
            for (int bucket = 0; bucket < buckets - 1; bucket++) {
                double bound = bounds[bucket];
                double upTo = filledSince(before, bucket);
                if (upTo >= rank && upTo > below) {
                    double estimate = lowerBound + (bound - lowerBound) * (rank - below) / (upTo - below);
                    // A bucket is often far wider than its values, and no percentile can lie above these two.
                    double highestPossible =
                            Math.min(max >= lowerBound ? max : bound, meanBound(before, quantile, lowerBound));
                    return Math.min(estimate, highestPossible);
                }
                lowerBound = bound;
                below = upTo;
            }
        }
        // Beyond the last bound the buckets say nothing.
        return Objects.requireNonNullElse(own(quantile), Double.NaN);
    }

    private boolean hasBucketsOf(TimerTotals before) {
        return hasBuckets()
                && (before.count == 0 || Arrays.equals(bounds, 0, buckets, before.bounds, 0, before.buckets));
    }

    /** The buckets that filled since then; null if it has none. */
    @Nullable
    TimeHistogram histogramSince(TimerTotals before) {
        if (!hasBucketsOf(before)) {
            return null;
        }
        var histogram = new TimeHistogram.Builder();
        double lowerBound = 0;
        double below = 0;
        for (int bucket = 0; bucket < buckets; bucket++) {
            double bound = Math.max(0, bounds[bucket]);
            double upTo = filledSince(before, bucket);
            if (upTo > below && Double.isFinite(upTo)) {
                // No time is above the application's maximum, however wide its bucket.
                boolean holdsMax = max > lowerBound && max < bound && Double.isFinite(bound);
                histogram.add(lowerBound, holdsMax ? max : bound, upTo - below);
                below = upTo;
            }
            lowerBound = bound;
        }
        return histogram.build();
    }

    private @Nullable Double own(double quantile) {
        return quantile == 0.5 ? p50 : p99;
    }

    /** Markov's inequality: at most half of the values can exceed twice their mean. */
    private double meanBound(TimerTotals before, double quantile, double lowerBound) {
        double bound = meanSince(before) / (1 - quantile);
        return bound >= lowerBound ? bound : Double.POSITIVE_INFINITY;
    }

    private double filledSince(TimerTotals before, int bucket) {
        return filled[bucket] - (before.count == 0 ? 0 : before.filled[bucket]);
    }
}
