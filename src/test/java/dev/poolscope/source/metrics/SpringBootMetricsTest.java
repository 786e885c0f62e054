package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolState;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SpringBootMetricsTest {
    @Test
    void pageAndActuatorAgreeWithTheApplicationsOwnCounts() throws IOException {
        try (TestShop shop = TestShop.springBoot(TestPostgres.shared().newDatabase())) {
            String actuator = "http://127.0.0.1:" + shop.count("page") + "/actuator";
            List<MetricsSource> sources = Stream.of("", "/prometheus", "/metrics")
                    .map(path -> new MetricsSource("shop", actuator + path, Map.of(), () -> null, null))
                    .toList();
            assertThat(sources)
                    .allSatisfy(source -> assertThat(source.poll())
                            .extracting(PoolReading::state)
                            .containsExactly(PoolState.STOPPED));

            shop.ask("borrow 1");
            sources.forEach(MetricsSource::poll);
            long before = shop.count("acquired");
            shop.ask("borrow 25");
            long borrowed = shop.count("acquired") - before;

            assertThat(borrowed).isEqualTo(25);
            assertThat(sources)
                    .allSatisfy(source -> assertThat(source.poll())
                            .singleElement()
                            .satisfies(pool -> {
                                assertThat(pool.id().name()).isEqualTo("HikariPool-1");
                                assertThat(pool.sample().toString())
                                        .contains(
                                                "max_size=10.0 min_idle=10.0 borrows=25.0 timeouts=0.0",
                                                "returns=25.0");
                                assertThat(pool.sample().get(Metric.ACQUIRE_MEAN))
                                        .isPositive();
                            }));
        }
    }
}
