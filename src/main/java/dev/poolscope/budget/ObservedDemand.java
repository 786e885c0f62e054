package dev.poolscope.budget;

import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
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
 * @param unreturned connections that are out lately, beyond what usage times account for
 * @param inUse connections that were out at the last sample
 * @param size the pool's maximum at the last sample; 0 if unknown
 * @param incidentSeconds the time that was left out of the other figures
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
        int unreturned,
        int inUse,
        int size,
        double incidentSeconds) {
    /** Over a shorter stretch, random bursts would look like a higher rate. Erlang C already allows for them. */
    public static final int STRETCH_MILLIS = 10_000;
    /** A stretch with this many borrows gives a reliable rate without the idle time around it. */
    private static final int BURST_BORROWS = 200;
    /** The z-score of a one-sided 95% confidence bound. */
    private static final double MARGIN = 1.645;

    /** A source may report in one sample what a scrape interval of this length has gathered. */
    private static final int MAX_SCRAPE_MILLIS = 60_000;

    /**
     * Empty if no sample has both borrows and a usage time.
     *
     * @throws NoAdviceException if the samples show only an incident, or cannot be true
     */
    public static Optional<ObservedDemand> of(List<Sample> all, boolean wholeMillis) {
        Stalls stalls = Stalls.in(all);
        List<Sample> samples = stalls.samples();
        Sample watched = Rollup.of(samples);
        if (!isTimed(watched)) {
            return Optional.empty();
        }
        List<Sample> calm = stalls.calm();
        Sample whole = Rollup.of(calm);
        if (stalls.isOngoing() || !isTimed(whole)) {
            throw new NoAdviceException("the pool " + (stalls.isOngoing() ? "is" : "was")
                    + " stalled or cut off from its server, which no size mends. See its findings, and watch it again"
                    + " afterwards.");
        }
        requirePossible(whole);
        Sample busiest = stretches(calm).stream()
                .filter(stretch -> stretch.has(Metric.USAGE_MEAN))
                .max(Comparator.comparingDouble(ObservedDemand::busy))
                .orElse(whole);
        double usage = busiest.get(Metric.USAGE_MEAN) + (wholeMillis ? 0.5 : 0);
        double peak =
                whole.getOr(Metric.PEAK_ACTIVE, peakAtLeast(whole, Queueing.busyConnections(rate(busiest), usage)));
        Sample last = all.reversed().stream()
                .filter(sample -> sample.has(Metric.ACTIVE))
                .findFirst()
                .orElse(samples.getLast());
        return Optional.of(new ObservedDemand(
                whole.get(Metric.INTERVAL) / 1_000,
                Math.round(whole.get(Metric.BORROWS)),
                rate(busiest),
                usage,
                Math.max(1, busiest.get(Metric.BORROWS)),
                peak,
                whole.has(Metric.PEAK_ACTIVE),
                wholeMillis,
                peak >= whole.get(Metric.MAX_SIZE) || whole.get(Metric.WAITING) > 0 || whole.get(Metric.TIMEOUTS) > 0,
                unreturned(samples),
                (int) last.getOr(Metric.ACTIVE, 0),
                (int) last.getOr(Metric.MAX_SIZE, 0),
                (watched.get(Metric.INTERVAL) - whole.get(Metric.INTERVAL)) / 1_000));
    }

    private static boolean isTimed(Sample whole) {
        return whole.has(Metric.USAGE_MEAN) && whole.get(Metric.BORROWS) > 0;
    }

    private static void requirePossible(Sample whole) {
        double millis = whole.get(Metric.INTERVAL) + MAX_SCRAPE_MILLIS + whole.getOr(Metric.USAGE_MAX, 0);
        if (Stalls.borrowedMillis(whole) > 2 * Stalls.capacity(whole) * millis) {
            throw new NoAdviceException("the source reports more use than "
                    + Words.count(Math.round(Stalls.capacity(whole)), "connection")
                    + " can give. If several instances share its address, attach to each.");
        }
    }

    /** Without peaks between samples: no fewer than were seen, nor than were busy on average. */
    private static double peakAtLeast(Sample whole, double busy) {
        double capacity = Stalls.capacity(whole);
        return Math.max(whole.getOr(Metric.ACTIVE, 0), Math.ceil(busy > capacity ? capacity : busy));
    }

    /** Judged by the last stretch, since a leak may have begun at any time. */
    public static int unreturned(List<Sample> samples) {
        int start = samples.size();
        for (double millis = 0; start > 0 && millis < STRETCH_MILLIS; ) {
            millis += samples.get(--start).get(Metric.INTERVAL);
        }
        List<Sample> recent = samples.subList(start, samples.size());
        Sample lately = Rollup.of(recent);
        DoubleSummaryStatistics active = recent.stream()
                .mapToDouble(sample -> sample.getOr(Metric.ACTIVE, 0))
                .summaryStatistics();
        double working = Stalls.borrowedMillis(lately) / lately.get(Metric.INTERVAL);
        double excess = active.getAverage() - working;
        // Without the age of borrows, the excess must be more than chance explains.
        boolean held = lately.has(Metric.OLDEST_BORROW)
                ? lately.get(Metric.OLDEST_BORROW) >= lately.get(Metric.INTERVAL) / 2
                : excess > Math.sqrt(working);
        return held ? (int) Math.max(0, Math.min(active.getMin(), Math.ceil(excess))) : 0;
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

    public ObservedDemand withInUse(int now) {
        return new ObservedDemand(
                seconds,
                borrows,
                perSecond,
                usageMillis,
                stretchBorrows,
                peak,
                exactPeak,
                wholeMillis,
                queued,
                unreturned,
                now,
                size,
                incidentSeconds);
    }

    public double busy() {
        // A borrow that outlasts the stretch brings all its time into it, and callers that timed out held nothing.
        return Math.min(Queueing.busyConnections(perSecond, usageMillis), peak);
    }

    /** With a margin for chance: the count of borrows and their mean usage each err by about one in its square root. */
    public double busyAtMost() {
        return busy() * Math.min(2, 1 + MARGIN * Math.sqrt(2 / stretchBorrows));
    }
}
