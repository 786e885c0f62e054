package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestHttpServer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The metric names of the pool libraries other than HikariCP. */
class LibraryMetricsTest {
    private static PoolReading last(String... pages) {
        var page = new AtomicReference<>("");
        try (var server = TestHttpServer.serving(page::get);
                var source = new MetricsSource("app", server.url("/metrics"), Map.of(), () -> null, null)) {
            PoolReading reading = null;
            for (String next : pages) {
                page.set(next);
                var pools = source.poll();
                assertThat(pools).hasSize(1);
                assertThat(source.gaps()).isEmpty();
                reading = pools.getFirst();
            }
            return reading;
        }
    }

    @Test
    void quarkusGivesCountsAndTheMeanWaitButNoMaximum() {
        String page = """
            agroal_active_count{datasource="orders"} 7.0
            agroal_available_count{datasource="orders"} 1.0
            agroal_awaiting_count{datasource="orders"} 3.0
            agroal_max_used_count{datasource="orders"} 8.0
            agroal_acquire_count_total{datasource="orders"} %d
            agroal_blocking_time_total_milliseconds{datasource="orders"} %d
            """;
        PoolReading pool = last(page.formatted(100, 500), page.formatted(110, 800));
        Sample sample = pool.sample();

        assertThat(pool.id().name()).isEqualTo("orders");
        assertThat(pool.info().library()).isEqualTo(PoolLibrary.AGROAL);
        assertThat(sample.toString()).contains("active=7.0", "idle=1.0", "waiting=3.0", "total=8.0");
        assertThat(sample.get(Metric.BORROWS)).isEqualTo(10);
        assertThat(sample.get(Metric.ACQUIRE_MEAN)).isEqualTo(30);
        assertThat(pool.info().unknown()).containsKeys(Metric.MAX_SIZE, Metric.TIMEOUTS, Metric.USAGE_MEAN);
    }

    @Test
    void druidIsShownOnceBesideSpringsGauges() {
        PoolReading pool = last("""
            druid_active_count{pool="orders"} 7
            druid_pooling_count{pool="orders"} 1
            druid_wait_thread_count{pool="orders"} 3
            druid_max_active{pool="orders"} 8
            druid_min_idle{pool="orders"} 2
            jdbc_connections_max{name="dataSource"} 8
            jdbc_connections_active{name="dataSource"} 7
            """);

        assertThat(pool.info().library()).isEqualTo(PoolLibrary.DRUID);
        assertThat(pool.sample().toString()).contains("active=7.0", "idle=1.0", "waiting=3.0", "total=8.0");
        assertThat(pool.info().settings().maximumPoolSize()).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({
        "tomcat-jdbc, TOMCAT",
        "apache-dbcp-2.0, DBCP2",
        "c3p0-0.9, C3P0",
        "alibaba-druid-1.0, DRUID",
        "oracle-ucp-11.2, UCP"
    })
    void openTelemetryNamesTheLibraryInItsScope(String scope, PoolLibrary library) {
        PoolReading pool = last("db_client_connections_usage{otel_scope_name=\"io.opentelemetry." + scope
                + "\",pool_name=\"orders\",state=\"used\"} 3\n");

        assertThat(pool.info().library()).isEqualTo(library);
        assertThat(pool.sample().get(Metric.ACTIVE)).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"10, 2, 1", "12, 10, 1", "10, 10, 4"})
    void aSecondDataSourceBesideHikariIsCountedOrInDoubt(int maximum, int minimum, int exit) {
        String hikari = """
            hikaricp_connections_active{pool="HikariPool-1"} 1
            hikaricp_connections_max{pool="HikariPool-1"} 10
            hikaricp_connections_min{pool="HikariPool-1"} 10
            jdbc_connections_active{name="orders"} 1
            jdbc_connections_max{name="orders"} 10
            jdbc_connections_min{name="orders"} 10
            """;
        String tomcat = """
            jdbc_connections_active{name="legacy"} 1
            jdbc_connections_max{name="legacy"} %d
            jdbc_connections_min{name="legacy"} %d
            """.formatted(maximum, minimum);
        try (var alone = TestHttpServer.serving(() -> hikari);
                var both = TestHttpServer.serving(() -> hikari + tomcat)) {
            assertThat(CliRun.of("budget", alone.url("/metrics"), "--limit", "18")
                            .exit())
                    .isZero();
            CliRun run = CliRun.of("budget", both.url("/metrics"), "--limit", "18");
            assertThat(run.exit()).as(run.out()).isEqualTo(exit);
        }
    }

    @ParameterizedTest
    @CsvSource({"100, 10, 110", "10, 2, 20", "10, 10, 10"})
    void aDataSourceBesideAHikariPoolThatIsNoBeanCountsIfItsSizeDiffers(int maximum, int minimum, int ceiling) {
        String page = """
            hikaricp_connections_active{pool="HikariPool-1"} 1
            hikaricp_connections_max{pool="HikariPool-1"} 10
            hikaricp_connections_min{pool="HikariPool-1"} 10
            jdbc_connections_active{name="dataSource"} 1
            jdbc_connections_max{name="dataSource"} %d
            jdbc_connections_min{name="dataSource"} %d
            """.formatted(maximum, minimum);
        try (var server = TestHttpServer.serving(() -> page)) {
            CliRun run = CliRun.of("budget", server.url("/metrics"), "--limit", "50", "--json");
            assertThat(run.json().at("/servers/0/ceiling").asInt()).isEqualTo(ceiling);
        }
    }

    @Test
    void springsGaugesAloneSettleTheBudgetButNoDiagnosis() {
        String page = """
            jdbc_connections_max{name="dataSource"} 100
            jdbc_connections_min{name="dataSource"} 10
            jdbc_connections_active{name="dataSource"} 100
            jdbc_connections_idle{name="dataSource"} 0
            """;
        assertThat(last(page).info().library()).isNull();
        try (var server = TestHttpServer.serving(() -> page)) {
            assertThat(CliRun.of("budget", server.url("/metrics"), "--limit", "500")
                            .exit())
                    .isZero();
            assertThat(CliRun.of("budget", server.url("/metrics"), "--limit", "50")
                            .exit())
                    .isEqualTo(1);
            assertThat(CliRun.of("diagnose", server.url("/metrics"), "--duration", "1s")
                            .exit())
                    .isEqualTo(4);
        }
    }
}
