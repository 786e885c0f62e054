package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.Main;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Scripts;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestShop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults while the relay loads the agent into a container's JVM. */
class RelayDrill {
    private static final String NAME = "shop";
    private static final String TARGET = "docker://" + NAME;

    private Scene scene;
    private TestContainers containers;
    private TestShop shop;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        scene = Scene.in(folder);
        containers = TestContainers.start();
        shop = containers.run(NAME, scene.login());
        shop.ask("load 1");
    }

    @AfterEach
    void stop() throws IOException {
        if (containers != null) {
            containers.close();
        }
    }

    @Test
    void poolscopeIsKilledWhileTheAgentIsLoaded() throws IOException {
        try (var watch = new Child(scene.home(), containers.env(), Main.class, "watch", TARGET)) {
            Soon.until(() -> containers.processes(NAME).values().stream()
                    .anyMatch(command -> command.startsWith("/") && command.contains("Attacher")));
            watch.kill();
        }
        assertClean();
        assertAttaches(containers.env());
    }

    @Test
    void theLinkEndsInTheMiddleOfTheJar() {
        CliRun run = CliRun.of(withDocker("dd bs=1 count=5000 2>/dev/null | REAL \"$@\""), "connections", TARGET);

        assertThat(run.exit()).isNotZero();
        assertThat(run.err()).hasLineCount(1).doesNotContain("Exception");
        assertClean();
        assertAttaches(containers.env());
    }

    @Test
    void aBannerAndNoiseAreSkipped() {
        assertAttaches(withDocker("""
            printf 'Authorised use only\\r\\nend\\n\\377\\033[2J and no end of line'
            echo 'warning: setlocale' >&2
            REAL "$@" | while IFS= read -r line; do
              printf '%s\\n' "$line"
              case $line in *poolscope-ready) echo 'You have new mail.' ;; end) n=1$n; [ $n = 1111 ] || echo 'Backup done.' ;; esac
            done
            """));
    }

    /** In the script, REAL is the client that works. */
    private Map<String, String> withDocker(String script) {
        Path docker = Scripts.write(
                scene.folder().resolve("bin/docker"), script.replace("REAL", "'" + containers.bin() + "/docker'"));
        return Map.of("PATH", docker.getParent() + ":" + System.getenv("PATH"));
    }

    private void assertAttaches(Map<String, String> env) {
        CliRun run = CliRun.of(env, "connections", TARGET);
        assertThat(run.exit()).as(run.err()).isZero();
        assertClean();
        assertThat(shop.count("release")).as("failed callers").isZero();
    }

    private void assertClean() {
        Soon.asserted(() -> {
            assertThat(containers.processes(NAME)).containsOnlyKeys("1");
            assertThat(containers.tmp(NAME).toFile().list()).noneMatch(file -> file.matches("poolscope.*|\\.attach.*"));
            assertThat(shop.count("hooks") + shop.count("threads poolscope")).isZero();
        });
    }
}
