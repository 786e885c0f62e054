package dev.poolscope.sizing;

import dev.poolscope.util.Words;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a size search.
 *
 * @param size null unless one is recommended
 * @param goodUpTo the largest size that was seen to be as good; 0 without a size
 * @param headline the answer in a few words
 * @param why the rest of its sentence
 * @param certainty how sure that is; may be empty
 */
public record Conclusion(
        Kind kind, @Nullable Integer size, int goodUpTo, String headline, String why, String certainty) {
    public enum Kind {
        FOUND,
        NO_SIZE,
        INCONCLUSIVE,
        /** A size was found, but for a built-in workload: see {@link SizeReport#standIn}. */
        STAND_IN
    }

    static Conclusion found(int size, int goodUpTo, String why, String certainty) {
        return new Conclusion(Kind.FOUND, size, goodUpTo, "Use " + Words.count(size, "connection"), why, certainty);
    }

    static Conclusion noSize(String why) {
        return new Conclusion(Kind.NO_SIZE, null, 0, "No size meets this", why, "");
    }

    static Conclusion inconclusive(String why) {
        return new Conclusion(Kind.INCONCLUSIVE, null, 0, "Inconclusive", why, "");
    }

    /** One sentence: the size, the range that is as good, and why. */
    public String reason() {
        return headline + ": " + why + ".";
    }

    Conclusion adding(String sentence) {
        return new Conclusion(kind, size, goodUpTo, headline, why, certainty + " " + sentence);
    }

    /** A size that so few callers cannot fill looks better only through noise. */
    Conclusion forCallers(int callers, int connectionsPerPass) {
        int usable = callers * connectionsPerPass;
        return size == null || size <= usable
                ? this
                : found(usable, goodUpTo, Words.count(callers, "caller") + " cannot use more", "");
    }

    /** The same finding, as one about a built-in workload and with no size recommended. */
    Conclusion forStandIn() {
        return size == null
                ? this
                : new Conclusion(
                        Kind.STAND_IN,
                        null,
                        0,
                        "Not your application's size. The built-in workload needs " + Words.count(size, "connection"),
                        why,
                        certainty);
    }

    static String rate(double perSecond) {
        return String.format(Locale.ROOT, perSecond < 100 ? "%.1f/s" : "%,.0f/s", perSecond);
    }
}
