package dev.poolscope.pool;

import static dev.poolscope.pool.OwnSetting.count;
import static dev.poolscope.pool.OwnSetting.flag;
import static dev.poolscope.pool.OwnSetting.maximum;
import static dev.poolscope.pool.OwnSetting.millis;
import static dev.poolscope.pool.OwnSetting.minimum;
import static dev.poolscope.pool.OwnSetting.waitLimit;

import dev.poolscope.pool.OwnSetting.Special;
import dev.poolscope.pool.OwnSetting.Unit;
import java.util.Map;

/** Agroal, under the names that Quarkus gives its settings. Quarkus, WildFly and Agroal itself differ in the defaults. */
final class AgroalDescription extends LibraryDescription {
    /** The name of a data source of Quarkus other than the default one. */
    static final String DATA_SOURCE = "datasource";

    AgroalDescription() {
        super(
                null,
                OwnSetting.text(DATA_SOURCE),
                maximum("max-size", null),
                minimum("min-size", 0),
                count("initial-size", null),
                waitLimit("acquisition-timeout", Unit.MILLISECONDS, null, Special.FOR_EVER),
                millis("max-lifetime", 0).means(Setting.MAX_LIFETIME),
                millis("idle-removal-interval", null).means(Setting.IDLE_TIMEOUT),
                millis("background-validation-interval", null).means(Setting.KEEPALIVE_TIME),
                millis("foreground-validation-interval", 0),
                flag("validate-on-borrow", false),
                millis("leak-detection-interval", 0).means(Setting.LEAK_DETECTION_THRESHOLD));
    }

    /** Until it has had its minimum once, it opens connections only as they are needed. */
    @Override
    public boolean fillsToMinimum(PoolSettings settings) {
        return false;
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return isOn(settings, "validate-on-borrow") || time(settings, "foreground-validation-interval") <= 3_000;
    }

    @Override
    public double longestIdleMs(PoolSettings settings) {
        // The interval is both the idle time and the time between two looks.
        double idle = number(settings, "min-size") > 0
                ? Double.POSITIVE_INFINITY
                : 2 * time(settings, "idle-removal-interval");
        return least(time(settings, "max-lifetime"), time(settings, "background-validation-interval"), idle);
    }

    @Override
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        return values("background-validation-interval", pingSeconds(limitMs) + "s");
    }

    @Override
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        return capped(super.sized(before, size), before, "initial-size", size);
    }
}
