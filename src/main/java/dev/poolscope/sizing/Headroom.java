package dev.poolscope.sizing;

import java.util.Locale;

/**
 * The traffic that a size is to carry beyond what was seen.
 *
 * @param peak as a multiple of the traffic that was seen
 * @param replicas how many are to carry it; each takes its part of one that is lost
 * @param sharing how many shared the traffic that was seen, which is more during a deploy
 */
public record Headroom(double peak, int replicas, int sharing) {
    public static final Headroom NONE = new Headroom(1, 1, 1);

    private static final double USUAL_PEAK = 1.25;

    public static Headroom of(int replicas) {
        return of(replicas, replicas);
    }

    static Headroom of(int replicas, int sharing) {
        return new Headroom(USUAL_PEAK, replicas, sharing);
    }

    public double traffic() {
        return peak * sharing / Math.max(1, replicas - 1);
    }

    /** A clause that begins with its comma; empty if there is no headroom. */
    String clause() {
        return traffic() == 1
                ? ""
                : String.format(Locale.ROOT, ", with room for a peak of %.0f%% more", 100 * (peak - 1))
                        + (replicas > 1 ? " and a lost replica" : "");
    }
}
