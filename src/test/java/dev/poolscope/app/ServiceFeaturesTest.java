package dev.poolscope.app;

import static dev.poolscope.testing.ShopReplicas.POOL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.capture.CaptureReport;
import dev.poolscope.change.Outcome;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.profile.Slice;
import dev.poolscope.server.Login;
import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.FindingOptions;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Findings, time, the what-if and capture on a service of real applications. */
@Tag("slow")
class ServiceFeaturesTest {
    private static final Workspace QUICK = Workspace.EMPTY.withFindings(
            new FindingOptions(Map.of("leakAfter", "1s", "confirmAfter", "500ms", "clearAfter", "3s"), List.of()));

    private final Login login = TestPostgres.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void aLeakIsOneFindingThroughADeployAndItsButtonClosesInEachReplica() {
        try (var replicas = new ShopReplicas(login, 4, 4, 4);
                Workbench workbench = replicas.open(folder, QUICK)) {
            var events = new CopyOnWriteArrayList<String>();
            workbench.findings().addListener(new FindingsService.Listener() {
                @Override
                public void raised(Finding finding) {
                    events.add("raised " + finding.id());
                }

                @Override
                public void cleared(Finding finding, long time) {
                    events.add("cleared " + finding.id());
                }
            });
            workbench.findings().start();
            List<TestShop> leaking = List.of(replicas.get(0), replicas.get(2));
            leaking.forEach(shop -> shop.ask("leak"));
            Finding first = await(workbench, FindingKind.LEAK, leaking);
            assertThat(first.summary()).contains("Shop.leak", "2 of 3 replicas");
            Soon.asserted(() -> assertThat(workbench.monitor().latest().members(POOL))
                    .filteredOn(replica -> replica.assessment().finding() != null)
                    .hasSize(2));

            leaking.forEach(replicas::end);
            List<TestShop> fresh = List.of(replicas.add(4), replicas.add(4));
            replicas.awaitAll(workbench);
            fresh.forEach(shop -> shop.ask("leak"));
            Finding again = await(workbench, FindingKind.LEAK, fresh);
            assertThat(again.since()).isEqualTo(first.since());

            Outcome closed = press(workbench, again);
            assertThat(closed.parts()).hasSize(2).allMatch(Outcome::isDone);
            Soon.asserted(() ->
                    assertThat(events).containsExactly("raised leak:checkout/shop", "cleared leak:checkout/shop"));
        }
    }

    @Test
    void tooSmallResizesOnlyTheReplicasThatQueue() {
        try (var replicas = new ShopReplicas(login, 2, 2, 2);
                Workbench workbench = replicas.open(folder)) {
            workbench.findings().start();
            List<TestShop> queued = replicas.all().subList(0, 2);
            queued.forEach(shop -> shop.ask("repeat 5 select pg_sleep(0.05)"));
            Outcome outcome = press(workbench, await(workbench, FindingKind.TOO_SMALL, queued));
            assertThat(outcome.isDone()).as(outcome.result()).isTrue();
            assertThat(outcome.result()).contains("got no worse");
            assertThat(replicas.maximums().get(0))
                    .isGreaterThan(2)
                    .isEqualTo(replicas.maximums().get(1));
            assertThat(replicas.maximums().get(2)).isEqualTo(2);
        }
    }

    @Test
    @Tag("smoke")
    void timeTheWhatIfAndACaptureCoverEveryReplica() throws InterruptedException {
        try (var replicas = new ShopReplicas(login, 6, 6);
                Workbench workbench = replicas.open(folder)) {
            workbench.profiles().start();
            TestShop light = replicas.get(0);
            TestShop heavy = replicas.get(1);
            light.ask("repeat 1 select pg_sleep(0.02), 'light' as light");
            heavy.ask("repeat 3 select pg_sleep(0.02), 'heavy' as heavy");
            Soon.until(() -> workbench.registry().recent(POOL, Duration.ofMinutes(1)).stream()
                            .mapToDouble(sample -> sample.getOr(Metric.RETURNS, 0))
                            .sum()
                    > 400);
            assertThat(workbench.advice().replicaCount(List.of(POOL))).isEqualTo(2);
            assertThat(workbench.advice().preview(List.of(POOL)).at(3).waitingShare())
                    .as("in one queue, four callers would wait for three connections")
                    .isZero();
            assertThat(workbench.advice().preview(List.of(POOL)).at(2).waitingShare())
                    .isBetween(0.4, 0.85);

            var ended = new AtomicBoolean();
            CaptureReport report = workbench
                    .captures()
                    .capture(List.of(POOL), Duration.ofSeconds(4), folder.resolve("work"), borrows -> {
                        if (borrows > 200 && !ended.getAndSet(true)) {
                            replicas.end(light);
                        }
                    });
            assertThat(report.scripts()).hasSize(2);
            assertThat(report.notes())
                    .anyMatch(note -> note.startsWith(ShopReplicas.poolOf(light) + " was not captured to the end."));

            replicas.awaitAll(workbench);
            assertThat(workbench.profiles().slices(List.of(POOL), 0, Long.MAX_VALUE))
                    .filteredOn(slice -> !slice.uses().isEmpty())
                    .extracting(Slice::pool)
                    .as("the time of a replica that has ended stays")
                    .containsOnly(ShopReplicas.poolOf(light), ShopReplicas.poolOf(heavy));
        }
    }

    private static Finding await(Workbench workbench, FindingKind kind, List<TestShop> shops) {
        List<PoolId> pools = shops.stream().map(ShopReplicas::poolOf).toList();
        var found = new CopyOnWriteArrayList<Finding>();
        Soon.asserted(() -> assertThat(workbench.findings().latest().findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.kind()).isEqualTo(kind);
                    assertThat(finding.pools())
                            .as(String.join("\n", finding.lines()))
                            .containsExactlyInAnyOrderElementsOf(pools);
                    assertThat(finding.remedy()).isNotNull();
                    found.add(finding);
                }));
        return found.getLast();
    }

    private static Outcome press(Workbench workbench, Finding finding) {
        return Workbenches.apply(
                workbench,
                workbench
                        .findings()
                        .changeFor(Objects.requireNonNull(finding.remedy()))
                        .orElseThrow());
    }
}
