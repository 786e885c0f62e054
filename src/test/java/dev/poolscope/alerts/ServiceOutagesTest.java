package dev.poolscope.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.util.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ServiceOutagesTest {
    private static final Fault DOWN = new Fault(Fault.Kind.UNREACHABLE, "Nothing listens.");

    private final Outages outages = new Outages();
    private final List<String> notices = new ArrayList<>();
    private long time = 1_000;

    private void during(int seconds, Supplier<SourceStatus> source, ServicePool... services) {
        for (int second = 0; second < seconds; second++, time += 1_000) {
            var fleet =
                    new FleetSnapshot(time, List.of(), List.of(), List.of(source.get()), Map.of(), List.of(services));
            outages.update(fleet, time, 6_000).forEach(notice -> notices.add(notice.text()));
        }
    }

    /** Beside one that answers. */
    private Supplier<SourceStatus> silentFromNow(@Nullable Fault sourceFault, String... names) {
        long since = time;
        return () -> new SourceStatus(
                "shop",
                SourceKind.AGENT,
                time,
                sourceFault,
                null,
                null,
                List.of(),
                Stream.concat(
                                Stream.of(new SourceStatus.Replica("well", time, null)),
                                Stream.of(names).map(name -> new SourceStatus.Replica(name, since, DOWN)))
                        .toList());
    }

    @Test
    void aLongDeployInWhichOneIsAlwaysShuttingDownPagesNobody() {
        for (int replica = 0; replica < 50; replica++) {
            during(30, silentFromNow(null, "old-" + replica));
        }
        assertThat(notices).isEmpty();
    }

    @Test
    void replicasThatRunOnWithoutAnsweringPageOnce() {
        during(600, silentFromNow(null, "a", "b"));
        assertThat(notices).containsExactly("Lost: replicas of shop. 2 of 3 cannot be read. a: Nothing listens.");
        during(10, silentFromNow(null));
        assertThat(notices).hasSize(2).last().asString().startsWith("Back: replicas of shop.");
    }

    @Test
    void aLostServiceIsOneNotice() {
        during(600, silentFromNow(DOWN, "a", "b"));
        during(10, silentFromNow(null));
        assertThat(notices)
                .extracting(text -> text.substring(0, text.indexOf('.')))
                .containsExactly("Lost: source shop", "Back: source shop");
    }

    private static ServicePool scraped(String service, String pool, boolean gone) {
        var id = new PoolId("fleet", service + "/" + pool);
        var reading = new PoolReading(
                PoolInfos.bare(id, SourceKind.PROMETHEUS).withOrigin(new Origin(service, null, id)),
                gone ? PoolReading.Phase.STALE : PoolReading.Phase.RUNNING,
                Sample.at(0).build(),
                gone ? DOWN : null);
        return new ServicePool(reading, List.of(), null, null);
    }

    @Test
    void aServiceThatLeavesPrometheusIsLostButNotOneOfItsPools() {
        Supplier<SourceStatus> fleet =
                () -> new SourceStatus("fleet", SourceKind.PROMETHEUS, time, null, null, null, List.of());
        during(60, fleet, scraped("shop", "a", true), scraped("shop", "b", false));
        assertThat(notices).isEmpty();
        during(60, fleet, scraped("shop", "a", true), scraped("shop", "b", true), scraped("bank", "a", false));
        assertThat(notices).containsExactly("Lost: service fleet/shop. Nothing listens.");
    }
}
