package dev.poolscope.pool;

import static dev.poolscope.pool.OwnSetting.count;
import static dev.poolscope.pool.OwnSetting.flag;
import static dev.poolscope.pool.OwnSetting.maximum;
import static dev.poolscope.pool.OwnSetting.millis;
import static dev.poolscope.pool.OwnSetting.minimum;
import static dev.poolscope.pool.OwnSetting.seconds;
import static dev.poolscope.pool.OwnSetting.text;
import static dev.poolscope.pool.OwnSetting.waitLimit;

import dev.poolscope.pool.OwnSetting.Special;
import dev.poolscope.pool.OwnSetting.Unit;
import java.util.Map;

/** Tomcat JDBC. Its minimum follows initialSize, and it closes what is returned beyond maxIdle. */
final class TomcatDescription extends LibraryDescription {
    TomcatDescription() {
        super(
                "tomcat",
                maximum("maxActive", 100),
                minimum("minIdle", 10),
                count("maxIdle", 100),
                count("initialSize", 10),
                waitLimit("maxWait", Unit.MILLISECONDS, 30_000, Special.FOR_EVER),
                millis("maxAge", 0).means(Setting.MAX_LIFETIME),
                millis("minEvictableIdleTimeMillis", 60_000)
                        .means(Setting.IDLE_TIMEOUT, "timeBetweenEvictionRunsMillis"),
                millis("timeBetweenEvictionRunsMillis", 5_000).means(Setting.KEEPALIVE_TIME, "testWhileIdle"),
                flag("testWhileIdle", false),
                flag("testOnBorrow", false),
                millis("validationInterval", 3_000),
                text("validationQuery"),
                flag("removeAbandoned", false),
                seconds("removeAbandonedTimeout", 60).means(Setting.LEAK_DETECTION_THRESHOLD, "removeAbandoned"),
                seconds("suspectTimeout", 0),
                flag("defaultAutoCommit", null).means(Setting.AUTO_COMMIT),
                flag("defaultReadOnly", null).means(Setting.READ_ONLY));
    }

    @Override
    public boolean fillsToMinimum(PoolSettings settings) {
        return false;
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return isOn(settings, "testOnBorrow") && number(settings, "validationInterval") <= 3_000;
    }

    @Override
    public double longestIdleMs(PoolSettings settings) {
        double sweep = time(settings, "timeBetweenEvictionRunsMillis");
        double ping = time(settings, "timeBetweenEvictionRunsMillis", "testWhileIdle")
                + Math.max(0, number(settings, "validationInterval"));
        double idle = number(settings, "minIdle") > 0
                ? Double.POSITIVE_INFINITY
                : time(settings, "minEvictableIdleTimeMillis") + sweep;
        return least(time(settings, "maxAge"), ping, idle);
    }

    @Override
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        long millis = 1_000 * pingSeconds(limitMs);
        Map<String, String> values = values("testWhileIdle", true);
        if (!(time(settings, "timeBetweenEvictionRunsMillis") <= millis)) {
            values.put("timeBetweenEvictionRunsMillis", String.valueOf(millis));
        }
        if (!(number(settings, "validationInterval") <= millis)) {
            values.put("validationInterval", String.valueOf(Math.min(3_000, millis)));
        }
        return values;
    }

    @Override
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        return capped(withMaxIdle(before, size), before, "initialSize", size);
    }
}
