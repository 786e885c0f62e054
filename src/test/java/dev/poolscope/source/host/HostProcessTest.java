package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.testing.Soon;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HostProcessTest {
    @Test
    void anErrorWrittenInPiecesStaysWholeWhenTheOutputEndsBetweenThem() throws IOException {
        String script = "printf 'sudo: ' >&2; exec >&-; read line; echo 'unknown user' >&2";
        try (HostProcess process = Machine.local().launch(List.of("sh", "-c", script))) {
            Soon.until(() -> process.errors().equals("sudo: "));
            var started = CompletableFuture.runAsync(() -> process.awaitLine("ready"));
            Soon.until(() -> process.errors().endsWith("\n"));
            process.getOutputStream().close();

            assertThatThrownBy(started::join).hasMessageEndingWith("failed: sudo: unknown user");
        }
    }
}
