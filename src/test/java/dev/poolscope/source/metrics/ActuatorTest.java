package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.testing.TestHttpServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ActuatorTest {
    private final AtomicInteger borrows = new AtomicInteger();

    private void answer(HttpExchange exchange) throws IOException {
        String query = String.valueOf(exchange.getRequestURI().getQuery());
        String body = switch (exchange.getRequestURI().getPath()) {
            case "/actuator" -> "{\"_links\":{\"metrics\":{\"href\":\"http://127.0.0.1:1/never\"}}}";
            case "/actuator/metrics" ->
                "{\"names\":[\"hikaricp.connections\",\"hikaricp.connections.active\",\"hikaricp.connections.acquire\"]}";
            case "/actuator/metrics/hikaricp.connections" -> """
                {"measurements":[{"statistic":"VALUE","value":%d}],
                 "availableTags":[{"tag":"pool","values":["a b","c"]}]}\
                """.formatted(query.equals("tag=pool:a" + " b") ? 4 : 6);
            case "/actuator/metrics/hikaricp.connections.active" ->
                "{\"measurements\":[{\"statistic\":\"VALUE\",\"value\":\"NaN\"}]}";
            default -> """
                {"baseUnit":"seconds","measurements":[{"statistic":"COUNT","value":%d},
                 {"statistic":"TOTAL_TIME","value":%d},{"statistic":"MAX","value":3}]}\
                """.formatted(borrows.get(), 2 * borrows.get());
        };
        TestHttpServer.reply(exchange, 200, body);
    }

    @Test
    void readsEachPoolFromAnyOfItsAddresses() {
        try (var server = new TestHttpServer(this::answer)) {
            for (String path : List.of("/actuator", "/actuator/metrics", "/actuator/metrics/hikaricp.connections")) {
                var source = new MetricsSource("app", server.url(path), Map.of(), () -> null, null);
                source.poll();
                borrows.addAndGet(5);
                List<PoolReading> pools = source.poll();

                assertThat(pools).extracting(pool -> pool.id().name()).containsExactly("a b", "c");
                assertThat(pools)
                        .extracting(pool -> pool.sample().get(Metric.TOTAL))
                        .containsExactly(4.0, 6.0);
                assertThat(pools.getFirst().sample().toString())
                        .contains("borrows=5.0 acquire_mean_ms=2000.0 acquire_max_ms=3000.0")
                        .doesNotContain("active");
            }
        }
    }
}
