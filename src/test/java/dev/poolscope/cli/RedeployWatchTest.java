package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.testing.ShopReplicas;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RedeployWatchTest {
    @Test
    @Tag("smoke")
    void aReplicaThatEndsIsNoWarning() {
        try (var replicas = new ShopReplicas(TestPostgres.shared().newDatabase(), 4, 4)) {
            var out = new StringWriter();
            var err = new StringWriter();
            var terminal = new Terminal(new PrintWriter(out, true), new PrintWriter(err, true), Map.of(), null);
            var watch = CompletableFuture.supplyAsync(() -> Cli.run(
                    terminal,
                    _ -> Optional.of("No window."),
                    "watch",
                    replicas.target(),
                    "--duration=6s",
                    "--interval=100ms"));
            Soon.until(() -> out.toString().contains(ShopReplicas.nameOf(replicas.get(0))));
            replicas.end(replicas.get(0));
            watch.join();
            assertThat(err.toString()).doesNotContain("Warning");
        }
    }
}
