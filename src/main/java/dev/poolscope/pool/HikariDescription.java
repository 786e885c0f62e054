package dev.poolscope.pool;

import dev.poolscope.util.BadInputException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** HikariCP, whose keys are those of {@link Setting}. Its minimum follows its maximum. */
final class HikariDescription extends LibraryDescription {
    HikariDescription() {
        super(
                "hikari",
                Setting.ALL.stream()
                        .filter(setting -> setting != Setting.REFUSE_WHEN_FULL)
                        .map(setting -> switch (setting) {
                            case MAXIMUM_POOL_SIZE ->
                                OwnSetting.maximum(setting.key(), Integer.valueOf(setting.defaultValue()));
                            default -> OwnSetting.text(setting.key()).means(setting);
                        })
                        .toArray(OwnSetting[]::new));
    }

    /** A value that Poolscope cannot spell, such as a vendor's isolation level, is left out. */
    @Override
    public PoolSettings read(Map<String, String> values) {
        var given = new EnumMap<Setting, String>(Setting.class);
        super.read(values).given().forEach((setting, value) -> {
            try {
                given.put(setting, setting.normalize(value));
            } catch (BadInputException e) {
                given.remove(setting);
            }
        });
        return new PoolSettings(given);
    }

    @Override
    public boolean hasFixedSize() {
        return true;
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return true;
    }

    @Override
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        var values = new LinkedHashMap<String, String>();
        PoolSettings.DEFAULTS.withSize(size).given().forEach((setting, value) -> values.put(setting.key(), value));
        return values;
    }
}
