package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.TestHttpServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pages that HikariCP 7.1's two trackers and OpenTelemetry's Java agent 2.34 wrote, less their creation times. Each
 * pool had not lent a connection before. It then served 20 borrows of 30 ms and four that filled it, let a caller time
 * out after 250 ms, and got one connection back.
 */
class RealPagesTest {
    private static PoolReading interval(String library) throws IOException {
        var page = new AtomicReference<>(page(library + "-before"));
        try (var server = TestHttpServer.serving(page::get)) {
            var source = new MetricsSource("app", server.url("/"), Map.of(), () -> null, null);
            source.poll();
            assertThat(source.poll().getFirst().sample().toString()).contains("borrows=0.0 timeouts=0.0");
            page.set(page(library + "-after"));
            return assertThat(source.poll()).singleElement().actual();
        }
    }

    private static String page(String name) throws IOException {
        try (var in = RealPagesTest.class.getResourceAsStream(name + ".txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hikari-summary", "hikari-histogram", "opentelemetry", "opentelemetry-stable"})
    void countsAndMeansAreWhatHappened(String library) throws IOException {
        PoolReading pool = interval(library);

        assertThat(pool.id().name()).isEqualTo("orders");
        assertThat(pool.sample().toString())
                .contains(
                        "active=3.0 idle=1.0 waiting=0.0 total=4.0 max_size=4.0 min_idle=2.0 borrows=24.0 timeouts=1.0",
                        "returns=21.0");
        assertThat(pool.sample().get(Metric.ACQUIRE_MEAN)).isBetween(250.0 / 25, 12.0);
        assertThat(pool.sample().get(Metric.USAGE_MEAN)).isBetween((20 * 30 + 250.0) / 21, 46.0);
        assertThat(Metric.ALL)
                .allMatch(metric ->
                        pool.sample().has(metric) != pool.info().unknown().containsKey(metric));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hikari-summary", "hikari-histogram", "opentelemetry"})
    void percentilesLieInTheRightBucket(String library) throws IOException {
        Sample sample = interval(library).sample();

        assertThat(sample.get(Metric.USAGE_P50)).isBetween(16.0, 50.0);
        assertThat(sample.get(Metric.USAGE_P99)).isBetween(250.0, 512.0);
    }

    @Test
    void bucketsThatCannotTellGiveADashAndWhy() throws IOException {
        assertThat(interval("hikari-histogram").info().unknown().get(Metric.ACQUIRE_P99))
                .contains("highest bucket, which ends at 1.02 ms");
        assertThat(interval("opentelemetry-stable").info().unknown().get(Metric.USAGE_P99))
                .contains("lowest bucket ends at 5");
    }
}
