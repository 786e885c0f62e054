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

/** Commons DBCP 2, and the copy in Tomcat. Nothing happens to idle connections unless its evictor is turned on. */
final class Dbcp2Description extends LibraryDescription {
    Dbcp2Description() {
        super(
                "dbcp2",
                maximum("maxTotal", 8),
                minimum("minIdle", 0),
                OwnSetting.of("maxIdle", Unit.COUNT, 8, Special.UNLIMITED),
                count("initialSize", 0),
                waitLimit("maxWaitMillis", Unit.MILLISECONDS, -1, Special.AT_ONCE),
                millis("maxConnLifetimeMillis", -1).means(Setting.MAX_LIFETIME),
                millis("minEvictableIdleTimeMillis", 1_800_000)
                        .means(Setting.IDLE_TIMEOUT, "timeBetweenEvictionRunsMillis"),
                millis("softMinEvictableIdleTimeMillis", -1),
                millis("timeBetweenEvictionRunsMillis", -1).means(Setting.KEEPALIVE_TIME, "testWhileIdle"),
                count("numTestsPerEvictionRun", 3),
                flag("testWhileIdle", false),
                flag("testOnBorrow", true),
                text("validationQuery").means(Setting.CONNECTION_TEST_QUERY),
                flag("removeAbandonedOnBorrow", false),
                flag("removeAbandonedOnMaintenance", false),
                seconds("removeAbandonedTimeout", 300)
                        .means(Setting.LEAK_DETECTION_THRESHOLD, "removeAbandonedOnBorrow"),
                flag("defaultAutoCommit", null).means(Setting.AUTO_COMMIT),
                flag("defaultReadOnly", null).means(Setting.READ_ONLY));
    }

    /** Only its evictor does, at its next run. */
    @Override
    public boolean fillsToMinimum(PoolSettings settings) {
        return false;
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return isOn(settings, "testOnBorrow");
    }

    @Override
    public double longestIdleMs(PoolSettings settings) {
        double sweep = time(settings, "timeBetweenEvictionRunsMillis");
        if (sweep == Double.POSITIVE_INFINITY) {
            return time(settings, "maxConnLifetimeMillis");
        }
        // Each run looks at only so many idle connections; -n stands for one in n.
        double tests = number(settings, "numTestsPerEvictionRun");
        double idle = Math.min(number(settings, "maxIdle"), number(settings, "maxTotal"));
        double round = sweep * (tests < 0 ? -tests : Math.max(1, Math.ceil(idle / tests)));
        double ping = time(settings, "timeBetweenEvictionRunsMillis", "testWhileIdle") / sweep * round;
        return least(
                time(settings, "maxConnLifetimeMillis"), ping, time(settings, "minEvictableIdleTimeMillis") + round);
    }

    @Override
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        return values(
                "testWhileIdle",
                true,
                "timeBetweenEvictionRunsMillis",
                1_000 * pingSeconds(limitMs),
                "numTestsPerEvictionRun",
                -1);
    }

    @Override
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        return capped(withMaxIdle(before, size), before, "initialSize", size);
    }
}
