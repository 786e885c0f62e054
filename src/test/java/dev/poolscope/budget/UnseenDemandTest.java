package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Replicas;
import dev.poolscope.testing.TestHttpServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnseenDemandTest {
    private static Sample.Builder nothingInUse(long time) {
        return Sample.at(time).set(Metric.ACTIVE, 0).set(Metric.TOTAL, 10);
    }

    @Test
    void aGlanceDoesNotShowThatAPoolIsIdle() {
        Sample first = nothingInUse(0).build();
        assertThat(demandOf(List.of(first))).isEmpty();
        assertThat(demandOf(
                        List.of(first, nothingInUse(20).set(Metric.BORROWS, 0).build())))
                .isEmpty();
        assertThat(demandOf(List.of(first, nothingInUse(2_000).build()))).hasValue(new Demand(0, 0, false));
    }

    @Test
    void norDoesItShowHowBusyAPoolIs() {
        assertThat(demandOf(List.of(nothingInUse(0).set(Metric.ACTIVE, 1).build())))
                .isEmpty();
    }

    @Test
    void theReplicasThatADeployReplacedShowTheDemandOfTheNewOnes(@TempDir Path folder) {
        ServerBudget server = Fleets.budget(Fleets.server(100), onMain(Replicas.reading("new", Replicas.second(0))));

        try (Recording before = Recording.open(Replicas.record(folder, 3, 1_000, Retention.DEFAULT))) {
            assertThat(Usage.of(server, before, before.start(), before.end())
                            .demandOf(server.lines().getFirst()))
                    .hasValue(new Demand(2, 2, false));
        }
    }

    private static PoolReading onMain(PoolReading pool) {
        return pool.withInfo(pool.info().withServer("main"));
    }

    @Test
    @Tag("slow")
    void byDefaultAFitDoesNotCutABusyPoolThatIsCaughtIdle() {
        var scrapes = new AtomicInteger();
        try (var page = TestHttpServer.serving(() -> """
            hikaricp_connections_active{pool="busy"} %d
            hikaricp_connections_max{pool="busy"} 20
            hikaricp_connections_min{pool="busy"} 1
            hikaricp_connections_active{pool="quiet"} 1
            hikaricp_connections_max{pool="quiet"} 20
            hikaricp_connections_min{pool="quiet"} 1
            """.formatted(scrapes.incrementAndGet() <= 3 ? 0 : 15))) {
            CliRun run = CliRun.of("budget", page.url("/metrics"), "--limit", "24", "--fit", "--json");

            assertThat(run.json().at("/servers/0/pools/0/name").asString()).endsWith("busy");
            assertThat(run.json().at("/servers/0/pools/0/demand").asDouble()).isEqualTo(15);
            assertThat(run.json().at("/servers/0/pools/0/proposed").asInt()).isGreaterThan(15);
        }
    }

    @Test
    void borrowsBetweenTwoReadingsAreUse() {
        Sample busy = nothingInUse(1_000)
                .set(Metric.INTERVAL, 1_000)
                .set(Metric.BORROWS, 100)
                .set(Metric.TIMEOUTS, 0)
                .set(Metric.RETURNS, 100)
                .set(Metric.USAGE_MEAN, 5)
                .build();
        assertThat(demandOf(List.of(busy))).hasValue(new Demand(0.5, 1, false));
    }

    static Optional<Demand> demandOf(List<Sample> samples) {
        var meter = new DemandMeter();
        samples.forEach(meter::add);
        return meter.result();
    }
}
