package dev.poolscope.pool;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A pool library's settings, and what it does with them. Each library has a small subclass, and whatever differs
 * between libraries is asked here. A value that was not read is unknown: no default is put in its place.
 */
public class LibraryDescription {
    private final @Nullable String springBlock;
    private final List<OwnSetting> keys;

    LibraryDescription(@Nullable String springBlock, OwnSetting... keys) {
        this.springBlock = springBlock;
        this.keys = List.of(keys);
    }

    /** The block under {@code spring.datasource} that Spring Boot binds to it. */
    public final Optional<String> springBlock() {
        return Optional.ofNullable(springBlock);
    }

    /** The names of the settings that {@link #read} takes. */
    public final List<String> keys() {
        return keys.stream().map(OwnSetting::key).toList();
    }

    /** The library's own name for the setting that does this job. */
    public final Optional<String> keyOf(Setting meaning) {
        return find(meaning).map(OwnSetting::key);
    }

    /**
     * Reads values under the library's own names, in any case and with or without dashes, so that JMX attributes do too.
     * Numbers are in the library's units. Other names are left out.
     */
    public PoolSettings read(Map<String, String> values) {
        var folded = new HashMap<String, String>();
        values.forEach((key, value) -> folded.put(fold(key), value));
        var own = new LinkedHashMap<String, String>();
        for (OwnSetting key : keys) {
            String value = folded.get(fold(key.key()));
            if (value != null && !value.isBlank()) {
                own.put(key.key(), value.strip());
            }
        }
        var raw = new PoolSettings(Map.of(), own);
        var given = new EnumMap<Setting, String>(Setting.class);
        for (OwnSetting key : keys) {
            Setting meaning = key.meaning();
            if (meaning != null && own.containsKey(key.key())) {
                double on = key.needs().stream()
                        .mapToDouble(name -> number(raw, name))
                        .reduce(1, Math::min);
                if (!Double.isNaN(on)) {
                    (on > 0 ? key.translated(own.get(key.key())) : Optional.of("0"))
                            .ifPresent(value -> given.putIfAbsent(meaning, value));
                }
            }
        }
        return new PoolSettings(given, own);
    }

    /** What was read, for people. */
    final Map<String, String> shown(PoolSettings settings) {
        var shown = new LinkedHashMap<String, String>();
        for (OwnSetting key : keys) {
            String value = settings.own().get(key.key());
            if (value != null) {
                shown.put(key.key(), key.shown(value));
            }
        }
        return shown;
    }

    /** Whether it was read to have no maximum. */
    public final boolean isUnlimited(PoolSettings settings) {
        return keyOf(Setting.MAXIMUM_POOL_SIZE)
                .filter(key -> number(settings, key) == Double.POSITIVE_INFINITY)
                .isPresent();
    }

    /** Whether a pool whose minimum equals its maximum is one of fixed size, which a resize keeps so. */
    public boolean hasFixedSize() {
        return false;
    }

    /** Whether it opens connections by itself until it has its minimum. */
    public boolean fillsToMinimum(PoolSettings settings) {
        return true;
    }

    /** Whether it is known to go to the server before it lends a connection that has been idle for a few seconds. */
    public boolean checksBeforeLending(PoolSettings settings) {
        return false;
    }

    /** Whether it keeps a list of its borrowed connections, so that the agent finds all those from before it came. */
    public boolean listsBorrowed() {
        return true;
    }

    /**
     * The longest that a connection can have been idle when it is lent, since by then it is pinged, closed or replaced.
     * Infinite if nothing sees to that, and NaN if it is not known.
     */
    public double longestIdleMs(PoolSettings settings) {
        return Double.NaN;
    }

    /** The values, as its configuration spells them, that keep {@link #longestIdleMs} below a limit of 3 s or more. */
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        return Map.of();
    }

    /** The values that give it this size at its next start, with those that must change along with them. */
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        return sizes(size);
    }

    private Map<String, String> sizes(PoolSize size) {
        return values(
                keyOf(Setting.MAXIMUM_POOL_SIZE).orElseThrow(),
                size.maximum(),
                keyOf(Setting.MINIMUM_IDLE).orElseThrow(),
                size.minimumIdle());
    }

    final OptionalInt defaultOf(Setting meaning) {
        String value = find(meaning).map(OwnSetting::defaultValue).orElse(null);
        return value == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(value));
    }

    /** A count, milliseconds, or 1 and 0 for a flag; NaN if it was not read. */
    final double number(PoolSettings settings, String key) {
        String value = settings.own().get(key);
        OwnSetting setting =
                keys.stream().filter(each -> each.key().equals(key)).findFirst().orElseThrow();
        return value == null ? Double.NaN : setting.number(value);
    }

    final boolean isOn(PoolSettings settings, String key) {
        return number(settings, key) > 0;
    }

    /** A time in milliseconds, which is infinite if it or one of the switches is off. */
    final double time(PoolSettings settings, String key, String... switches) {
        for (String name : switches) {
            double on = number(settings, name);
            if (!(on > 0)) {
                return Double.isNaN(on) ? Double.NaN : Double.POSITIVE_INFINITY;
            }
        }
        double millis = number(settings, key);
        return millis <= 0 ? Double.POSITIVE_INFINITY : millis;
    }

    /** For a library that closes what is returned beyond maxIdle: one that did not limit the pool before must not now. */
    final Map<String, String> withMaxIdle(PoolSettings before, PoolSize size) {
        Map<String, String> values = sizes(size);
        double maxIdle = number(before, "maxIdle");
        boolean limits =
                maxIdle < number(before, keyOf(Setting.MAXIMUM_POOL_SIZE).orElseThrow());
        if (maxIdle != Double.POSITIVE_INFINITY && (!limits || maxIdle > size.maximum())) {
            values.put("maxIdle", String.valueOf(size.maximum()));
        } else if (maxIdle < size.minimumIdle()) {
            values.put("maxIdle", String.valueOf(size.minimumIdle()));
        }
        return values;
    }

    /** Adds the key with the new maximum if its value is above that. */
    final Map<String, String> capped(Map<String, String> values, PoolSettings before, String key, PoolSize size) {
        if (number(before, key) > size.maximum()) {
            values.put(key, String.valueOf(size.maximum()));
        }
        return values;
    }

    /** A third of the limit, in whole seconds, and at most two minutes. */
    static long pingSeconds(long limitMs) {
        return Math.clamp(limitMs / 3_000, 1, 120);
    }

    static double least(double... times) {
        double least = Double.POSITIVE_INFINITY;
        for (double time : times) {
            least = Math.min(least, time);
        }
        return least;
    }

    /** Keys and values in turn, in that order. */
    static Map<String, String> values(Object... pairs) {
        var values = new LinkedHashMap<String, String>();
        for (int i = 0; i < pairs.length; i += 2) {
            values.put(pairs[i].toString(), pairs[i + 1].toString());
        }
        return values;
    }

    private Optional<OwnSetting> find(Setting meaning) {
        return keys.stream().filter(key -> key.meaning() == meaning).findFirst();
    }

    private static String fold(String key) {
        return key.replace("-", "").toLowerCase(Locale.ROOT);
    }
}
