package dev.poolscope.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.alerts.Notice;
import dev.poolscope.budget.Budget;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.change.Change;
import dev.poolscope.findings.Finding;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.server.Login;
import dev.poolscope.source.Sources;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestPrometheus;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SeveralTargetsTest {
    private static final DistributionStatisticConfig BUCKETS =
            DistributionStatisticConfig.builder().percentilesHistogram(true).build();

    private static Sample total(Workbench workbench, PoolId pool) {
        return workbench.monitor().history().summary(pool, 0, Long.MAX_VALUE);
    }

    private static ServicePool awaitMembers(Workbench workbench, PoolId service, int count) {
        Soon.asserted(() -> assertThat(workbench.monitor().latest().members(service))
                .hasSize(count)
                .allMatch(pool -> pool.sample().has(Metric.INTERVAL)));
        return workbench.registry().service(service).orElseThrow();
    }

    @Test
    void threeProcessesAreOneServiceFromAttachingToTheLastOnesEnd() {
        Login login = TestPostgres.shared().newDatabase();
        var service = new PoolId("store", "shop");
        try (TestShop first = TestShop.plain(login);
                TestShop second = TestShop.plain(login);
                TestShop third = TestShop.plain(login);
                Workbench workbench = Workbenches.open(login)) {
            List<TestShop> shops = List.of(first, second, third);
            var spec = new SourceSpec(
                    "store",
                    shops.stream().map(TestShop::target).toList(),
                    null,
                    Map.of("replicas", "3", "surge", "1"));
            assertThat(workbench.attaching().attach(spec, null, null).pools()).containsExactly(service);
            var notices = new CopyOnWriteArrayList<Notice>();
            workbench.alerts().follow(Finding.Severity.WARNING, _ -> true, notices::addAll);

            ServicePool pool = awaitMembers(workbench, service, 3);
            assertThat(pool.members())
                    .extracting(member -> member.info().origin().instance())
                    .containsExactlyInAnyOrderElementsOf(
                            shops.stream().map(TestShop::target).toList());
            first.ask("borrow 100");
            third.ask("borrow 23");
            Soon.until(() -> total(workbench, service).get(Metric.RETURNS) == 123);
            assertThat(total(workbench, service).get(Metric.USAGE_P99)).isPositive();

            // Each session is its own replica's.
            Soon.asserted(() -> assertThat(pool.members().stream()
                            .flatMap(member -> workbench.registry().inspect(member.id(), false).views().stream())
                            .flatMap(view -> view.provenSession().stream())
                            .map(session -> session.key().id())
                            .distinct())
                    .hasSize(12));

            // A second route to one of them adds nothing.
            workbench
                    .changes()
                    .applyEdit(new Change.Attach(Sources.adopt(
                            new SourceSpec("again", first.target(), null, Map.of()), workbench.secrets())));
            Soon.asserted(() -> {
                assertThat(workbench.monitor().latest().pools()).hasSize(4);
                ServerBudget budget = Budget.of(workbench.monitor().latest()).getFirst();
                assertThat(budget.lines())
                        .extracting(line -> line.name() + " " + line.ceiling())
                        .containsExactly("store/shop 16");
                assertThat(budget.verdict().gaps()).isEmpty();
            });
            workbench.changes().applyEdit(new Change.Detach("again"));

            // One incident in all three.
            shops.forEach(shop -> shop.ask("hold 4"));
            Soon.until(() -> {
                shops.forEach(shop -> shop.ask("time-out"));
                return workbench.findings().latest().findings().stream()
                        .anyMatch(finding -> finding.replicas().size() == 3);
            });
            shops.forEach(shop -> shop.ask("release"));
            Soon.until(() -> notices.size() >= 2);

            first.close();
            second.close();
            awaitMembers(workbench, service, 1);
            third.close();
            Soon.asserted(() -> assertThat(notices)
                    .extracting(Notice::event)
                    .containsExactly(Notice.Event.RAISED, Notice.Event.CLEARED, Notice.Event.SOURCE_LOST));
            assertThat(workbench.monitor().history().services().get(service)).hasSize(3);
        }
    }

    @Test
    void aRollingDeployPagesNobodyAndTheRecordingRunsOn(@TempDir Path folder) {
        Login login = TestPostgres.shared().newDatabase();
        String marker = "-Dreplica=" + UUID.randomUUID();
        var service = new PoolId("store", "shop");
        var running = new ArrayDeque<TestShop>();
        var notices = new CopyOnWriteArrayList<Notice>();
        Path file = folder.resolve("deploy.poolscope");
        try (Workbench workbench = Workbenches.open(login)) {
            running.add(TestShop.plain(login, marker));
            running.add(TestShop.plain(login, marker));
            workbench.attaching().attach(new SourceSpec("store", "jvm:" + marker, null, Map.of()), null, null);
            awaitMembers(workbench, service, 2);
            workbench
                    .recordings()
                    .record(file, RecordingFile.IfExists.REFUSE, Retention.DEFAULT, SqlForm.NONE, service::equals);
            workbench.alerts().follow(Finding.Severity.WARNING, _ -> true, notices::addAll);

            for (int step = 1; step <= 3; step++) {
                running.add(TestShop.plain(login, marker));
                awaitMembers(workbench, service, 3);
                running.getLast().ask("borrow 10");
                int returns = 10 * step;
                Soon.until(() -> total(workbench, service).get(Metric.RETURNS) == returns);
                running.remove().close();
                awaitMembers(workbench, service, 2);
            }

            // A pid that names one of them is the same process.
            workbench
                    .attaching()
                    .attach(new SourceSpec("again", running.getLast().target(), null, Map.of()), null, null);
            Soon.asserted(() -> assertThat(
                            Budget.of(workbench.monitor().latest()).getFirst().lines())
                    .extracting(line -> line.name() + " " + line.ceiling())
                    .containsExactly("store/shop 8"));
        } finally {
            running.forEach(TestShop::close);
        }
        assertThat(notices).isEmpty();
        try (Recording recording = Recording.open(file)) {
            assertThat(recording.services().get(service)).hasSize(5).isEqualTo(recording.pools());
            assertThat(recording.summary(service, 0, Long.MAX_VALUE).get(Metric.RETURNS))
                    .isEqualTo(30);
        }
    }

    /** 990 borrows of 2 ms in one and 10 of 400 ms in the other, whose own medians would average 200 ms. */
    private static void use(TestMeteredApp quick, TestMeteredApp slow) {
        for (int borrow = 0; borrow < 1_000; borrow++) {
            (borrow < 990 ? quick : slow)
                    .registry()
                    .get("hikaricp.connections.usage")
                    .timer()
                    .record(borrow < 990 ? 2 : 400, TimeUnit.MILLISECONDS);
        }
    }

    @Test
    void pagesMergeTheirBuckets() throws Exception {
        var service = new PoolId("shop", "orders");
        try (var quick = new TestMeteredApp(30, BUCKETS);
                var slow = new TestMeteredApp(30, BUCKETS);
                Workbench workbench = Workbench.open(
                        Workspace.EMPTY.withSource(
                                new SourceSpec("shop", List.of(quick.url(), slow.url()), null, Map.of())),
                        Workbenches.options().every(Duration.ofMinutes(1)))) {
            workbench.connect();
            workbench.monitor().sampleNow(Duration.ofSeconds(30)).join();
            use(quick, slow);

            ServicePool pool = workbench
                    .monitor()
                    .sampleNow(Duration.ofSeconds(30))
                    .join()
                    .service(service)
                    .orElseThrow();

            assertThat(pool.members())
                    .extracting(member -> member.info().origin().instance())
                    .containsExactlyInAnyOrder(quick.hostAndPort(), slow.hostAndPort());
            assertThat(pool.reading().sample().get(Metric.RETURNS)).isEqualTo(1_000);
            assertThat(pool.reading().sample().get(Metric.USAGE_MEAN)).isBetween(5.97, 5.99);
            assertThat(pool.reading().sample().get(Metric.USAGE_P50)).isBetween(1.7, 2.1);
        }
    }

    @Test
    void prometheusNamesTheServiceAndItsCountsAddUp() throws Exception {
        var service = new PoolId("fleet", "shop/orders");
        try (var one = new TestMeteredApp(3, BUCKETS);
                var other = new TestMeteredApp(3, BUCKETS);
                var prometheus = new TestPrometheus(Map.of("shop", List.of(one.hostAndPort(), other.hostAndPort())));
                Workbench workbench = Workbench.open(
                        Workspace.EMPTY.withSource(new SourceSpec("fleet", prometheus.target(), null, Map.of())),
                        Workbenches.options())) {
            Soon.until(() -> workbench.monitor().latest().members(service).size() == 2
                    && total(workbench, service).has(Metric.BORROWS));
            for (int borrow = 0; borrow < 30; borrow++) {
                (borrow < 10 ? one : other).pool().getConnection().close();
            }
            Soon.until(() -> total(workbench, service).get(Metric.BORROWS) == 30);
            assertThat(total(workbench, service).get(Metric.MAX_SIZE)).isEqualTo(6);
            assertThat(total(workbench, service).has(Metric.ACQUIRE_P99)).isTrue();
            assertThat(workbench.monitor().latest().members(service))
                    .extracting(pool -> pool.info().origin().service() + " "
                            + pool.info().origin().instance())
                    .containsExactlyInAnyOrder("shop " + one.hostAndPort(), "shop " + other.hostAndPort());
        }
    }
}
