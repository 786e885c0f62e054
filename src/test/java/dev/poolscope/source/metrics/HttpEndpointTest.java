package dev.poolscope.source.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class HttpEndpointTest {
    private static final String PAGE = "hikaricp_connections_active{pool=\"p\"} 1\n";

    private static MetricsSource source(String url, @Nullable String password) {
        return new MetricsSource("app", url, Map.of(), () -> password == null ? null : new Secret(password), null);
    }

    @Test
    void logsInWithAPasswordOrATokenAndTriesAWrongPasswordOnce() {
        var requests = new AtomicInteger();
        try (var server = new TestHttpServer(exchange -> {
            requests.incrementAndGet();
            String login = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
            TestHttpServer.reply(
                    exchange, Set.of("Basic YW5uOnBAc3M=", "Bearer t0ken").contains(login) ? 200 : 401, PAGE);
        })) {
            String at = server.hostAndPort() + "/metrics";
            assertThat(source("http://ann@" + at, "p@ss").poll()).hasSize(1);
            assertThat(source("http://ann:p%40ss@" + at, null).poll()).hasSize(1);
            assertThat(source("http://" + at, "t0ken\n").poll()).hasSize(1);
            assertThatThrownBy(source("http://" + at, null)::poll).hasMessageContaining("POOLSCOPE_TARGET_PASSWORD");
            assertThatThrownBy(source("http://" + at, "two\nlines")::poll)
                    .isInstanceOf(TargetException.class)
                    .hasMessageNotContaining("lines");

            requests.set(0);
            MetricsSource wrong = source("http://ann:hunter2@" + at, null);
            for (int attempt = 0; attempt < 3; attempt++) {
                assertThatThrownBy(wrong::poll)
                        .hasMessageContaining("refused the password of ann")
                        .hasMessageNotContaining("hunter2");
            }
            assertThat(requests).hasValue(1);
        }
    }

    @Test
    void refusesAnEndlessReply() {
        try (var server = new TestHttpServer(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            for (int megabyte = 0; megabyte < 100; megabyte++) {
                exchange.getResponseBody()
                        .write(("#".repeat(1_023) + "\n").repeat(1_024).getBytes(StandardCharsets.UTF_8));
            }
        })) {
            assertThatThrownBy(source(server.url("/"), null)::poll).hasMessageContaining("over 32 MB");
        }
    }

    @Test
    void aPageThatIsCutShortIsNotTakenForAWholeOne() {
        try (var server = new TestHttpServer(exchange -> {
            exchange.sendResponseHeaders(200, PAGE.length() + 1);
            exchange.getResponseBody().write(PAGE.getBytes(StandardCharsets.UTF_8));
            exchange.getResponseBody().flush();
            exchange.close();
        })) {
            assertThatThrownBy(source(server.url("/"), null)::poll).hasMessageContaining("broke off");
        }
    }

    @Test
    void givesUpOnAReplyThatNeverEnds() {
        try (var server = new TestHttpServer(exchange -> exchange.sendResponseHeaders(200, 100))) {
            var endpoint = new HttpEndpoint(server.url("/"), Map.of(), () -> null, null, Duration.ofMillis(200));
            assertThatThrownBy(new MetricsSource("app", endpoint)::poll)
                    .hasMessageContainingAll("No answer came", "in 200ms");
        }
    }

    @Test
    void namesWhatIsWrongWithAnAddress() {
        String closed;
        try (var server = new TestHttpServer(exchange -> {
            String path = exchange.getRequestURI().getPath();
            exchange.getResponseHeaders().set("Location", "/200");
            TestHttpServer.reply(exchange, Integer.parseInt(path.substring(1)), "<html></html>");
        })) {
            Map.of(
                            "/200",
                            "is not a metrics page",
                            "/302",
                            "redirects",
                            "/403",
                            "forbidden",
                            "/404",
                            "does not exist",
                            "/503",
                            "HTTP 503")
                    .forEach((path, words) -> assertThatThrownBy(source(server.url(path + "?key=hunter2"), null)::poll)
                            .hasMessageContaining(words)
                            .hasMessageNotContaining("hunter2"));
            closed = server.url("/");
        }
        assertThatThrownBy(source(closed, null)::poll).hasMessageContaining("Nothing answers");
        assertThatThrownBy(() -> source("http://ann:hunter2@127.0.0.1:port/", null))
                .isInstanceOf(BadInputException.class)
                .hasMessageNotContaining("hunter2");
    }
}
