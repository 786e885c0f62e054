package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.Main;
import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.capture.CaptureReport;
import dev.poolscope.load.ScriptFile;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults in the middle of a capture. */
class CaptureDrill {
    private static final Duration LONG = Duration.ofMinutes(5);

    private Scene scene;
    private Path folder;
    private TestShop shop;

    @BeforeEach
    void start(@TempDir Path temporary) {
        scene = Scene.in(temporary);
        folder = temporary.resolve("captured");
        shop = TestShop.plain(scene.login());
        shop.ask("load 1");
    }

    @AfterEach
    void stop() {
        shop.close();
    }

    @Test
    void theApplicationDies() throws InterruptedException {
        try (Workbench workbench = new Target(shop.target(), null).open(Workbenches.options())) {
            assertKeptDespite(
                    workbench, () -> ProcessHandle.of(shop.pid()).orElseThrow().destroyForcibly());
        }
    }

    @Test
    void theLinkIsCut() throws Exception {
        try (var sshd = TestSshd.start();
                Workbench workbench = new Target("ssh://inner/" + shop.pid(), null)
                        .open(WorkbenchOptions.of(new Secrets(sshd.env(), Prompt.NONE)))) {
            assertKeptDespite(workbench, sshd::cut);
        }
        assertUnharmed();
    }

    private void assertKeptDespite(Workbench workbench, Runnable fault) throws InterruptedException {
        List<PoolId> pools = List.of(workbench.connect().pools().getFirst().id());
        var struck = new AtomicBoolean();
        CaptureReport report = workbench.captures().capture(pools, LONG, folder, borrows -> {
            if (borrows > 10 && !struck.getAndSet(true)) {
                fault.run();
            }
        });

        assertThat(report.cutShort()).isTrue();
        assertThat(report.transactions()).isGreaterThan(10);
        assertThat(folder.resolve(ScriptFile.WEIGHTS)).content().contains("was not captured to the end");
        assertThat(ScriptFile.scripts(folder, 1)).isNotEmpty();
    }

    @Test
    void poolscopeIsKilled() throws IOException {
        shop.ask("release");
        try (var capture = new Child(
                scene.home(),
                Map.of(),
                Main.class,
                "capture",
                shop.target(),
                "--duration",
                "5min",
                "-o",
                folder.toString(),
                "--yes")) {
            Soon.asserted(
                    () -> assertThat(shop.ask("tapped")).as(capture::printed).isEqualTo("true"));
            shop.ask("load 1");
            capture.kill();
        }

        Soon.until(() -> shop.ask("tapped").equals("false"));
        assertUnharmed();
        assertThat(scene.folder().toFile().list()).isSubsetOf("home");
    }

    @Test
    void theDiskIsFull() throws Exception {
        try (var disk = new SmallDisk(scene.folder().resolve("disk"))) {
            disk.fill();
            Path full = disk.folder().resolve("captured");
            CliRun run = CliRun.of("capture", shop.target(), "--duration", "2s", "-o", full.toString(), "--yes");

            assertThat(run.exit()).isNotZero();
            assertThat(run.err()).contains("Cannot write " + full + ": No space left on device.");
            assertThat(disk.folder().toFile().list()).containsExactly(SmallDisk.BALLAST);
        }
        assertUnharmed();
    }

    /** Two characters make a value, so the agent's 48 MB would be gigabytes here. */
    @Test
    void longListsEndItAtALimit() throws IOException {
        shop.ask("repeat 1 select 1 where 1 in (1" + ",1".repeat(5_000) + ")");
        try (var poolscope = new Commands(scene.home(), Map.of(Child.OPTIONS, "-Xmx384m"))) {
            CliRun run = poolscope.run(
                    List.of("capture", shop.target(), "--duration", "5min", "-o", folder.toString(), "--yes"));

            assertThat(run.exit()).as(run.err()).isZero();
            assertThat(run.out()).contains("reached its limit");
        }
        assertUnharmed();
    }

    private void assertUnharmed() {
        Soon.until(() -> shop.count("hooks") == 0 && shop.count("threads poolscope") == 0);
        assertThat(shop.count("release")).as("failed callers").isZero();
    }
}
