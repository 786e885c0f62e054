package dev.poolscope.sizing;

import dev.poolscope.util.Words;

/** The smallest size on a curve that gives 95% of the best throughput, and what can be said about it. */
final class Knee {
    static final double GOOD = 0.95;
    /** A size that is sure to give this share needs no more readings. */
    static final double FAIR = 0.93;
    /** Standard errors on each side of a 90% interval. */
    static final double INTERVAL = 1.645;
    /** No size is named that may give less than this share. */
    private static final double POOR = 0.75;
    /** A size too small costs more than one too large, so it must be good by this many standard errors. */
    private static final double LEAN = 0.7;

    private final Curve curve;
    private final Curve.Level best;
    private final int size;

    Knee(Curve curve) {
        this.curve = curve;
        best = curve.best();
        size = smallestGood(-LEAN, curve.top());
    }

    private int smallestGood(double errors, int otherwise) {
        return curve.sizes().headSet(otherwise, false).stream()
                .filter(other -> curve.at(other).plus(errors) >= GOOD * best())
                .findFirst()
                .orElse(otherwise);
    }

    int size() {
        return size;
    }

    double best() {
        return best.perSecond();
    }

    boolean isSafe(double errors) {
        return share(-errors) >= FAIR;
    }

    /** The answer's share of the best throughput, moved by so many standard errors. */
    private double share(double errors) {
        Curve.Level own = curve.at(size);
        return Math.clamp((own.perSecond() + errors * Math.hypot(own.error(), best.error())) / best(), 0, 1);
    }

    /** Whether the last connections added at least half of what they could. */
    boolean isRising() {
        int end = curve.sizes().last();
        Integer before = curve.sizes().floor((int) (0.75 * end));
        return before == null
                ? end == size
                : curve.at(end).perSecond() / curve.at(before).perSecond() >= Math.sqrt((double) end / before)
                        && size > 0.85 * end;
    }

    Conclusion conclusion(int largest) {
        int end = curve.sizes().last();
        if (end == largest && curve.sizes().size() > 1 && isRising()) {
            return Conclusion.inconclusive(
                    "throughput still rises at the limit of " + connections(end) + ", to "
                            + measured(end)
                            + ", so this load does not saturate the server; search for a p99 at your rate, or allow larger sizes");
        }
        String evidence = Words.count(curve.rounds(), "round");
        if (curve.rounds() < 2 || share(-INTERVAL) < POOR) {
            return Conclusion.inconclusive(evidence + " cannot settle it; allow more time");
        }
        int low = smallestGood(INTERVAL, size);
        int upTo = goodUpTo();
        return Conclusion.found(
                size,
                upTo,
                why(upTo, end),
                "With 90% confidence it gives " + Words.percent(share(-INTERVAL)) + " to "
                        + Words.percent(share(INTERVAL))
                        + " of the best" + (low < size ? ", and as few as " + low + " may do" : "") + " (" + evidence
                        + "; slices vary by " + Words.percent(curve.noise()) + ").");
    }

    private int goodUpTo() {
        return curve.sizes().tailSet(size, false).stream()
                .takeWhile(other -> curve.at(other).plus(INTERVAL) >= GOOD * best())
                .filter(other -> curve.at(other).perSecond() >= GOOD * best())
                .reduce(size, Math::max);
    }

    private String why(int upTo, int end) {
        String found = "the fewest that give 95% of the best throughput, at " + measured(size)
                + (upTo > size ? "; up to " + upTo + " are as good" : "");
        if (upTo < end && curve.lead(size, end) > INTERVAL) {
            return found + (upTo > size ? ", and" : ";") + " larger pools slow the server down, to " + measured(end)
                    + " with " + end;
        }
        return found + (upTo > size ? ", and no faster" : "");
    }

    private String measured(int other) {
        return Conclusion.rate(curve.measured(other).perSecond());
    }

    static String connections(int size) {
        return Words.count(size, "connection");
    }
}
