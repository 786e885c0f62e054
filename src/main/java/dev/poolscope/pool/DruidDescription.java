package dev.poolscope.pool;

import static dev.poolscope.pool.OwnSetting.count;
import static dev.poolscope.pool.OwnSetting.flag;
import static dev.poolscope.pool.OwnSetting.maximum;
import static dev.poolscope.pool.OwnSetting.millis;
import static dev.poolscope.pool.OwnSetting.minimum;
import static dev.poolscope.pool.OwnSetting.text;
import static dev.poolscope.pool.OwnSetting.waitLimit;

import dev.poolscope.pool.OwnSetting.Special;
import dev.poolscope.pool.OwnSetting.Unit;
import java.util.Map;

/** Druid. Its testWhileIdle checks a connection as it is lent; only keepAlive pings one that lies idle. */
final class DruidDescription extends LibraryDescription {
    DruidDescription() {
        super(
                "druid",
                maximum("maxActive", 8),
                minimum("minIdle", 0),
                count("initialSize", 0),
                waitLimit("maxWait", Unit.MILLISECONDS, -1, Special.FOR_EVER),
                OwnSetting.of("maxWaitThreadCount", Unit.COUNT, -1, Special.UNLIMITED),
                millis("phyTimeoutMillis", -1).means(Setting.MAX_LIFETIME),
                millis("minEvictableIdleTimeMillis", 1_800_000).means(Setting.IDLE_TIMEOUT),
                millis("maxEvictableIdleTimeMillis", 25_200_000),
                millis("timeBetweenEvictionRunsMillis", 60_000),
                flag("keepAlive", false),
                millis("keepAliveBetweenTimeMillis", 120_000).means(Setting.KEEPALIVE_TIME, "keepAlive"),
                flag("testWhileIdle", true),
                flag("testOnBorrow", false),
                text("validationQuery"),
                flag("removeAbandoned", false),
                millis("removeAbandonedTimeoutMillis", 300_000)
                        .means(Setting.LEAK_DETECTION_THRESHOLD, "removeAbandoned"),
                flag("defaultAutoCommit", true).means(Setting.AUTO_COMMIT),
                flag("defaultReadOnly", null).means(Setting.READ_ONLY));
    }

    /** Only with keepAlive, and then at its next sweep. */
    @Override
    public boolean fillsToMinimum(PoolSettings settings) {
        return false;
    }

    @Override
    public boolean listsBorrowed() {
        return false;
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return isOn(settings, "testOnBorrow");
    }

    @Override
    public double longestIdleMs(PoolSettings settings) {
        double sweep = number(settings, "timeBetweenEvictionRunsMillis");
        double idle = time(
                settings,
                number(settings, "minIdle") > 0 ? "maxEvictableIdleTimeMillis" : "minEvictableIdleTimeMillis");
        return least(
                        time(settings, "phyTimeoutMillis"),
                        time(settings, "keepAliveBetweenTimeMillis", "keepAlive"),
                        idle)
                + (sweep <= 0 ? 1_000 : sweep);
    }

    /** It refuses to start unless it sweeps more often than it pings. */
    @Override
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        long ping = 1_000 * pingSeconds(limitMs);
        return values("keepAlive", true, "keepAliveBetweenTimeMillis", ping, "timeBetweenEvictionRunsMillis", ping / 2);
    }

    /** It refuses to start with an initialSize above its maximum. */
    @Override
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        return capped(super.sized(before, size), before, "initialSize", size);
    }
}
