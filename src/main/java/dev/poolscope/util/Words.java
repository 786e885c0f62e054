package dev.poolscope.util;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Small pieces of English. */
public final class Words {
    private Words() {}

    /** As in "1 pool" and "1,200 pools"; for nouns whose plural ends in a plain s. */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** As in "a, b and 3 more". */
    public static String some(Collection<?> names, int max) {
        return names.stream().limit(max).map(Object::toString).collect(Collectors.joining(", "))
                + (names.size() > max ? " and " + (names.size() - max) + " more" : "");
    }

    /** The first {@code max} characters, with an ellipsis if there were more. It splits no surrogate pair. */
    public static String shortened(String text, int max) {
        return text.codePointCount(0, text.length()) > max
                ? text.substring(0, text.offsetByCodePoints(0, max)) + "…"
                : text;
    }

    /** A share of 1, as in "12%". One that is small but there reads "<1%". */
    public static String percent(double share) {
        return share > 0 && share < 0.005 ? "<1%" : Math.round(100 * share) + "%";
    }

    public static String capitalized(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
