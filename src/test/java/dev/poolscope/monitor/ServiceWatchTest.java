package dev.poolscope.monitor;

import static dev.poolscope.testing.Replicas.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.history.History;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.testing.FakeService;
import dev.poolscope.testing.Replicas;
import dev.poolscope.testing.Soon;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServiceWatchTest {
    private final FakeService service = new FakeService();
    private Monitor monitor = new Monitor(new History(), Duration.ofMillis(20));
    private Runnable detach = () -> {};

    private void watch() {
        detach = monitor.watch("shop", service, null);
        monitor.start();
    }

    @AfterEach
    void close() {
        monitor.close();
        detach.run();
        assertThat(service.openSources).hasValue(0);
    }

    private void awaitReplicas(String... names) {
        Soon.asserted(() -> assertThat(monitor.latest().members(SERVICE))
                .allMatch(pool -> pool.phase() == PoolReading.Phase.RUNNING)
                .extracting(pool -> pool.info().origin().instance())
                .containsExactly(names));
    }

    private SourceStatus status() {
        return monitor.latest().sources().getFirst();
    }

    @Test
    void theServiceRunsOnThroughARollingDeploy() {
        FakeService.Replica old = service.start("v1");
        watch();
        awaitReplicas("v1");
        var seen = new CopyOnWriteArrayList<FleetSnapshot>();
        monitor.onSnapshot(seen::add);

        for (String name : List.of("v2", "v3", "v4")) {
            FakeService.Replica next = service.start(name);
            Soon.until(() -> monitor.latest().pool(Replicas.id(name)).isPresent());
            old.end();
            awaitReplicas(name);
            old = next;
        }

        assertThat(seen).allSatisfy(fleet -> {
            assertThat(fleet.sources().getFirst().fault()).isNull();
            assertThat(fleet.merged()).extracting(PoolReading::id).containsExactly(SERVICE);
        });
        Soon.until(() -> service.openSources.get() == 1);
        monitor.close();
        History history = monitor.history();
        assertThat(history.services().get(SERVICE)).hasSize(4).isEqualTo(history.pools());
        assertThat(history.summary(SERVICE, 0, Long.MAX_VALUE).get(Metric.BORROWS))
                .isPositive()
                .isEqualTo(history.pools().stream()
                        .flatMap(pool -> Samples.all(history, pool).stream())
                        .mapToDouble(sample -> sample.getOr(Metric.BORROWS, 0))
                        .sum());
    }

    @Test
    void aReplicaThatIsSlowToAttachHoldsUpNoTickAndIsNamed() {
        // A tick that waited for it would take nine tenths of this.
        monitor = new Monitor(new History(), Duration.ofHours(1));
        FakeService.Replica slow = service.startSlowly("b");
        detach = monitor.watch("shop", service, null);
        Soon.until(() -> service.openSources.get() == 1);
        service.start("a");
        Soon.until(() -> service.openSources.get() == 2);
        monitor.start();
        Soon.until(() -> !monitor.latest().sources().isEmpty());

        Soon.asserted(() -> assertThat(
                        monitor.sampleNow(Duration.ofMillis(50)).join().service(SERVICE))
                .hasValueSatisfying(pool -> assertThat(pool.partial()).contains("1 of 2", "b (being attached)")));
        assertThat(status().gaps()).extracting(Object::toString).containsExactly("shop@b: It is being attached.");

        slow.attached.complete(true);
        assertThat(monitor.sampleNow(Duration.ofSeconds(30)).join().service(SERVICE))
                .hasValueSatisfying(pool -> assertThat(pool.partial()).isNull());
    }

    @Test
    void theFirstSampleOnRequestHasAllOfFiftyReplicas() {
        for (int replica = 0; replica < 50; replica++) {
            service.start("twin");
        }
        detach = monitor.watch("shop", service, "main");

        ServicePool pool = monitor.sampleNow(Duration.ofSeconds(30))
                .join()
                .service(SERVICE)
                .orElseThrow();

        assertThat(pool.members()).hasSize(50).extracting(PoolReading::id).doesNotHaveDuplicates();
        assertThat(pool.reading().sample().get(Metric.MAX_SIZE)).isEqualTo(500);
        assertThat(pool.reading().info().server()).isEqualTo("main");
    }

    @Test
    void onlySomeAttachAtOnce() {
        List<FakeService.Replica> replicas =
                Stream.generate(() -> service.startSlowly("pod")).limit(50).toList();
        detach = monitor.watch("shop", service, null);
        Soon.until(() -> service.polls.get() >= Monitor.MAX_ATTACHING);
        assertThat(monitor.sampleNow(Duration.ofMillis(200))
                        .join()
                        .sources()
                        .getFirst()
                        .replicas())
                .hasSize(50);

        detach.run();
        replicas.forEach(replica -> replica.attached.complete(true));
        monitor.sampleNow(Duration.ofMillis(200)).join();

        assertThat(service.polls).hasValue(Monitor.MAX_ATTACHING);
    }

    @Test
    void itIsLostWithItsLastReplicaAndBackOnlyOnceOneAnswers() {
        FakeService.Replica only = service.start("a");
        watch();
        awaitReplicas("a");

        only.end();
        awaitReplicas();
        assertThat(status().fault().message()).isEqualTo("No replica is running.");
        assertThat(monitor.latest().pool(SERVICE).orElseThrow().phase()).isEqualTo(PoolReading.Phase.STALE);

        FakeService.Replica again = service.startSlowly("a");
        Soon.until(() -> status().replicas().size() == 1);
        assertThat(status().fault()).isNotNull();
        again.attached.complete(true);
        awaitReplicas("a");
        assertThat(status().fault()).isNull();
    }

    @Test
    void aFinderThatFailsKeepsTheReplicasAndOneThatFailsComesBack() {
        service.start("a");
        FakeService.Replica flaky = service.start("b");
        watch();
        awaitReplicas("a", "b");

        service.finderFails = true;
        Soon.until(() -> status().fault() != null);
        awaitReplicas("a", "b");
        service.finderFails = false;
        flaky.fails = true;
        Soon.asserted(() -> {
            assertThat(status().fault()).isNull();
            assertThat(status().gaps()).extracting(Object::toString).containsExactly("shop@b: The link is down.");
        });
        flaky.fails = false;
        awaitReplicas("a", "b");

        monitor.forgetSource("shop");
        Soon.until(() -> monitor.latest().services().isEmpty());
    }

    @Test
    void thePastOfAServiceHasItsEndedReplicasToo() {
        var history = new History();
        Backfill.run(
                new RemoteSource("shop", SourceKind.PROMETHEUS) {
                    @Override
                    public void backfill(Duration span, Consumer<List<PoolReading>> moments) {
                        for (int step = 1; step <= 4; step++) {
                            Sample.Builder sample = Replicas.second(step * 30_000L);
                            moments.accept(Stream.of("steady", step <= 2 ? "old" : "new")
                                    .map(name -> Replicas.reading(name, kind(), PoolReading.Phase.RUNNING, sample))
                                    .toList());
                        }
                    }

                    @Override
                    public List<PoolReading> poll() {
                        return List.of();
                    }

                    @Override
                    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
                        return new Capability.Missing<>("It is made up.");
                    }

                    @Override
                    public void close() {}
                },
                history);

        assertThat(Samples.all(history, SERVICE))
                .extracting(sample -> sample.get(Metric.BORROWS))
                .containsExactly(40.0, 40.0, 40.0, 40.0);
        assertThat(history.members(List.of(SERVICE)))
                .containsExactly(Replicas.id("new"), Replicas.id("old"), Replicas.id("steady"));
    }
}
