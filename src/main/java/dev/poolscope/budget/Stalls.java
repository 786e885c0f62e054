package dev.poolscope.budget;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the samples in which a pool was stalled or cut off from its server, since these say nothing about demand. */
public final class Stalls {
    /** How many times slower than usual counts as stalled. */
    private static final double STALL_FACTOR = 10;
    /** The callers that queued during an incident are served after it. */
    private static final int RECOVERY_MILLIS = 10_000;

    /** An older borrow may be a leak that has nothing to do with the stall. */
    private static final int MAX_BUILD_UP_MILLIS = 60_000;

    private final List<Sample> samples;
    private final double usualMillis;
    private final BitSet leftOut = new BitSet();
    private boolean ongoing;

    private Stalls(List<Sample> samples) {
        this.samples = samples;
        usualMillis = Math.max(1, usualUsage(samples));
        double backlog = 0;
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            boolean stalled = isStalled(i);
            if (stalled && !ongoing) {
                // The pool has been filling since the first borrow got stuck.
                leaveOut(i, -1, Math.min(sample.getOr(Metric.OLDEST_BORROW, 0), MAX_BUILD_UP_MILLIS));
            }
            ongoing = stalled || isCutOff(sample);
            if (endsStall(sample)) {
                leaveOut(i, -1, sample.getOr(Metric.USAGE_MAX, borrowedMillis(sample) / capacity(sample)));
            }
            boolean incident = ongoing || endsStall(sample);
            // A backlog keeps getting shorter, unlike the queue of a pool that is too small.
            double waiting = sample.getOr(Metric.WAITING, 0);
            boolean draining = leftOut.get(i) && waiting > 0 && waiting < backlog;
            backlog = incident ? Double.POSITIVE_INFINITY : Math.min(backlog, waiting);
            if (incident || draining) {
                leaveOut(i, 1, sample.get(Metric.INTERVAL) + RECOVERY_MILLIS);
            }
        }
    }

    public static Stalls in(List<Sample> all) {
        return new Stalls(all.stream()
                .filter(sample -> sample.has(Metric.BORROWS) && sample.get(Metric.INTERVAL) > 0)
                .toList());
    }

    /** Those that count borrows. */
    public List<Sample> samples() {
        return samples;
    }

    /** Those outside incidents. */
    public List<Sample> calm() {
        return IntStream.range(0, samples.size())
                .filter(index -> !leftOut.get(index))
                .mapToObj(samples::get)
                .toList();
    }

    /** Whether an incident reaches into this range of epoch milliseconds. */
    public boolean overlaps(long from, long to) {
        for (int first = leftOut.nextSetBit(0); first >= 0; first = leftOut.nextSetBit(leftOut.nextClearBit(first))) {
            Sample start = samples.get(first);
            // It began in the sample before the first that is stalled throughout.
            if (to > start.time() - 2 * start.get(Metric.INTERVAL)
                    && from < samples.get(leftOut.nextClearBit(first) - 1).time()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the last sample shows one. */
    public boolean isOngoing() {
        return ongoing;
    }

    /** The median over all returns, each taken at its sample's mean. */
    private static double usualUsage(List<Sample> samples) {
        List<Sample> timed = samples.stream()
                .filter(sample -> sample.has(Metric.USAGE_MEAN))
                .sorted(Comparator.comparingDouble(sample -> sample.get(Metric.USAGE_MEAN)))
                .toList();
        double left = timed.stream().mapToDouble(Stalls::returns).sum() / 2;
        for (Sample sample : timed) {
            left -= returns(sample);
            if (left <= 0) {
                return sample.get(Metric.USAGE_MEAN);
            }
        }
        return 0;
    }

    private static double returns(Sample sample) {
        return sample.getOr(Metric.RETURNS, sample.get(Metric.BORROWS));
    }

    /** The total usage time of the borrows that ended in this sample. */
    static double borrowedMillis(Sample sample) {
        return returns(sample) * sample.getOr(Metric.USAGE_MEAN, 0);
    }

    /** The most connections that the pool can have had in use; NaN if unknown. */
    static double capacity(Sample sample) {
        double size = sample.getOr(Metric.MAX_SIZE, sample.get(Metric.TOTAL));
        return Math.max(size, sample.getOr(Metric.PEAK_ACTIVE, sample.getOr(Metric.ACTIVE, 0)));
    }

    private static boolean isFull(Sample sample) {
        return sample.get(Metric.ACTIVE) >= sample.get(Metric.MAX_SIZE) || sample.get(Metric.WAITING) > 0;
    }

    /** Full throughout, and far fewer connections came back than usual. */
    private boolean isStalled(int index) {
        Sample sample = samples.get(index);
        double interval = sample.get(Metric.INTERVAL);
        boolean throughout = sample.has(Metric.OLDEST_BORROW)
                ? sample.get(Metric.OLDEST_BORROW) >= interval
                : index > 0 && isFull(samples.get(index - 1));
        double expected = sample.get(Metric.ACTIVE) * interval / usualMillis;
        boolean overdue = sample.get(Metric.OLDEST_BORROW) > STALL_FACTOR * usualMillis;
        return isFull(sample)
                && throughout
                && (expected >= STALL_FACTOR || overdue)
                && returns(sample) < expected / STALL_FACTOR;
    }

    /** Callers timed out although the pool had room to open more. */
    private static boolean isCutOff(Sample sample) {
        return sample.get(Metric.TIMEOUTS) > 0
                && sample.getOr(Metric.PEAK_ACTIVE, sample.get(Metric.TOTAL)) < sample.get(Metric.MAX_SIZE);
    }

    /** Borrows came back that were far longer than usual, and longer together than the pool could fit in the sample. */
    private boolean endsStall(Sample sample) {
        double longest = sample.getOr(Metric.USAGE_MAX, sample.get(Metric.USAGE_MEAN));
        return longest > STALL_FACTOR * usualMillis
                && sample.get(Metric.USAGE_MEAN) > 2 * usualMillis
                && borrowedMillis(sample) > capacity(sample) * sample.get(Metric.INTERVAL);
    }

    private void leaveOut(int from, int step, double millis) {
        double left = millis;
        for (int i = from; i >= 0 && i < samples.size() && left > 0; i += step) {
            leftOut.set(i);
            left -= samples.get(i).get(Metric.INTERVAL);
        }
    }
}
