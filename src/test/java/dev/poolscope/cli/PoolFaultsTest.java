package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.util.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PoolFaultsTest {
    private static final Fault LOST = new Fault(Fault.Kind.UNREACHABLE, "The link has ended.");
    private final PoolFaults faults = new PoolFaults();

    private static List<PoolReading> stale(@Nullable String servicePool) {
        PoolInfo pool = PoolInfos.replicaOf(servicePool, PoolInfos.bare(new PoolId("shop", "a"), SourceKind.AGENT));
        return List.of(
                new PoolReading(pool, PoolReading.Phase.STALE, Sample.at(0).build(), LOST));
    }

    @Test
    void aReplicaThatLeavesIsNoWarningButOneThatStaysLostIs() {
        assertThat(faults.toWarnOf(0, stale("orders"))).isEmpty();
        assertThat(faults.toWarnOf(4_000, stale("orders"))).isEmpty();
        assertThat(faults.toWarnOf(5_000, List.of())).isEmpty();
        assertThat(faults.toWarnOf(20_000, stale("orders"))).isEmpty();
        assertThat(faults.toWarnOf(35_000, stale("orders"))).containsExactly(LOST);
    }

    @Test
    void aPoolThatStandsAloneIsWarnedOfAtOnce() {
        assertThat(faults.toWarnOf(0, stale(null))).containsExactly(LOST);
    }
}
