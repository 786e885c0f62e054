package dev.poolscope.budget;

import java.util.Locale;

/**
 * What callers asked of one pool over a stretch of time.
 *
 * @param load connections that they would keep busy if none had to wait, in the pool's busy moments
 * @param peak the most that were in use at once
 * @param starved whether they had to wait although as many connections as it has now were doing work, and not leaked
 */
public record Demand(double load, int peak, boolean starved) {
    /** Such as "6.4, starved". */
    public String describe() {
        return String.format(Locale.ROOT, "%.1f%s", load, starved ? ", starved" : "");
    }

    Demand plus(Demand other) {
        return new Demand(load + other.load, peak + other.peak, starved || other.starved);
    }

    Demand atLeast(Demand other) {
        return new Demand(Math.max(load, other.load), Math.max(peak, other.peak), starved || other.starved);
    }
}
