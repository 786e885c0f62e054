package dev.poolscope.pool;

import static dev.poolscope.pool.OwnSetting.count;
import static dev.poolscope.pool.OwnSetting.flag;
import static dev.poolscope.pool.OwnSetting.maximum;
import static dev.poolscope.pool.OwnSetting.minimum;
import static dev.poolscope.pool.OwnSetting.seconds;
import static dev.poolscope.pool.OwnSetting.text;
import static dev.poolscope.pool.OwnSetting.waitLimit;

import dev.poolscope.pool.OwnSetting.Special;
import dev.poolscope.pool.OwnSetting.Unit;
import java.util.Map;

/** c3p0. Its times are in seconds, except for checkoutTimeout. */
final class C3p0Description extends LibraryDescription {
    C3p0Description() {
        super(
                null,
                maximum("maxPoolSize", 15),
                minimum("minPoolSize", 3),
                count("initialPoolSize", 3),
                count("acquireIncrement", 3),
                waitLimit("checkoutTimeout", Unit.MILLISECONDS, 0, Special.FOR_EVER),
                seconds("maxConnectionAge", 0).means(Setting.MAX_LIFETIME),
                seconds("maxIdleTime", 0),
                seconds("maxIdleTimeExcessConnections", 0).means(Setting.IDLE_TIMEOUT),
                seconds("idleConnectionTestPeriod", 0).means(Setting.KEEPALIVE_TIME),
                flag("testConnectionOnCheckout", false),
                flag("testConnectionOnCheckin", false),
                text("preferredTestQuery").means(Setting.CONNECTION_TEST_QUERY),
                seconds("unreturnedConnectionTimeout", 0).means(Setting.LEAK_DETECTION_THRESHOLD));
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return isOn(settings, "testConnectionOnCheckout");
    }

    @Override
    public double longestIdleMs(PoolSettings settings) {
        double excess = number(settings, "minPoolSize") > 0
                ? Double.POSITIVE_INFINITY
                : time(settings, "maxIdleTimeExcessConnections");
        return least(
                time(settings, "maxConnectionAge"),
                time(settings, "maxIdleTime"),
                time(settings, "idleConnectionTestPeriod"),
                excess);
    }

    @Override
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        return values("idleConnectionTestPeriod", pingSeconds(limitMs));
    }
}
