package dev.poolscope.change;

import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Says whether a replica has got worse since its resize. It is held against its own past, with allowance for whatever
 * has changed in the other replicas too.
 *
 * @param ticks how many samples the whole watch has
 */
record CanaryJudge(Samples canary, List<Samples> others, int oldMaximum, int newMaximum, int ticks) {
    /** How many times its usual value a figure must reach. */
    private static final double MARGIN = 1.5;
    /** A pause or a burst is shorter than this share of the watch. */
    private static final double LASTING = 1 / 3.0;

    private static final double MIN_QUEUE = 1;
    private static final double MIN_SLOWDOWN_MS = 5;
    /** Slower borrows are a fair price if the service gains this share of what the added connections could do. */
    private static final double FAIR_GAIN = 0.25;

    private static final int MIN_BORROWS = 20;

    /** One replica's samples on each side of the resize. */
    record Samples(List<Sample> before, List<Sample> after) {
        private Optional<Sample> at(long time) {
            return after.stream().filter(sample -> sample.time() == time).findAny();
        }
    }

    /** A clause on what is worse. */
    Optional<String> harm() {
        return timeouts().or(this::queue).or(this::slowerHolds);
    }

    /** A clause on why the lack of harm proves nothing. */
    Optional<String> whyUntested() {
        Sample total = Rollup.of(canary.after);
        boolean idle = total.has(Metric.BORROWS)
                ? total.get(Metric.BORROWS) < MIN_BORROWS
                : !lasts(sample -> sample.get(Metric.ACTIVE) > 0);
        if (idle) {
            return Optional.of(
                    total.get(Metric.BORROWS) > 0
                            ? "was nearly idle, with " + Words.count((long) total.get(Metric.BORROWS), "borrow")
                            : "was idle");
        }
        return newMaximum > oldMaximum && canary.after.stream().noneMatch(this::usesNewConnections)
                ? Optional.of("never used more than its former " + Words.count(oldMaximum, "connection"))
                : Optional.empty();
    }

    /** The signs of harm that its pool does not report, so that {@link #harm} could not look for them. */
    List<String> unseen() {
        var unseen = new ArrayList<String>();
        if (!sees(CanaryJudge::queue)) {
            unseen.add("waiting callers");
        }
        if (!sees(sample -> sample.getOr(Metric.TIMEOUTS, sample.get(Metric.REFUSALS)))) {
            unseen.add("timeouts");
        }
        if (newMaximum > oldMaximum && !sees(CanaryJudge::usage)) {
            unseen.add("usage times");
        }
        return unseen;
    }

    private boolean sees(ToDoubleFunction<Sample> figure) {
        return canary.after.stream().mapToDouble(figure).anyMatch(Double::isFinite);
    }

    private Optional<String> timeouts() {
        double failures = failures(canary.after);
        // Callers that queued before the resize may time out after it.
        double backlog = canary.before.isEmpty() ? 0 : queue(canary.before.getLast());
        if (failures == 0 || (backlog >= MIN_QUEUE && quantile(canary.after, CanaryJudge::queue, 0.5) <= backlog)) {
            return Optional.empty();
        }
        double rise = median(others.stream().map(other -> failureShare(other.after) - failureShare(other.before)));
        double share = Math.max(failureShare(canary.before), failureShare(lastOf(canary.before)));
        double expected = (share + Math.max(0, rise)) * attempts(canary.after);
        return failures > MARGIN * expected + 3 * Math.sqrt(expected)
                ? Optional.of(Words.count((long) failures, "caller") + " timed out, where "
                        + (expected < 0.5 ? "none" : "about " + Math.round(expected))
                        + " would have at its old size")
                : Optional.empty();
    }

    private Optional<String> queue() {
        double usual = usual(canary.before, CanaryJudge::queue);
        Predicate<Sample> isLonger = sample -> {
            double rise = median(others.stream()
                    .flatMap(other -> other.at(sample.time()).stream()
                            .map(now -> queue(now) - quantile(other.before, CanaryJudge::queue, 0.5))));
            return queue(sample) >= MIN_QUEUE + MARGIN * (usual + Math.max(0, rise));
        };
        return lasts(isLonger)
                ? Optional.of(String.format(
                        Locale.ROOT,
                        "its queue grew from %.0f to %s",
                        usual,
                        Words.count(Math.round(typical(isLonger, CanaryJudge::queue)), "caller")))
                : Optional.empty();
    }

    private Optional<String> slowerHolds() {
        double usual = usual(canary.before, CanaryJudge::usage);
        if (newMaximum <= oldMaximum || usual == 0 || gainedThroughput()) {
            return Optional.empty();
        }
        double busyBefore = all().mapToDouble(one -> quantile(one.before, sample -> sample.get(Metric.ACTIVE), 0.5))
                .sum();
        Predicate<Sample> isSlower = sample -> {
            // On a saturated server, the added connections slow every replica in proportion. Only the rest of the
            // others' slowdown has another cause.
            double crowding = 1 + Math.max(0, sample.get(Metric.ACTIVE) - oldMaximum) / Math.max(1, busyBefore);
            double slowdown = median(others.stream()
                    .flatMap(other -> other.at(sample.time()).stream()
                            .map(now -> usage(now) / quantile(other.before, CanaryJudge::usage, 0.5))));
            double allowed = usual * Math.max(1, slowdown / crowding);
            return usesNewConnections(sample) && usage(sample) >= Math.max(MARGIN * allowed, allowed + MIN_SLOWDOWN_MS);
        };
        return lasts(isSlower)
                ? Optional.of("its borrows took " + Durations.describe(typical(isSlower, CanaryJudge::usage))
                        + " instead of " + Durations.describe(quantile(canary.before, CanaryJudge::usage, 0.5))
                        + ", and the service did little more work")
                : Optional.empty();
    }

    /** The whole service counts, since a larger pool also gains by taking the others' share of the server. */
    private boolean gainedThroughput() {
        double gain = all().mapToDouble(one -> rate(one.after) - rate(one.before))
                .filter(Double::isFinite)
                .sum();
        double added = quantile(canary.after, sample -> sample.get(Metric.ACTIVE), 0.5) / oldMaximum - 1;
        return gain >= FAIR_GAIN * rate(canary.before) * Math.max(1, added);
    }

    private boolean usesNewConnections(Sample sample) {
        return sample.getOr(Metric.PEAK_ACTIVE, sample.get(Metric.ACTIVE)) > oldMaximum;
    }

    private boolean lasts(Predicate<Sample> condition) {
        return canary.after.stream().filter(condition).count() >= Math.max(2, LASTING * ticks);
    }

    private double typical(Predicate<Sample> condition, ToDoubleFunction<Sample> figure) {
        return quantile(canary.after.stream().filter(condition).toList(), figure, 0.5);
    }

    private Stream<Samples> all() {
        return Stream.concat(Stream.of(canary), others.stream());
    }

    /** A high value of the whole past, or the middle of its end if trouble had only just begun. */
    private double usual(List<Sample> past, ToDoubleFunction<Sample> figure) {
        return Math.max(quantile(past, figure, 0.8), quantile(lastOf(past), figure, 0.5));
    }

    private List<Sample> lastOf(List<Sample> past) {
        return past.subList(Math.max(0, past.size() - (int) Math.ceil(LASTING * ticks)), past.size());
    }

    /** The callers that wait now, or on average by Little's law, which sees the bursts between two samples. */
    private static double queue(Sample sample) {
        double mean = sample.get(Metric.ACQUIRE_MEAN) * attempts(List.of(sample)) / sample.get(Metric.INTERVAL);
        return Double.isFinite(mean) ? Math.max(sample.getOr(Metric.WAITING, 0), mean) : sample.get(Metric.WAITING);
    }

    /** Where nothing came back at all, the oldest borrow shows how slow they are. */
    private static double usage(Sample sample) {
        return sample.get(Metric.RETURNS) == 0 ? sample.get(Metric.OLDEST_BORROW) : sample.get(Metric.USAGE_MEAN);
    }

    private static double rate(List<Sample> samples) {
        return sum(samples, Metric.RETURNS) / sum(samples, Metric.INTERVAL);
    }

    private static double failures(List<Sample> samples) {
        return sum(samples, Metric.TIMEOUTS) + sum(samples, Metric.REFUSALS);
    }

    private static double attempts(List<Sample> samples) {
        return sum(samples, Metric.BORROWS) + failures(samples);
    }

    private static double failureShare(List<Sample> samples) {
        return failures(samples) / Math.max(1, attempts(samples));
    }

    private static double sum(List<Sample> samples, Metric metric) {
        return samples.stream().mapToDouble(sample -> sample.getOr(metric, 0)).sum();
    }

    private static double quantile(List<Sample> samples, ToDoubleFunction<Sample> figure, double share) {
        return quantile(samples.stream().map(figure::applyAsDouble), share);
    }

    private static double median(Stream<Double> values) {
        return quantile(values, 0.5);
    }

    /** Of the values that are known; 0 if none is. */
    private static double quantile(Stream<Double> values, double share) {
        List<Double> known = values.filter(Double::isFinite).sorted().toList();
        return known.isEmpty() ? 0 : known.get((int) Math.round(share * (known.size() - 1)));
    }
}
