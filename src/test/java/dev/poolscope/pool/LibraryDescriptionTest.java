package dev.poolscope.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.testing.PoolInfos;
import java.util.HashMap;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LibraryDescriptionTest {
    @ParameterizedTest
    @CsvSource({
        "HIKARI, connectionTimeout=2500, 2500, 2500ms",
        "HIKARI, connectionTimeout=2147483647, Infinity, 2147483647ms",
        "UCP, connectionWaitTimeout=3, 3000, 3s (the default)",
        "UCP, connectionWaitTimeout=PT0.25S, 250, 250ms",
        "UCP, connectionWaitTimeout=0, 1, 0 (no wait)",
        "TOMCAT, MaxWait=0, Infinity, 0 (for ever)",
        "TOMCAT, max-wait=-1, Infinity, -1 (for ever)",
        "DBCP2, maxWaitMillis=-1, Infinity, -1 (for ever; the default)",
        "DBCP2, maxWaitMillis=0, 1, 0 (no wait)",
        "AGROAL, acquisition-timeout=0, Infinity, 0 (for ever)",
        "C3P0, checkoutTimeout=0, Infinity, 0 (for ever; the default)",
        "C3P0, checkoutTimeout=5000, 5000, 5s",
        "DRUID, maxWait=-1, Infinity, -1 (for ever; the default)"
    })
    void aWaitIsReadInItsLibrarysUnit(PoolLibrary library, String values, double millis, String shown) {
        PoolInfo pool = PoolInfos.of(library, values);
        assertThat(pool.waitLimitMs()).hasValue(millis);
        assertThat(pool.shownSettings()).containsExactly(Map.entry(pool.keyOf(Setting.CONNECTION_TIMEOUT, ""), shown));
    }

    @ParameterizedTest
    @EnumSource(PoolLibrary.class)
    void whatWasNotReadIsUnknown(PoolLibrary library) {
        PoolInfo pool = PoolInfos.of(library, "password=secret " + library.maximumKey() + "=many");
        assertThat(Setting.ALL).noneMatch(pool::knows);
        assertThat(pool.waitLimitMs()).isEmpty();
        assertThat(pool.isUnlimited()).isFalse();
        assertThat(library.description().longestIdleMs(pool.settings())).isNaN();
        assertThat(pool.shownSettings()).doesNotContainValue("secret");
    }

    @ParameterizedTest
    @CsvSource({"UCP, maxPoolSize=2147483647", "DBCP2, maxTotal=-1"})
    void noLimitIsNoNumber(PoolLibrary library, String values) {
        PoolInfo pool = PoolInfos.of(library, values);
        assertThat(pool.isUnlimited()).isTrue();
        assertThat(pool.known(Setting.MAXIMUM_POOL_SIZE)).isEmpty();
        assertThat(pool.shownSettings().get(library.maximumKey())).contains("no limit");
    }

    @Test
    void aSettingCountsOnlyWithItsSwitch() {
        String period = "keepAliveBetweenTimeMillis=120000 ";
        assertThat(PoolInfos.of(PoolLibrary.DRUID, period + "keepAlive=true").known(Setting.KEEPALIVE_TIME))
                .hasValue("2min");
        assertThat(PoolInfos.of(PoolLibrary.DRUID, period + "keepAlive=false").known(Setting.KEEPALIVE_TIME))
                .hasValue("0");
        assertThat(PoolInfos.of(PoolLibrary.DRUID, period).known(Setting.KEEPALIVE_TIME))
                .isEmpty();
    }

    @Property(tries = 60, seed = "16")
    void theAdvisedValuesKeepWithinAnIdleLimit(@ForAll @IntRange(min = 3_000, max = 20_000_000) int limit) {
        PoolInfos.UNTENDED.forEach((library, values) -> {
            LibraryDescription description = library.description();
            PoolSettings before = PoolInfos.of(library, values).settings();
            assertThat(description.longestIdleMs(before)).as(library.label()).isGreaterThan(limit);
            var after = new HashMap<>(before.own());
            description
                    .withinIdleLimit(before, limit)
                    .forEach((key, value) -> after.put(key, value.replaceFirst("^(\\d+)s$", "PT$1S")));
            assertThat(description.longestIdleMs(description.read(after)))
                    .as(library.label())
                    .isLessThanOrEqualTo(limit);
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HIKARI | maximumPoolSize=10 | 20 | {maximumPoolSize=20}",
                "TOMCAT | maxActive=10 maxIdle=10 initialSize=10 | 20 | {maxActive=20, minIdle=10, maxIdle=20}",
                "TOMCAT | maxActive=10 maxIdle=10 initialSize=10 | 4 | {maxActive=4, minIdle=4, maxIdle=4, initialSize=4}",
                "DBCP2 | maxTotal=10 maxIdle=-1 | 20 | {maxTotal=20, minIdle=10}",
                "DRUID | maxActive=10 initialSize=10 | 4 | {maxActive=4, minIdle=4, initialSize=4}",
                "C3P0 | maxPoolSize=10 | 20 | {maxPoolSize=20, minPoolSize=10}"
            })
    void onlyHikarisMinimumFollowsItsMaximum(PoolLibrary library, String values, int maximum, String lines) {
        assertThat(PoolInfos.of(library, values)
                        .configFor(new PoolSize(10, 10), maximum)
                        .values())
                .hasToString(lines);
    }
}
