package dev.poolscope.analysis;

import dev.poolscope.history.Rollup;
import dev.poolscope.model.Metric;
import dev.poolscope.model.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a pool was asked for while it was watched.
 *
 * @param perSecond borrows, timeouts and refusals, in the busiest stretch
 * @param usageMillis the mean in that stretch
 * @param stretchBorrows how many borrows those two figures rest on
 * @param peak the most connections that were in use at once; NaN if unknown
 * @param exactPeak whether the source keeps peaks between samples
 * @param wholeMillis whether the source rounds usage times down to milliseconds, which the mean makes up for
 * @param queued whether callers had to wait, so that more may have been wanted than was seen
 * @param unreturned connections that stayed out throughout, beyond what usage times account for
 */
public record ObservedDemand(
        double seconds,
        long borrows,
        double perSecond,
        double usageMillis,
        double stretchBorrows,
        double peak,
        boolean exactPeak,
        boolean wholeMillis,
        boolean queued,
        int unreturned) {
    /** Shorter stretches would take the chance bunching of arrivals, which Erlang C allows for, for a higher rate. */
    private static final int STRETCH_MILLIS = 10_000;
    /** With so many borrows a rate is known well enough to stand by itself, without the idle time around it. */
    private static final int BURST_BORROWS = 200;
    /** So many standard errors above an estimate lies the value that it stays under 19 times in 20. */
    private static final double MARGIN = 1.645;

    /** Empty if no sample has both borrows and a usage time. */
    public static Optional<ObservedDemand> of(List<Sample> all, boolean wholeMillis) {
        List<Sample> samples = all.stream()
                .filter(sample -> sample.has(Metric.BORROWS) && sample.get(Metric.INTERVAL) > 0)
                .toList();
        Sample whole = samples.isEmpty() ? null : Rollup.of(samples);
        if (whole == null || !whole.has(Metric.USAGE_MEAN) || whole.get(Metric.BORROWS) == 0) {
            return Optional.empty();
        }
        Sample busiest = stretches(samples).stream()
                .filter(stretch -> stretch.has(Metric.USAGE_MEAN))
                .max(Comparator.comparingDouble(ObservedDemand::busy))
                .orElse(whole);
        double fewestActive = samples.stream()
                .mapToDouble(sample -> sample.getOr(Metric.ACTIVE, 0))
                .min()
                .orElse(0);
        boolean heldThroughout = whole.get(Metric.OLDEST_BORROW) >= whole.get(Metric.INTERVAL) / 2;
        double peak = whole.getOr(Metric.PEAK_ACTIVE, whole.get(Metric.ACTIVE));
        return Optional.of(new ObservedDemand(
                whole.get(Metric.INTERVAL) / 1_000,
                Math.round(whole.get(Metric.BORROWS)),
                rate(busiest),
                busiest.get(Metric.USAGE_MEAN) + (wholeMillis ? 0.5 : 0),
                Math.max(1, busiest.get(Metric.BORROWS)),
                peak,
                whole.has(Metric.PEAK_ACTIVE),
                wholeMillis,
                peak >= whole.get(Metric.MAX_SIZE) || whole.get(Metric.WAITING) > 0 || whole.get(Metric.TIMEOUTS) > 0,
                heldThroughout ? (int) Math.max(0, Math.round(fewestActive - busy(whole))) : 0));
    }

    /** One that ends at each sample; the whole if it is shorter than a stretch. */
    private static List<Sample> stretches(List<Sample> samples) {
        List<Sample> stretches = new ArrayList<>();
        int start = 0;
        double millis = 0;
        for (int end = 1; end <= samples.size(); end++) {
            millis += samples.get(end - 1).get(Metric.INTERVAL);
            while (millis - samples.get(start).get(Metric.INTERVAL) >= STRETCH_MILLIS) {
                millis -= samples.get(start++).get(Metric.INTERVAL);
            }
            if (millis >= STRETCH_MILLIS || end == samples.size()) {
                stretches.add(withoutIdleEnds(samples.subList(start, end)));
            }
        }
        return stretches;
    }

    private static Sample withoutIdleEnds(List<Sample> stretch) {
        Predicate<Sample> idle = sample -> sample.get(Metric.BORROWS) == 0;
        Sample burst = Rollup.of(stretch.stream().dropWhile(idle).toList().reversed().stream()
                .dropWhile(idle)
                .toList());
        return burst.get(Metric.BORROWS) >= BURST_BORROWS ? burst : Rollup.of(stretch);
    }

    /** How many callers asked for a connection a second, served or not. */
    public static double rate(Sample sample) {
        double asked = sample.get(Metric.BORROWS) + sample.getOr(Metric.TIMEOUTS, 0) + sample.getOr(Metric.REFUSALS, 0);
        return asked * 1_000 / sample.get(Metric.INTERVAL);
    }

    private static double busy(Sample sample) {
        return Queueing.busyConnections(rate(sample), sample.get(Metric.USAGE_MEAN));
    }

    public double busy() {
        double busy = Queueing.busyConnections(perSecond, usageMillis);
        // A borrow that outlasts the stretch brings all its time into it.
        return exactPeak && !queued ? Math.min(busy, peak) : busy;
    }

    /** With a margin for chance: the count of borrows and their mean usage each err by about one in its square root. */
    public double busyAtMost() {
        return busy() * Math.min(2, 1 + MARGIN * Math.sqrt(2 / stretchBorrows));
    }
}
