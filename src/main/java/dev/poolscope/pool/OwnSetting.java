package dev.poolscope.pool;

import dev.poolscope.util.Durations;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a pool library, under the library's own name and in its own unit.
 *
 * @param defaultValue null where there is none, or where it differs between versions or frameworks
 * @param meaning the setting of HikariCP that does the same job, if any
 * @param needs the keys that must be on for it to have any effect
 */
record OwnSetting(
        String key,
        Unit unit,
        @Nullable String defaultValue,
        @Nullable Setting meaning,
        Special special,
        List<String> needs) {
    /** Libraries say "no limit" with the largest int. */
    private static final double HUGE_COUNT = 1e9;

    enum Unit {
        COUNT,
        MILLISECONDS,
        SECONDS,
        FLAG,
        TEXT
    }

    /** What 0 and negative values stand for. */
    enum Special {
        NONE,
        OFF,
        FOR_EVER,
        /** 0 is no wait at all, and only a negative value is for ever. */
        AT_ONCE,
        /** Negative values only. */
        UNLIMITED
    }

    static OwnSetting count(String key, @Nullable Integer defaultValue) {
        return of(key, Unit.COUNT, defaultValue, Special.NONE);
    }

    static OwnSetting maximum(String key, @Nullable Integer defaultValue) {
        return of(key, Unit.COUNT, defaultValue, Special.UNLIMITED).means(Setting.MAXIMUM_POOL_SIZE);
    }

    static OwnSetting minimum(String key, @Nullable Integer defaultValue) {
        return count(key, defaultValue).means(Setting.MINIMUM_IDLE);
    }

    static OwnSetting waitLimit(String key, Unit unit, @Nullable Integer defaultValue, Special special) {
        return of(key, unit, defaultValue, special).means(Setting.CONNECTION_TIMEOUT);
    }

    static OwnSetting millis(String key, @Nullable Integer defaultValue) {
        return of(key, Unit.MILLISECONDS, defaultValue, Special.OFF);
    }

    static OwnSetting seconds(String key, @Nullable Integer defaultValue) {
        return of(key, Unit.SECONDS, defaultValue, Special.OFF);
    }

    static OwnSetting flag(String key, @Nullable Boolean defaultValue) {
        return of(key, Unit.FLAG, defaultValue, Special.NONE);
    }

    static OwnSetting text(String key) {
        return of(key, Unit.TEXT, null, Special.NONE);
    }

    static OwnSetting of(String key, Unit unit, @Nullable Object defaultValue, Special special) {
        return new OwnSetting(
                key, unit, defaultValue == null ? null : defaultValue.toString(), null, special, List.of());
    }

    OwnSetting means(Setting setting, String... switches) {
        return new OwnSetting(key, unit, defaultValue, setting, special, List.of(switches));
    }

    /** A count, milliseconds, or 1 and 0 for a flag; NaN if the text is none of these. Times may be ISO 8601. */
    double number(String value) {
        if (unit == Unit.FLAG) {
            return value.equalsIgnoreCase("true") ? 1 : value.equalsIgnoreCase("false") ? 0 : Double.NaN;
        } else if (unit == Unit.TEXT) {
            return Double.NaN;
        } else if (value.matches("-?\\d{1,19}(\\.0)?")) {
            double number = Double.parseDouble(value) * (unit == Unit.SECONDS ? 1_000 : 1);
            boolean unlimited = special == Special.UNLIMITED && (number < 0 || number >= HUGE_COUNT);
            return unlimited ? Double.POSITIVE_INFINITY : number;
        }
        try {
            return unit == Unit.COUNT
                    ? Double.NaN
                    : (double) Duration.parse(value).toMillis();
        } catch (DateTimeParseException | ArithmeticException notATime) {
            return Double.NaN;
        }
    }

    /** The value as its {@link #meaning} spells it, where a time of 0 is never; empty if it has no such spelling. */
    Optional<String> translated(String value) {
        double number = number(value);
        if (unit == Unit.TEXT) {
            return Optional.of(value);
        } else if (!Double.isFinite(number)) {
            return Optional.empty();
        } else if (unit == Unit.FLAG) {
            return Optional.of(value.toLowerCase(Locale.ROOT));
        } else if (unit == Unit.COUNT) {
            return number < 0 || number >= HUGE_COUNT ? Optional.empty() : Optional.of(String.valueOf((int) number));
        } else if (number == 0 && special == Special.AT_ONCE) {
            return Optional.of("1ms");
        }
        return Optional.of(isNever(number) ? "0" : Durations.format(Duration.ofMillis((long) number)));
    }

    /** Such as "30s", or "-1 (for ever; the default)". */
    String shown(String value) {
        double number = number(value);
        boolean time = (unit == Unit.MILLISECONDS || unit == Unit.SECONDS) && !Double.isNaN(number);
        String note = "";
        if (number == Double.POSITIVE_INFINITY) {
            note = "no limit";
        } else if (time && number == 0 && special == Special.AT_ONCE) {
            note = "no wait";
        } else if (time && isNever(number)) {
            note = special == Special.OFF ? "off" : "for ever";
        }
        String text = time && note.isEmpty() ? Durations.format(Duration.ofMillis((long) number)) : value;
        if (defaultValue != null && number(defaultValue) == number) {
            note += (note.isEmpty() ? "" : "; ") + "the default";
        }
        return note.isEmpty() ? text : text + " (" + note + ")";
    }

    /** Nobody means a time of 24 days or more, which is the largest int of milliseconds, as a limit. */
    private static boolean isNever(double millis) {
        return millis <= 0 || millis >= Integer.MAX_VALUE;
    }
}
