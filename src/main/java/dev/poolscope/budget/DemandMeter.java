package dev.poolscope.budget;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.DoubleSummaryStatistics;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/** Works out a pool's {@link Demand} from its samples, oldest first, and keeps one number of each. */
final class DemandMeter {
    private static final double BUSY_MOMENTS = 0.95;
    private static final int QUEUED_SAMPLES = 3;
    private static final double QUEUED_SHARE = 0.02;
    private static final long MIN_WATCHED_MILLIS = 1_000;

    private final DoubleSummaryStatistics active = new DoubleSummaryStatistics();
    private final DoubleStream.Builder rates = DoubleStream.builder();
    private final DoubleStream.Builder untimedLoads = DoubleStream.builder();

    /** How many samples had a queue, by the connections in use. */
    private final NavigableMap<Double, Integer> queues = new TreeMap<>();

    private double mostInUseWhenTurnedAway = -1;
    private double mostInUse;
    private double mostCallers;
    private double returns;
    private double usageMillis;
    private double lastSize;
    private long start;
    private long end;

    void add(Sample sample) {
        if (!sample.has(Metric.ACTIVE)
                || sample.getOr(Metric.TOTAL, 1) + callers(sample) + sample.getOr(Metric.BORROWS, 0) <= 0) {
            return;
        }
        start = active.getCount() == 0 ? sample.time() - (long) sample.getOr(Metric.INTERVAL, 0) : start;
        end = sample.time();
        lastSize = sample.get(Metric.MAX_SIZE);
        double now = sample.get(Metric.ACTIVE);
        double inUse = inUse(sample);
        active.accept(now);
        mostInUse = Math.max(mostInUse, inUse);
        mostCallers = Math.max(mostCallers, callers(sample));
        if (sample.has(Metric.USAGE_MEAN) && sample.has(Metric.RETURNS)) {
            returns += sample.get(Metric.RETURNS);
            usageMillis += sample.get(Metric.RETURNS) * sample.get(Metric.USAGE_MEAN);
        }
        double rate = ObservedDemand.rate(sample);
        if (Double.isFinite(rate)) {
            rates.add(rate);
        } else {
            // Without timings, a queue counts for at most a doubling.
            untimedLoads.add(now + Math.min(now, sample.getOr(Metric.WAITING, 0)));
        }
        if (sample.get(Metric.WAITING) > 0) {
            queues.merge(inUse, 1, Integer::sum);
        }
        if (sample.getOr(Metric.TIMEOUTS, 0) + sample.getOr(Metric.REFUSALS, 0) > 0) {
            mostInUseWhenTurnedAway = Math.max(mostInUseWhenTurnedAway, inUse);
        }
    }

    /** Call it once. Empty if the pool was never seen running, or only for a moment. */
    Optional<Demand> result() {
        // A busy pool may be caught idle.
        if (end - start < MIN_WATCHED_MILLIS) {
            return Optional.empty();
        }
        double usage = returns == 0 ? 0 : usageMillis / returns;
        // Little's law on all who asked, served or not.
        double[] offered = DoubleStream.concat(
                        rates.build().map(rate -> Queueing.busyConnections(rate, usage)), untimedLoads.build())
                .sorted()
                .toArray();
        // One long borrow in a short interval would read as many.
        double busy = Math.min(mostCallers, offered[(int) Math.ceil(BUSY_MOMENTS * offered.length) - 1]);
        return Optional.of(new Demand(
                Math.max(busy, active.getAverage()), (int) mostInUse, busy >= active.getAverage() / 2 && wentShort()));
    }

    /** Moments of waiting, as when a pool starts or its JVM stalls, are no shortage unless a caller was turned away. */
    private boolean wentShort() {
        // A queue from before the pool was enlarged does not count.
        int queued = queues.tailMap(lastSize).values().stream()
                .mapToInt(count -> count)
                .sum();
        double samples = (double) active.getCount();
        return queued >= Math.max(Math.min(QUEUED_SAMPLES, samples), QUEUED_SHARE * samples)
                || mostInUseWhenTurnedAway >= lastSize;
    }

    static double inUse(Sample sample) {
        // A borrow between two readings had a connection, although neither shows it.
        return Math.max(
                sample.getOr(Metric.PEAK_ACTIVE, sample.get(Metric.ACTIVE)),
                Math.min(1, sample.getOr(Metric.BORROWS, 0)));
    }

    private static double callers(Sample sample) {
        return inUse(sample)
                + sample.getOr(Metric.PEAK_WAITING, sample.getOr(Metric.WAITING, 0))
                + sample.getOr(Metric.REFUSALS, 0);
    }
}
