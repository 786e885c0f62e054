package dev.poolscope.budget;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What callers asked of one pool over a stretch of time.
 *
 * @param load connections that they would keep busy if none had to wait, in the pool's busy moments
 * @param peak the most that were in use at once
 * @param starved whether they had to wait although as many connections as it has now were doing work, and not leaked
 */
public record Demand(double load, int peak, boolean starved) {
    private static final double BUSY_MOMENTS = 0.95;
    private static final int QUEUED_SAMPLES = 3;
    private static final double QUEUED_SHARE = 0.02;
    private static final long MIN_IDLE_MILLIS = 1_000;

    /** Empty if the pool was never seen running, or only for a moment in which nothing was in use. */
    static Optional<Demand> of(List<Sample> all) {
        List<Sample> samples = all.stream()
                .filter(sample -> sample.has(Metric.ACTIVE)
                        && sample.getOr(Metric.TOTAL, 1) + callers(sample) + sample.getOr(Metric.BORROWS, 0) > 0)
                .toList();
        if (samples.isEmpty()) {
            return Optional.empty();
        }
        double meanActive = samples.stream()
                .mapToDouble(sample -> sample.get(Metric.ACTIVE))
                .average()
                .orElseThrow();
        double mostCallers = samples.stream().mapToDouble(Demand::callers).max().orElseThrow();
        if (mostCallers == 0 && samples.getLast().time() - samples.getFirst().time() < MIN_IDLE_MILLIS) {
            // A busy pool with short borrows looks the same.
            return Optional.empty();
        }
        double usage = meanUsage(samples);
        double size = samples.getLast().get(Metric.MAX_SIZE);
        double[] offered = samples.stream()
                .mapToDouble(sample -> offered(sample, usage))
                .sorted()
                .toArray();
        // One long borrow in a short interval would read as many.
        double busy = Math.min(mostCallers, offered[(int) Math.ceil(BUSY_MOMENTS * offered.length) - 1]);
        return Optional.of(new Demand(
                Math.max(busy, meanActive),
                (int) samples.stream().mapToDouble(Demand::inUse).max().orElseThrow(),
                busy >= meanActive / 2 && wentShort(size, samples)));
    }

    /** Such as "6.4, starved". */
    public String describe() {
        return String.format(Locale.ROOT, "%.1f%s", load, starved ? ", starved" : "");
    }

    Demand atLeast(Demand other) {
        return new Demand(Math.max(load, other.load), Math.max(peak, other.peak), starved || other.starved);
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

    /** Moments of waiting, as when a pool starts or its JVM stalls, are no shortage unless a caller was turned away. */
    private static boolean wentShort(double size, List<Sample> samples) {
        // A queue from before the pool was enlarged does not count.
        List<Sample> full =
                samples.stream().filter(sample -> inUse(sample) >= size).toList();
        long queued =
                full.stream().filter(sample -> sample.get(Metric.WAITING) > 0).count();
        return queued >= Math.max(Math.min(QUEUED_SAMPLES, samples.size()), QUEUED_SHARE * samples.size())
                || full.stream()
                        .anyMatch(sample -> sample.getOr(Metric.TIMEOUTS, 0) + sample.getOr(Metric.REFUSALS, 0) > 0);
    }

    private static double meanUsage(List<Sample> samples) {
        double returns = 0;
        double millis = 0;
        for (Sample sample : samples) {
            if (sample.has(Metric.USAGE_MEAN) && sample.has(Metric.RETURNS)) {
                returns += sample.get(Metric.RETURNS);
                millis += sample.get(Metric.RETURNS) * sample.get(Metric.USAGE_MEAN);
            }
        }
        return returns == 0 ? 0 : millis / returns;
    }

    /** Little's law on all who asked, served or not. Without timings, a queue counts for at most a doubling. */
    private static double offered(Sample sample, double usageMillis) {
        double load = Queueing.busyConnections(ObservedDemand.rate(sample), usageMillis);
        double active = sample.get(Metric.ACTIVE);
        return Double.isFinite(load) ? load : active + Math.min(active, sample.getOr(Metric.WAITING, 0));
    }
}
