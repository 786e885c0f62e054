package dev.poolscope.agent.core;

import java.util.Arrays;

/** The durations of one interval, as drained from a {@link Histogram}. */
final class HistogramSnapshot {
    private final int firstBucket;
    private final long[] counts;
    private final long sum;
    private final long max;

    /** Holds only the range of buckets in use, so that a poll allocates little. */
    HistogramSnapshot(int firstBucket, long[] counts, long sum, long max) {
        this.firstBucket = firstBucket;
        this.counts = counts;
        this.sum = sum;
        this.max = max;
    }

    long count() {
        long count = 0;
        for (long each : counts) {
            count += each;
        }
        return count;
    }

    HistogramSnapshot plus(HistogramSnapshot other) {
        if (counts.length == 0 || other.counts.length == 0) {
            return counts.length == 0 ? other : this;
        }
        int first = Math.min(firstBucket, other.firstBucket);
        int end = Math.max(firstBucket + counts.length, other.firstBucket + other.counts.length);
        long[] both = new long[end - first];
        System.arraycopy(counts, 0, both, firstBucket - first, counts.length);
        for (int i = 0; i < other.counts.length; i++) {
            both[other.firstBucket - first + i] += other.counts[i];
        }
        return new HistogramSnapshot(first, both, sum + other.sum, Math.max(max, other.max));
    }

    /** Mean, p50, p99 and maximum in milliseconds; NaN if nothing was recorded. */
    double[] summary() {
        long count = count();
        if (count == 0) {
            return new double[] {Double.NaN, Double.NaN, Double.NaN, Double.NaN};
        }
        long highest = highest(count);
        return new double[] {
            Math.min(highest, sum / count) / 1e6,
            middleOf(bucketAt((long) Math.ceil(count * 0.50)), highest) / 1e6,
            middleOf(bucketAt((long) Math.ceil(count * 0.99)), highest) / 1e6,
            highest / 1e6
        };
    }

    /** For each bucket that is not empty, in ascending order: its middle in nanoseconds, and its count. */
    long[] buckets() {
        long count = count();
        long highest = count == 0 ? 0 : highest(count);
        long[] pairs = new long[2 * counts.length];
        int at = 0;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                pairs[at++] = middleOf(firstBucket + i, highest);
                pairs[at++] = counts[i];
            }
        }
        return Arrays.copyOf(pairs, at);
    }

    /** A drain can fall between a recording's maximum and its bucket. */
    private long highest(long count) {
        return Math.max(max, Histogram.lowestOf(bucketAt(count)));
    }

    private static long middleOf(int bucket, long highest) {
        return Math.min(highest, (Histogram.lowestOf(bucket) + Histogram.lowestOf(bucket + 1)) / 2);
    }

    private int bucketAt(long rank) {
        int index = 0;
        for (long seen = counts[0]; seen < rank; seen += counts[index]) {
            index++;
        }
        return firstBucket + index;
    }
}
