package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolState;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.util.TargetException;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MetricsSourceTest {
    private final AtomicReference<String> page = new AtomicReference<>("");
    private final TestHttpServer server = TestHttpServer.serving(() -> Objects.requireNonNull(page.get()));
    private final MetricsSource source = source(server.url("/metrics"));

    @AfterEach
    void stop() {
        server.close();
    }

    private static MetricsSource source(String url) {
        return new MetricsSource("app", url, Map.of(), () -> null, null);
    }

    private List<PoolReading> poll(String text) {
        page.set(text);
        return source.poll();
    }

    @Test
    void countsWhatARealPoolDid() throws SQLException {
        try (var app = new TestMeteredApp(2, DistributionStatisticConfig.NONE)) {
            MetricsSource real = source(app.url());
            assertThat(real.poll().getFirst().sample().has(Metric.BORROWS)).isFalse();
            for (int borrow = 0; borrow < 7; borrow++) {
                app.pool().getConnection().close();
            }
            await().until(() -> app.pool().getHikariPoolMXBean().getTotalConnections() == 2);
            try (Connection _ = app.pool().getConnection();
                    Connection _ = app.pool().getConnection()) {
                assertThatThrownBy(() -> app.pool().getConnection()).isInstanceOf(SQLException.class);
                PoolReading reading = real.poll().getFirst();
                Sample sample = reading.sample();
                Timer acquire =
                        app.registry().get("hikaricp.connections.acquire").timer();

                assertThat(reading.id()).isEqualTo(new PoolId("app", "orders"));
                assertThat(sample.get(Metric.BORROWS)).isEqualTo(9);
                assertThat(sample.get(Metric.TIMEOUTS)).isEqualTo(1);
                assertThat(sample.get(Metric.RETURNS)).isEqualTo(7);
                assertThat(sample.get(Metric.ACQUIRE_MEAN))
                        .isCloseTo(acquire.mean(TimeUnit.MILLISECONDS), within(1e-3));
                assertThat(sample.get(Metric.ACQUIRE_MAX)).isGreaterThanOrEqualTo(249);
                assertThat(sample.has(Metric.ACQUIRE_P99)).isFalse();
                assertThat(reading.info().unknown().get(Metric.ACQUIRE_P99)).contains("percentiles-histogram");
                await().until(() -> real.poll().getFirst().sample().get(Metric.ACTIVE) == 2);
            }
        }
    }

    @Test
    void percentilesCoverTheIntervalOnly() {
        var buckets =
                DistributionStatisticConfig.builder().percentilesHistogram(true).build();
        try (var app = new TestMeteredApp(1, buckets);
                var openMetrics = TestHttpServer.serving(() -> app.registry().scrape("application/openmetrics-text"))) {
            Timer usage = app.registry().get("hikaricp.connections.usage").timer();
            IntStream.range(0, 1_000).forEach(_ -> usage.record(Duration.ofSeconds(5)));
            List<MetricsSource> formats = List.of(source(app.url()), source(openMetrics.url("/")));
            formats.forEach(MetricsSource::poll);
            IntStream.rangeClosed(1, 100).forEach(millis -> usage.record(Duration.ofMillis(millis)));

            assertThat(formats).allSatisfy(format -> {
                Sample sample = format.poll().getFirst().sample();
                assertThat(sample.get(Metric.USAGE_P50)).isCloseTo(50, within(2.0));
                assertThat(sample.get(Metric.USAGE_P99)).isCloseTo(99, within(12.0));
                assertThat(sample.get(Metric.USAGE_MEAN)).isCloseTo(50.5, within(1e-6));
                assertThat(sample.has(Metric.ACQUIRE_MEAN))
                        .as("no borrow, so no mean")
                        .isFalse();
            });
        }
    }

    @Test
    void aWideBucketDoesNotMakeFastBorrowsLookSlow() {
        String timer = """
            hikaricp_connections_acquire_seconds_bucket{pool="p",le="0.001"} %1$d
            hikaricp_connections_acquire_seconds_bucket{pool="p",le="+Inf"} %1$d
            hikaricp_connections_acquire_seconds_count{pool="p"} %1$d
            hikaricp_connections_acquire_seconds_sum{pool="p"} %1$de-6
            """;
        poll(timer.formatted(0));
        assertThat(poll(timer.formatted(1_000)).getFirst().sample().get(Metric.ACQUIRE_P50))
                .isBetween(0.001, 0.0021);
    }

    @Test
    void aPoolThatOpenTelemetryOnlyGaugesHasNoCounts() {
        String gauge =
                "db_client_connections_usage{otel_scope_name=\"io.opentelemetry.c3p0\",pool_name=\"p\",state=\"used\"} 3";
        poll(gauge);

        assertThat(poll(gauge).getFirst().sample().toString())
                .contains("active=3.0")
                .doesNotContain("timeouts", "borrows");
    }

    @Test
    void aRestartOrAFailedPollLeavesTheIntervalUnknown() {
        String counts =
                "hikaricp_connections_active{pool=\"p\"} 1\nhikaricp_connections_acquire_seconds_count{pool=\"p\"} ";
        poll(counts + 900);
        assertThat(poll(counts + 5).getFirst().sample().has(Metric.BORROWS)).isFalse();
        assertThat(poll(counts + 8).getFirst().sample().get(Metric.BORROWS)).isEqualTo(3);
        assertThatThrownBy(() -> poll("")).isInstanceOf(TargetException.class);
        assertThat(poll(counts + 500).getFirst().sample().has(Metric.BORROWS)).isFalse();
    }

    @Test
    void notANumberAndNotStartedAreGapsWithReasons() {
        PoolReading closed =
                poll("hikaricp_connections_active{pool=\"p\"} NaN\n").getFirst();
        assertThat(closed.sample().has(Metric.ACTIVE)).isFalse();
        assertThat(closed.state()).isEqualTo(PoolState.STALE);
        assertThat(closed.info().unknown().get(Metric.ACTIVE)).contains("no number");

        PoolReading unstarted = poll("""
            jdbc_connections_active{name="dataSource"} 0.0
            jdbc_connections_max{name="dataSource"} 10.0
            jdbc_connections_min{name="dataSource"} -1.0
            """).getFirst();
        assertThat(unstarted.state()).isEqualTo(PoolState.STOPPED);
        assertThat(Metric.ALL).noneMatch(unstarted.sample()::has);
        assertThat(unstarted.info().unknown().get(Metric.ACTIVE)).contains("not started");

        assertThatThrownBy(() -> poll("jvm_threads_live 12\n")).hasMessageContaining("no pool series");
        assertThat(source(server.url("/")).poll())
                .as("one that never had a pool is waited for")
                .isEmpty();
        assertThatThrownBy(() -> poll("OK")).hasMessageContaining("not a metrics page");
    }

    @Test
    void onePoolInSeveralSchemesIsOnePoolAndNamesakesAreTwo() {
        assertThat(poll("""
            hikaricp_connections_active{pool="p",tenant="a"} 1
            hikaricp_connections_active{pool="p",tenant="b"} 2
            db_client_connections_usage{pool_name="p",state="used",tenant="a"} 1
            jdbc_connections_active{name="dataSource",tenant="a"} 1
            """)).extracting(pool -> pool.id().name()).containsExactly("p{tenant=a}", "p{tenant=b}");
    }
}
