package dev.poolscope.agent.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON object in ASCII, written by hand because the agent brings no library into the application. */
public final class Json {
    static final int MAX_TEXT_LENGTH = 1_000;

    private final StringBuilder members = new StringBuilder();

    /** Takes text, whole or finite numbers, booleans, objects, lists of them and arrays of numbers. A null is left out. */
    public Json put(String key, @Nullable Object value) {
        if (value != null) {
            members.append(members.length() == 0 ? "" : ",");
            write(key, members);
            write(value, members.append(':'));
        }
        return this;
    }

    Json putMillis(String key, long nanos) {
        return put(key, nanos / 1e6);
    }

    /** A text that is not cut to the usual length. */
    static Object unabridged(String text) {
        StringBuilder out = new StringBuilder();
        quote(text, text.length(), out);
        return out;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Json && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "{" + members + "}";
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof String) {
            quote((String) value, MAX_TEXT_LENGTH, out);
        } else if (value instanceof List) {
            String separator = "";
            out.append('[');
            for (Object element : (List<?>) value) {
                write(element, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof long[]) {
            write((long[]) value, out);
        } else if (value instanceof double[]) {
            write((double[]) value, out);
        } else if (value instanceof Json) {
            out.append('{').append(((Json) value).members).append('}');
        } else {
            out.append(value);
        }
    }

    private static void write(long[] numbers, StringBuilder out) {
        out.append('[');
        for (int i = 0; i < numbers.length; i++) {
            out.append(i == 0 ? "" : ",").append(numbers[i]);
        }
        out.append(']');
    }

    /** To six decimals, and NaN as null. Whole numbers print several times faster than doubles. */
    private static void write(double[] numbers, StringBuilder out) {
        out.append('[');
        for (int i = 0; i < numbers.length; i++) {
            double number = numbers[i];
            out.append(i == 0 ? "" : ",");
            if (Double.isNaN(number)) {
                out.append("null");
            } else if (number == Math.rint(number)) {
                out.append((long) number);
            } else {
                out.append(Math.round(number * 1e6)).append("e-6");
            }
        }
        out.append(']');
    }

    private static void quote(String text, int maxLength, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < Math.min(text.length(), maxLength); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
