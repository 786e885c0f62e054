package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.Main;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.testing.Soon;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code watch --record} on a disk that fills, and is then cleared. */
class FullDiskDrill {
    private static final PoolId ORDERS = PoolId.hosted("orders");

    @Test
    void theRecordingGoesOnInItsOwnFile(@TempDir Path folder) throws Exception {
        Scene scene = Scene.in(folder);
        Path file = folder.resolve("disk/night.poolscope");
        try (var disk = new SmallDisk(file.getParent());
                var watch = new Child(
                        scene.home(),
                        scene.env(),
                        Main.class,
                        "watch",
                        scene.workspace().toString(),
                        "--interval",
                        "100ms",
                        "--record",
                        file.toString())) {
            watch.awaitPrinted("Recording to");
            Soon.until(() -> Scene.samples(file, ORDERS).size() > 5);
            List<Sample> before = Scene.samples(file, ORDERS);

            disk.fill();
            watch.awaitPrinted("the disk is full");
            disk.clear();
            long cleared = System.currentTimeMillis();

            watch.awaitPrinted("Recording to " + file + " again.");
            Soon.asserted(() -> assertThat(Scene.samples(file, ORDERS))
                    .startsWith(before.toArray(Sample[]::new))
                    .anyMatch(sample -> sample.time() > cleared));
            try (Recording recording = Recording.open(file)) {
                assertThat(recording.events().changes()).hasSize(1);
            }
        }
    }
}
