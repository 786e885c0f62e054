package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.Main;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A watch that stands guard, as the systemd unit runs it. */
@Tag("slow")
class AlertsDrill {
    private final List<JsonNode> posts = new CopyOnWriteArrayList<>();

    private TestHttpServer webhook() {
        return new TestHttpServer(exchange -> {
            posts.add(JsonMapper.shared().readTree(exchange.getRequestBody()));
            TestHttpServer.reply(exchange, 200, "ok");
        });
    }

    private void await(String... events) {
        Soon.asserted(() -> assertThat(posts)
                .extracting(post -> post.get("event").asString())
                .containsExactly(events));
    }

    @Test
    void anOutageAndAThresholdReachAWebhookAndACommand(@TempDir Path folder) throws IOException {
        var active = new AtomicInteger(-1);
        Path file = folder.resolve("notices");
        try (var application = new TestHttpServer(exchange -> TestHttpServer.reply(
                        exchange, active.get() < 0 ? 503 : 200, """
                    hikaricp_connections{pool="shop"} 10
                    hikaricp_connections_max{pool="shop"} 10
                    hikaricp_connections_active{pool="shop"} %d
                    """.formatted(Math.max(0, active.get()))));
                var hook = webhook()) {
            Path workspace = Files.writeString(folder.resolve("shop.yml"), """
                sources: [{name: app, target: '%s'}]
                findings:
                  useAbove: 80%%
                  clearAfter: 3s
                """.formatted(application.url("/metrics")));
            try (var watch = new Child(
                    folder,
                    Map.of("HOOK", hook.url("/hook")),
                    Main.class,
                    "watch",
                    workspace.toString(),
                    "--json",
                    "--interval",
                    "200ms",
                    "--threshold",
                    "aboveFor=500ms",
                    "--notify",
                    "${HOOK}",
                    "--notify-command",
                    "sleep 0.5; cat >> '" + file + "'")) {
                await("source-lost");
                active.set(0);
                await("source-lost", "source-back");
                active.set(9);
                await("source-lost", "source-back", "raised");
                active.set(0);
                await("source-lost", "source-back", "raised", "cleared");
                // The command is still at work on the last one.
                watch.signal("TERM");
                Soon.until(() -> !watch.handle().isAlive());
                watch.awaitPrinted("Use at 90%, above your threshold of 80%.");
            }
        }
        assertThat(Files.readAllLines(file).stream()
                        .map(JsonMapper.shared()::readTree)
                        .toList())
                .isEqualTo(posts);
        assertThat(posts.get(2).at("/finding/kind").asString()).isEqualTo("threshold");
    }

    @Test
    void aFullDiskStopsNoNoticeAndOneThatAKillCutOffIsSentAfterTheRestart(@TempDir Path folder) throws IOException {
        try (var disk = new SmallDisk(folder.resolve("disk"));
                var application = TestHttpServer.serving(() -> Replies.PAGE);
                var neverAnswers = new TestHttpServer(
                        exchange -> posts.add(JsonMapper.shared().readTree(exchange.getRequestBody())))) {
            disk.fill();
            for (int start = 1; start <= 2; start++) {
                try (var watch = new Child(
                        disk.folder(),
                        Map.of(),
                        Main.class,
                        "watch",
                        application.url("/metrics"),
                        "--interval",
                        "200ms",
                        "--threshold",
                        "useAbove=1%",
                        "--threshold",
                        "aboveFor=500ms",
                        "--notify",
                        neverAnswers.url("/hook"))) {
                    await(Collections.nCopies(start, "raised").toArray(String[]::new));
                    watch.kill();
                    assertThat(watch.printed()).doesNotContain("Exception");
                }
            }
        }
    }

    @Test
    void aLeakPagesOnceAndTheApplicationsDeathIsNoRecovery(@TempDir Path folder) throws IOException {
        try (var hook = webhook();
                TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase());
                var watch = new Child(
                        folder,
                        Map.of(),
                        Main.class,
                        "watch",
                        shop.target(),
                        "--interval",
                        "200ms",
                        "--threshold",
                        "leakAfter=1s",
                        "--notify",
                        hook.url("/hook"))) {
            watch.awaitPrinted("state");
            shop.ask("leak");
            await("raised");
            assertThat(posts.getFirst().at("/finding/kind").asString()).isEqualTo("leak");
            ProcessHandle.of(shop.pid()).orElseThrow().destroyForcibly();
            await("raised", "source-lost");
            watch.awaitPrinted("Lost: source");
        }
    }
}
