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

/** Oracle UCP. It has no maximum until it is given one, and never pings an idle connection. */
final class UcpDescription extends LibraryDescription {
    UcpDescription() {
        super(
                "oracleucp",
                maximum("maxPoolSize", null),
                minimum("minPoolSize", 0),
                count("initialPoolSize", 0),
                count("minIdle", 0),
                waitLimit("connectionWaitTimeout", Unit.SECONDS, 3, Special.AT_ONCE),
                seconds("maxConnectionReuseTime", 0).means(Setting.MAX_LIFETIME),
                seconds("inactiveConnectionTimeout", 0).means(Setting.IDLE_TIMEOUT),
                seconds("timeoutCheckInterval", 30),
                flag("validateConnectionOnBorrow", null),
                seconds("secondsToTrustIdleConnection", null),
                text("SQLForValidateConnection").means(Setting.CONNECTION_TEST_QUERY),
                seconds("abandonedConnectionTimeout", 0).means(Setting.LEAK_DETECTION_THRESHOLD),
                seconds("timeToLiveConnectionTimeout", 0));
    }

    /** Its minimum holds only once it has been reached. */
    @Override
    public boolean fillsToMinimum(PoolSettings settings) {
        return false;
    }

    @Override
    public boolean checksBeforeLending(PoolSettings settings) {
        return isOn(settings, "validateConnectionOnBorrow") && !isOn(settings, "secondsToTrustIdleConnection");
    }

    @Override
    public double longestIdleMs(PoolSettings settings) {
        double idle = number(settings, "minPoolSize") > 0
                ? Double.POSITIVE_INFINITY
                : time(settings, "inactiveConnectionTimeout");
        return least(time(settings, "maxConnectionReuseTime"), idle) + time(settings, "timeoutCheckInterval");
    }

    @Override
    public Map<String, String> withinIdleLimit(PoolSettings settings, long limitMs) {
        long check = Math.min(30, pingSeconds(limitMs));
        return values(
                "maxConnectionReuseTime", Math.max(1, limitMs * 9 / 10_000 - check), "timeoutCheckInterval", check);
    }

    @Override
    public Map<String, String> sized(PoolSettings before, PoolSize size) {
        return capped(super.sized(before, size), before, "initialPoolSize", size);
    }
}
