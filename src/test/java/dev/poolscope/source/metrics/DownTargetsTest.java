package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPrometheus;
import dev.poolscope.util.Verdict;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DownTargetsTest {
    private static final String PAGE = """
            hikaricp_connections_active{pool="orders",application="store"} 1
            hikaricp_connections_max{pool="orders",application="store"} 3
            """;

    private static TestHttpServer application(BooleanSupplier up) {
        return new TestHttpServer(exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            TestHttpServer.reply(exchange, up.getAsBoolean() ? 200 : 503, PAGE);
        });
    }

    private static String address(TestHttpServer server) {
        return URI.create(server.url("")).getAuthority();
    }

    private static List<String> gaps(PrometheusSource source) {
        source.poll();
        return source.gaps().stream().map(Verdict.Gap::reason).toList();
    }

    private static List<String> gaps(TestPrometheus prometheus, String selector) {
        return gaps(new PrometheusSource("fleet", prometheus.target(), Map.of("selector", selector), () -> null, null));
    }

    private static void eventually(ThrowingRunnable check) {
        await().atMost(Duration.ofSeconds(90)).ignoreExceptions().untilAsserted(check);
    }

    @Test
    void aReplicaThatIsDownIsAGapButAnUnrelatedTargetIsNot() {
        var replicaUp = new AtomicBoolean(false);
        var billingUp = new AtomicBoolean(true);
        try (var first = application(() -> true);
                var replica = application(replicaUp::get);
                var billing = application(billingUp::get);
                var node = application(() -> false);
                var prometheus = new TestPrometheus(Map.of(
                        "shop", List.of(address(first), address(replica)),
                        "billing", List.of(address(billing)),
                        "node", List.of(address(node))))) {
            var source = new PrometheusSource("fleet", prometheus.target(), Map.of(), () -> null, null);
            String neverScraped = "cannot scrape shop@" + address(replica) + " (up is 0)";
            eventually(() -> assertThat(gaps(source)).singleElement().asString().contains(neverScraped));
            // The label is the application's own, so up does not have it.
            eventually(() -> assertThat(gaps(prometheus, "application=\"store\""))
                    .singleElement()
                    .asString()
                    .contains(neverScraped));
            eventually(() -> assertThat(gaps(prometheus, "job=\"shop\",instance!=\"" + address(replica) + "\""))
                    .isEmpty());

            replicaUp.set(true);
            eventually(() -> assertThat(source.poll()).hasSize(3));
            eventually(() -> assertThat(gaps(source)).isEmpty());

            // A whole application is down, and a source that has never seen it still knows.
            billingUp.set(false);
            eventually(() -> assertThat(gaps(prometheus, ""))
                    .singleElement()
                    .asString()
                    .contains("cannot scrape billing@" + address(billing) + " (up is 0)"));
        }
    }
}
