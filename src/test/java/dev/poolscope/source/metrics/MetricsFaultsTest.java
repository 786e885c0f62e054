package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestHttpServer;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Metrics that would mislead if they were taken at their word. */
class MetricsFaultsTest {
    private static final String POOL = """
        hikaricp_connections_max{pool="p"} 10
        hikaricp_connections_active{pool="p"} 1
        hikaricp_connections_pending{pool="p"} 0
        hikaricp_connections_timeout_total{pool="p"} 0
        """;

    private static String page(long borrows, long started) {
        return POOL + "hikaricp_connections_acquire_seconds_count{pool=\"p\"} " + borrows + "\n"
                + (started == 0 ? "" : "process_start_time_seconds " + started + "\n");
    }

    private static MetricsSource source(TestHttpServer server) {
        return new MetricsSource("app", server.url("/metrics"), Map.of(), () -> null, null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoInstancesAreRefusedAlsoWhereEachConnectionStaysWithOne(boolean withStartTime) {
        var connections = new ConcurrentHashMap<Integer, Integer>();
        var next = new AtomicInteger();
        try (var balancer = new TestHttpServer(exchange -> {
            int instance =
                    connections.computeIfAbsent(exchange.getRemoteAddress().getPort(), _ -> next.getAndIncrement() % 2);
            TestHttpServer.reply(exchange, 200, page(40 + 5_000_000L * instance, withStartTime ? 1_000 + instance : 0));
        })) {
            CliRun budget = CliRun.of("budget", balancer.url("/metrics"), "--limit", "15");

            assertThat(budget.exit()).isNotZero();
            assertThat(budget.out() + budget.err()).contains("more than one instance");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInstanceThatJoinsLaterAddsNoBorrows(boolean withStartTime) {
        var page = new AtomicReference<>(page(500, withStartTime ? 1_000 : 0));
        try (var server = TestHttpServer.serving(page::get)) {
            MetricsSource source = source(server);
            source.poll();
            var samples = new ArrayList<Sample>();

            assertThatThrownBy(() -> {
                        for (int turn = 1; turn <= 3; turn++) {
                            page.set(page((turn % 2 == 0 ? 500 : 7) + turn, withStartTime ? 1_000 + turn % 2 : 0));
                            samples.add(source.poll().getFirst().sample());
                        }
                    })
                    .hasMessageContaining("more than one instance");
            assertThat(samples).isNotEmpty().noneMatch(sample -> sample.has(Metric.BORROWS));
        }
    }

    @Test
    void restartsAreNotASecondInstance() {
        var page = new AtomicReference<>(page(5, 1_000));
        try (var server = TestHttpServer.serving(page::get)) {
            MetricsSource source = source(server);
            source.poll();
            for (int restart = 1; restart <= 3; restart++) {
                page.set(page(20, 1_000 + restart));
                assertThat(source.poll().getFirst().sample().has(Metric.BORROWS))
                        .isFalse();
                page.set(page(23, 1_000 + restart));
                assertThat(source.poll().getFirst().sample().get(Metric.BORROWS))
                        .isEqualTo(3);
            }
        }
    }

    @Test
    void noFigurePassesWhatThePoolCanDo() {
        String usage = POOL + """
            hikaricp_connections{pool="p"} 10
            hikaricp_connections_idle{pool="p"} 10
            hikaricp_connections_usage_seconds_max{pool="p"} %d
            hikaricp_connections_usage_seconds_count{pool="p"} %d
            hikaricp_connections_usage_seconds_sum{pool="p"} %d
            """;
        var page = new AtomicReference<>(usage.formatted(1, 0, 0));
        try (var server = TestHttpServer.serving(page::get)) {
            MetricsSource source = source(server);
            assertThat(source.poll().getFirst().sample().get(Metric.IDLE)).isEqualTo(9);

            page.set(usage.formatted(1, 9_000, 9_000));
            assertThat(source.poll().getFirst().sample().has(Metric.USAGE_MEAN)).isFalse();
            page.set(usage.formatted(600, 9_010, 15_000));
            assertThat(source.poll().getFirst().sample().get(Metric.USAGE_MEAN))
                    .as("ten long borrows end at once")
                    .isEqualTo(600_000);
            page.set(usage.formatted(600, 900_000_000, 15_000));
            assertThat(source.poll().getFirst().sample().has(Metric.RETURNS)).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        c3p0           | c3p0_num_busy_connections{database="a"} 15
        Druid          | druid_connections_active{name="a"} 8
        Commons DBCP 2 | commons_dbcp2_active{name="a"} 8
        R2DBC          | r2dbc_pool_acquired_connections{name="a"} 8
        """)
    void aPoolUnderUnknownNamesIsNamedAndNeverFine(String library, String series) {
        for (String beside : List.of("", POOL)) {
            try (var server = TestHttpServer.serving(() -> beside + series.replace(';', '\n') + "\n")) {
                CliRun budget = CliRun.of("budget", server.url("/metrics"), "--limit", "500");

                assertThat(budget.exit()).as(budget.toString()).isEqualTo(4);
                assertThat(budget.out() + budget.err()).contains(library);
            }
        }
    }

    private static void answer(HttpExchange exchange, String series, String more) throws IOException {
        TestHttpServer.reply(exchange, 200, """
            {"status":"success","data":{"result":[
              {"metric":{"__name__":"%s","pool":"p","job":"shop","instance":"a"},"value":[1000,"10"]}]}%s}
            """.formatted(series, more));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        hikaricp_connections_max | ,"warnings":[],"infos":["a hint"] | 0 | shop/p
        hikaricp_connections_max | ,"warnings":["store eu is down"]  | 4 | store eu is down
        hikaricp_connections_max | ,"isPartial":true                 | 4 | partial
        agroal_active_count      | ,"warnings":[]                    | 4 | maximum is not known
        """)
    void prometheusMustShowAllPools(String series, String more, int exit, String words) {
        try (var server = new TestHttpServer(exchange -> answer(exchange, series, more))) {
            CliRun budget = CliRun.of("budget", "prometheus+" + server.url(""), "--limit", "50");

            assertThat(budget.exit()).as(budget.toString()).isEqualTo(exit);
            assertThat(budget.out() + budget.err()).contains(words);
        }
    }

    @Test
    void mimirGetsItsTenant() {
        try (var mimir = new TestHttpServer(exchange -> {
            if ("team-a".equals(exchange.getRequestHeaders().getFirst("X-Scope-OrgID"))) {
                answer(exchange, "hikaricp_connections_max", "");
            } else {
                TestHttpServer.reply(exchange, 401, "no org id\n");
            }
        })) {
            String target = "prometheus+" + mimir.url("/prometheus");
            CliRun without = CliRun.of("budget", target, "--limit", "50");

            assertThat(without.out() + without.err()).contains("?orgId=");
            assertThat(CliRun.of("budget", target + "?orgId=team-a", "--limit", "50")
                            .exit())
                    .isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 302, 404})
    void theVariableIsNotSentToAServerThatDidNotAsk(int status) {
        var logins = new CopyOnWriteArrayList<String>();
        try (var server = new TestHttpServer(exchange -> {
            logins.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            TestHttpServer.reply(exchange, status, POOL);
        })) {
            for (String kind : List.of("", "prometheus+")) {
                CliRun.of(
                        Map.of("POOLSCOPE_TARGET_PASSWORD", "for-jmx"),
                        "budget",
                        kind + server.url("/metrics"),
                        "--limit",
                        "50");
            }
            assertThat(logins).isNotEmpty().containsOnly("null");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"step", "cumulative"})
    void anActuatorGivesRightCountsOrNone(String mode) {
        var clock = new MockClock();
        SimpleConfig config = Map.of("simple.mode", mode)::get;
        var registry = new SimpleMeterRegistry(config, clock);
        Timer acquire = registry.timer("hikaricp.connections.acquire");
        Timer requests = registry.timer("http.server.requests");
        try (var server = new TestHttpServer(exchange -> {
            requests.record(Duration.ofMillis(1));
            String name = exchange.getRequestURI().getPath().replaceFirst("/metrics/?", "");
            Timer timer = registry.find(name).timer();
            TestHttpServer.reply(
                    exchange,
                    200,
                    name.isEmpty()
                            ? "{\"names\":[\"hikaricp.connections\",\"hikaricp.connections.acquire\",\"http.server.requests\"]}"
                            : timer == null
                                    ? "{\"measurements\":[{\"value\":4}],\"availableTags\":[{\"tag\":\"pool\",\"values\":[\"p\"]}]}"
                                    : "{\"measurements\":[{\"statistic\":\"COUNT\",\"value\":%d},{\"statistic\":\"TOTAL_TIME\",\"value\":%s}]}"
                                            .formatted(timer.count(), timer.totalTime(TimeUnit.SECONDS)));
        })) {
            MetricsSource source = source(server);
            source.poll();
            for (int interval = 1; interval <= 12; interval++) {
                IntStream.range(0, interval).forEach(_ -> acquire.record(Duration.ofMillis(2)));
                clock.addSeconds(20);
                PoolReading pool = source.poll().getFirst();

                assertThat(pool.sample().get(Metric.TOTAL)).isEqualTo(4);
                if (mode.equals("cumulative")) {
                    assertThat(pool.sample().get(Metric.BORROWS)).isEqualTo(interval);
                } else {
                    assertThat(pool.sample().has(Metric.BORROWS)).isFalse();
                    assertThat(pool.info().unknown().get(Metric.BORROWS)).contains("not running totals");
                }
            }
        }
    }
}
