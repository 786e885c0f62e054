package dev.poolscope.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Surface;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the rules say of pools that are not HikariCP's. */
class LibraryRulesTest {
    private static final FindingPolicy FIREWALL = FindingPolicy.parse(Map.of("networkIdleLimit", "5min"), List.of());
    private static final Map<Metric, Integer> QUIET =
            Map.of(Metric.ACTIVE, 0, Metric.WAITING, 0, Metric.TOTAL, 4, Metric.MAX_SIZE, 4, Metric.RETURNS, 9);

    @ParameterizedTest
    @CsvSource({
        "UCP, Set maxConnectionReuseTime to 240 and timeoutCheckInterval to 30.",
        "TOMCAT, Set testWhileIdle to true.",
        "DBCP2, Set testWhileIdle to true and timeBetweenEvictionRunsMillis to 100000 and numTestsPerEvictionRun to -1.",
        "AGROAL, Set background-validation-interval to 100s.",
        "C3P0, Set idleConnectionTestPeriod to 100.",
        "DRUID, Set keepAlive to true and keepAliveBetweenTimeMillis to 100000 and timeBetweenEvictionRunsMillis to 50000."
    })
    void anIdleLimitIsMetWithTheLibrarysOwnKeys(PoolLibrary library, String advice) {
        assertThat(findings(PoolInfos.of(library, PoolInfos.UNTENDED.getOrDefault(library, "")), QUIET, null))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.advice()).isEqualTo(advice);
                    assertThat(finding.evidence())
                            .extracting(Evidence::label)
                            .isSubsetOf(library.description().keys());
                });
    }

    @Test
    void aPoolThatPingsInTimeOrWhoseSettingsAreUnknownGetsNoFinding() {
        String pings = "minPoolSize=3 maxConnectionAge=0 maxIdleTime=0 idleConnectionTestPeriod=60";
        assertThat(findings(PoolInfos.of(PoolLibrary.C3P0, pings), QUIET, null)).isEmpty();
        assertThat(findings(PoolInfos.of(PoolLibrary.C3P0, "maxConnectionAge=0"), QUIET, null))
                .isEmpty();
    }

    @Test
    void callersWhoNeverTimeOutAreSaidToWaitForEver() {
        var stuck = Map.of(Metric.ACTIVE, 4, Metric.WAITING, 6, Metric.TOTAL, 4, Metric.MAX_SIZE, 4, Metric.RETURNS, 0);
        assertThat(findings(PoolInfos.of(PoolLibrary.DRUID, "maxWait=-1"), stuck, null))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence().getFirst().text())
                        .endsWith("callers wait for ever, as maxWait sets no limit"));
    }

    @Test
    void aPoolWithNoMaximumIsGivenNone() {
        var counts = Map.of(Metric.ACTIVE, 97, Metric.WAITING, 0, Metric.TOTAL, 97);
        var full = new Fault(Fault.Kind.SERVER_FULL, "Too many clients.");
        assertThat(findings(PoolInfos.of(PoolLibrary.DBCP2, "maxTotal=-1"), counts, full))
                .extracting(Finding::summary)
                .containsExactly("The server has no free slot, so the pool is stuck at 97 connections.");
    }

    private static List<Finding> findings(PoolInfo info, Map<Metric, Integer> counts, @Nullable Fault fault) {
        var history = new History();
        var diagnostician = new Diagnostician(history, Surface.COMMAND_LINE);
        var observation = new Observation(null, "Numbers only.", true, false, null, "No file.");
        List<Finding> findings = List.of();
        for (long now = 1_700_000_000_000L; now < 1_700_000_020_000L; now += 1_000) {
            Sample.Builder sample = Sample.at(now).set(Metric.INTERVAL, 1_000).set(Metric.TIMEOUTS, 0);
            counts.forEach((metric, count) -> sample.set(metric, count));
            var pool = new PoolReading(info, PoolReading.Phase.RUNNING, sample.build(), fault);
            var snapshot = new FleetSnapshot(now, List.of(pool), List.of(), List.of());
            history.append(pool.id(), pool.sample());
            for (Diagnostician.Look look : diagnostician.choose(snapshot, now, FIREWALL)) {
                diagnostician.examine(look.pool(), observation, null, now, FIREWALL);
            }
            findings = diagnostician.conclude(snapshot, now, FIREWALL).findings();
        }
        return findings;
    }
}
