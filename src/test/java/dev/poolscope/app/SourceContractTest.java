package dev.poolscope.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.demo.Programs;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolState;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Login;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.Resizing;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestPrometheus;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every source promises, and the table of features in docs/attaching.md. */
class SourceContractTest {
    private static final List<Metric> SEVEN = List.of(
            Metric.ACTIVE,
            Metric.IDLE,
            Metric.WAITING,
            Metric.TOTAL,
            Metric.TIMEOUTS,
            Metric.ACQUIRE_MEAN,
            Metric.USAGE_MEAN);

    private static Login login;
    private static TestMeteredApp scraped;
    private static Optional<TestPrometheus> prometheus;

    private final List<PoolReading> readings = new CopyOnWriteArrayList<>();

    /** Prometheus starts first, since it waits five seconds before it scrapes. */
    @BeforeAll
    static void start() {
        login = TestPostgres.shared().newDatabase();
        scraped = new TestMeteredApp(login, 4, DistributionStatisticConfig.NONE);
        prometheus = Programs.find("prometheus")
                .map(_ -> new TestPrometheus(Map.of("shop", List.of(scraped.hostAndPort()))));
    }

    @AfterAll
    static void stop() {
        prometheus.ifPresent(TestPrometheus::close);
        scraped.close();
    }

    @ParameterizedTest
    @EnumSource
    void tellsTheTruthAndDoesWhatItOffers(SourceKind kind) throws Exception {
        try (SourceRig rig = rigFor(kind);
                AutoCloseable _ = rig.target()) {
            Workbench workbench = rig.workbench();
            workbench.monitor().onSnapshot(snapshot -> readings.addAll(snapshot.pools()));
            rig.borrower().hold(1).close();
            awaitValue(Metric.ACTIVE, 0);
            PoolId pool = readings.getLast().id();
            assertThat(readings.getLast().info().kind()).isEqualTo(kind);
            assertThat(readings.getLast().info().origin().service()).isNotBlank();
            assertThat(readings.getLast().info().origin().instance())
                    .isNotBlank()
                    .doesNotContain("@");
            awaitValue(Metric.MAX_SIZE, 4);

            try (AutoCloseable _ = rig.borrower().hold(3)) {
                awaitValue(Metric.ACTIVE, 3);
                awaitValue(Metric.WAITING, 0);
                listsConnectionsOrSaysWhyNot(workbench, pool, kind);
            }
            awaitValue(Metric.ACTIVE, 0);
            everyMetricIsKnownOrExplained(rig);
            resizesOrSaysWhyNot(workbench, pool, kind);

            if (kind != SourceKind.HOSTED) {
                rig.target().close();
                Soon.until(() -> readings.getLast().state() == PoolState.STALE
                        && readings.getLast().fault() != null);
                assertThat(Metric.ALL).noneMatch(readings.getLast().sample()::has);
            }
        }
    }

    private static SourceRig rigFor(SourceKind kind) {
        return switch (kind) {
            case HOSTED -> SourceRig.hosted(login);
            case AGENT -> SourceRig.application(login, "");
            case JMX -> SourceRig.application(login, "jmx://");
            case METRICS -> {
                var app = new TestMeteredApp(login, 4, DistributionStatisticConfig.NONE);
                yield SourceRig.metered(app, app.url(), app);
            }
            case PROMETHEUS -> {
                TestPrometheus server = Prerequisites.require(prometheus, "prometheus is not installed");
                yield SourceRig.metered(scraped, server.target(), server);
            }
            case PGBOUNCER -> SourceRig.pgBouncer(login);
        };
    }

    private void awaitValue(Metric metric, int value) {
        Soon.asserted(() -> assertThat(readings)
                .last()
                .extracting(reading -> reading.sample().get(metric))
                .as(metric.column())
                .isEqualTo((double) value));
    }

    /** Borrows go on meanwhile, since an interval without any has no times. */
    private void everyMetricIsKnownOrExplained(SourceRig rig) {
        for (Metric metric : SEVEN) {
            Soon.asserted(() -> {
                rig.borrower().hold(1).close();
                assertThat(readings)
                        .as(metric.column())
                        .anyMatch(reading -> reading.sample().has(metric)
                                || reading.info().unknown().containsKey(metric));
            });
        }
        for (PoolReading reading : readings) {
            assertThat(Metric.ALL).noneMatch(metric -> reading.sample().get(metric) < 0);
            assertThat(reading.info().unknown().keySet()).noneMatch(reading.sample()::has);
            assertThat(reading.toString()).doesNotContain(login.password().reveal());
        }
    }

    private static void listsConnectionsOrSaysWhyNot(Workbench workbench, PoolId pool, SourceKind kind) {
        boolean ours = kind == SourceKind.HOSTED || kind == SourceKind.AGENT;
        offers(workbench, pool, ConnectionClosing.class, ours);
        if (offers(workbench, pool, ConnectionListing.class, ours || kind == SourceKind.PGBOUNCER)) {
            assertThat(workbench.registry().inspect(pool, false).connections())
                    .filteredOn(PooledConnection::inUse)
                    .hasSize(3);
        }
    }

    private void resizesOrSaysWhyNot(Workbench workbench, PoolId pool, SourceKind kind) {
        if (offers(workbench, pool, Resizing.class, kind != SourceKind.METRICS && kind != SourceKind.PROMETHEUS)) {
            workbench.registry().capability(pool, Resizing.class).orThrow().resize(2, 0);
            awaitValue(Metric.MAX_SIZE, 2);
            Soon.until(() -> readings.getLast().sample().get(Metric.TOTAL) <= 2);
        }
    }

    private static boolean offers(
            Workbench workbench, PoolId pool, Class<? extends PoolFeature> feature, boolean expected) {
        Optional<String> reason = workbench.registry().capability(pool, feature).whyNot();
        assertThat(reason.isEmpty()).as(feature.getSimpleName() + " " + reason).isEqualTo(expected);
        reason.ifPresent(sentence -> assertThat(sentence).endsWith("."));
        return expected;
    }
}
