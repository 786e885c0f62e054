package dev.poolscope.pool;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The settings that were given for a pool, or that a source could read from it. The typed getters fall back on
 * HikariCP's defaults, so for a pool that may live elsewhere ask its {@link PoolInfo} instead.
 *
 * @param given by what each setting means, whatever its library calls it
 * @param own for a library other than HikariCP, the values under its own names; see {@link LibraryDescription}
 */
public record PoolSettings(Map<Setting, String> given, Map<String, String> own) {
    public static final PoolSettings DEFAULTS = new PoolSettings(Map.of());

    public PoolSettings {
        var ordered = new EnumMap<Setting, String>(Setting.class);
        ordered.putAll(given);
        given = Collections.unmodifiableMap(ordered);
        own = Map.copyOf(own);
    }

    public PoolSettings(Map<Setting, String> given) {
        this(given, Map.of());
    }

    /** Blank text goes back to the default. Throws {@link BadInputException} for text of the wrong type. */
    public PoolSettings with(Setting setting, String typed) {
        var changed = new HashMap<>(given);
        if (typed.isBlank()) {
            changed.remove(setting);
        } else {
            changed.put(setting, setting.normalize(typed));
        }
        return new PoolSettings(changed);
    }

    /** A minimum idle that followed the maximum keeps following it when the two stay equal. */
    public PoolSettings withSize(int maximum, int minimumIdle) {
        boolean follows = maximum == minimumIdle && !has(Setting.MINIMUM_IDLE);
        return with(Setting.MAXIMUM_POOL_SIZE, String.valueOf(maximum))
                .with(Setting.MINIMUM_IDLE, follows ? "" : String.valueOf(minimumIdle));
    }

    public PoolSettings withSize(PoolSize size) {
        return withSize(size.maximum(), size.minimumIdle());
    }

    public boolean has(Setting setting) {
        return given.containsKey(setting);
    }

    /** The value in effect; empty for an unset text setting. */
    public String text(Setting setting) {
        String fallback = setting == Setting.MINIMUM_IDLE ? text(Setting.MAXIMUM_POOL_SIZE) : setting.defaultValue();
        return given.getOrDefault(setting, fallback);
    }

    public Duration duration(Setting setting) {
        return Durations.parseSetting(text(setting));
    }

    public boolean flag(Setting setting) {
        return Boolean.parseBoolean(text(setting));
    }

    public int maximumPoolSize() {
        return Integer.parseInt(text(Setting.MAXIMUM_POOL_SIZE));
    }

    public int minimumIdle() {
        return Integer.parseInt(text(Setting.MINIMUM_IDLE));
    }

    /** The settings whose value in effect differs. */
    public List<Setting> differences(PoolSettings other) {
        return Setting.ALL.stream()
                .filter(setting -> !text(setting).equals(other.text(setting)))
                .toList();
    }

    /** What HikariCP would reject or silently rewrite; empty when the pool would run as written. */
    public List<SettingProblem> problems() {
        return SettingProblem.in(this);
    }

    /** Throws {@link BadInputException} with the first problem. */
    public PoolSettings validated() {
        List<SettingProblem> problems = problems();
        if (!problems.isEmpty()) {
            throw new BadInputException(problems.getFirst().message());
        }
        return this;
    }
}
