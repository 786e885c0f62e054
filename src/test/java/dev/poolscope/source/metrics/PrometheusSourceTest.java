package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.TestPrometheus;
import dev.poolscope.util.BadInputException;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PrometheusSourceTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private static PrometheusSource source(String target, @Nullable String selector) {
        return new PrometheusSource(
                "fleet", target, selector == null ? Map.of() : Map.of("selector", selector), () -> null, null);
    }

    private static double sum(Stream<Sample> samples, Metric metric) {
        return samples.mapToDouble(sample -> sample.getOr(metric, 0)).sum();
    }

    @Test
    void followsAFleetAndCountsEachBorrowOnce() throws SQLException {
        var buckets =
                DistributionStatisticConfig.builder().percentilesHistogram(true).build();
        try (var first = new TestMeteredApp(3, buckets);
                var second = new TestMeteredApp(3, DistributionStatisticConfig.NONE);
                var other = new TestMeteredApp(5, DistributionStatisticConfig.NONE);
                var prometheus = new TestPrometheus(Map.of(
                        "shop", List.of(first.hostAndPort(), second.hostAndPort()),
                        "billing", List.of(other.hostAndPort())))) {
            PrometheusSource source = source(prometheus.target(), null);
            await().atMost(TIMEOUT).ignoreExceptions().until(() -> source.poll().size() == 3);
            assertThat(source.poll())
                    .extracting(pool -> pool.info().serviceId().name() + " "
                            + pool.info().settings().maximumPoolSize())
                    .containsExactlyInAnyOrder("shop/orders 3", "shop/orders 3", "billing/orders 5");
            assertThat(source(prometheus.target(), "{job=\"billing\"}").poll()).hasSize(1);
            assertThatThrownBy(source(prometheus.target(), "job=~\"(\"")::poll)
                    .hasMessageContaining("refused the query");

            var id = new PoolId("fleet", "shop/orders@" + first.hostAndPort());
            Supplier<List<Sample>> past = () -> past(source, id);
            await().atMost(TIMEOUT).until(() -> past.get().size() >= 2);
            for (int borrow = 0; borrow < 40; borrow++) {
                first.pool().getConnection().close();
            }
            var seen = new ArrayList<Sample>();
            await().atMost(TIMEOUT)
                    .pollInterval(Duration.ofMillis(20))
                    .during(Duration.ofMillis(500))
                    .until(() -> {
                        source.poll().stream()
                                .filter(pool -> pool.id().equals(id))
                                .forEach(pool -> seen.add(pool.sample()));
                        return sum(seen.stream(), Metric.BORROWS) == 40;
                    });
            assertThat(seen)
                    .allMatch(sample -> sample.get(Metric.MAX_SIZE) == 3)
                    .anyMatch(sample -> sample.has(Metric.ACQUIRE_P99));

            await().atMost(TIMEOUT).until(() -> sum(past.get().stream(), Metric.BORROWS) == 40);
            assertThat(past.get()).isSortedAccordingTo(Comparator.comparingLong(Sample::time));

            try (TestHttpServer google = refusingNamePatterns(prometheus)) {
                PrometheusSource exact = source("prometheus+" + google.url(""), null);
                assertThat(exact.poll())
                        .extracting(pool -> pool.id() + " "
                                + pool.info().details().keySet() + pool.sample().get(Metric.TOTAL))
                        .containsExactlyInAnyOrderElementsOf(source.poll().stream()
                                .map(pool ->
                                        pool.id() + " " + pool.info().details().keySet()
                                                + pool.sample().get(Metric.TOTAL))
                                .toList());
                assertThat(sum(past(exact, id).stream(), Metric.BORROWS)).isEqualTo(40);
            }
        }
    }

    /** As Google's service does. */
    private static TestHttpServer refusingNamePatterns(TestPrometheus prometheus) {
        return new TestHttpServer(exchange -> {
            if (String.valueOf(exchange.getRequestURI().getQuery()).matches(".*__name__[=!]~.*")) {
                TestHttpServer.reply(exchange, 400, "{\"status\":\"error\",\"error\":\"unsupported matchtype\"}");
                return;
            }
            URI real = URI.create(prometheus.target().replace("prometheus+", "") + exchange.getRequestURI());
            try (InputStream answer = real.toURL().openStream()) {
                TestHttpServer.reply(exchange, 200, new String(answer.readAllBytes(), StandardCharsets.UTF_8));
            }
        });
    }

    @Test
    void aSelectorStaysASelector() {
        assertThatThrownBy(() -> source("prometheus+http://127.0.0.1:1", "a=\"b\"} or up{a=\"b\""))
                .isInstanceOf(BadInputException.class);
    }

    private static List<Sample> past(PrometheusSource source, PoolId pool) {
        var byTime = new TreeMap<Long, Sample>();
        source.backfill(
                Duration.ofSeconds(30),
                moment -> moment.stream()
                        .filter(reading -> reading.id().equals(pool))
                        .forEach(reading -> byTime.putIfAbsent(reading.sample().time(), reading.sample())));
        return List.copyOf(byTime.values());
    }
}
