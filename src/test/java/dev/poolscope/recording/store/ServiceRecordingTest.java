package dev.poolscope.recording.store;

import static dev.poolscope.testing.Replicas.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.history.Samples;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Replicas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceRecordingTest {
    @TempDir
    Path folder;

    @Test
    void aServiceThatRedeploysForDaysLeavesOnlyWhatIsKept() {
        Path file = Replicas.record(
                folder, 600, Duration.ofMinutes(10).toMillis(), new Retention(Duration.ofHours(1), 1 << 30));

        try (Database database = Database.openChecked(file)) {
            assertThat(database.number("SELECT max(id) FROM pool")).isLessThan(20);
            assertThat(database.number("SELECT count(*) FROM status")).isLessThan(20);
            assertThat(database.number("SELECT sum(borrows) FROM snapshot")).isEqualTo(7 * 40);
            assertThat(database.number("SELECT sum(borrows) FROM service_snapshot"))
                    .isEqualTo(7 * 40);
        }
        try (Recording recording = Recording.open(file)) {
            assertThat(recording.services()).containsExactly(Map.entry(SERVICE, recording.pools()));
            assertThat(recording.pools())
                    .hasSize(14)
                    .allSatisfy(pool -> assertThat(Samples.all(recording, pool)).hasSize(1));
            assertThat(Samples.all(recording, SERVICE)).hasSize(7);
        }
    }

    @Test
    void exportsHaveTheReplicasOrTheServiceAndCountNothingTwice() throws IOException {
        Path replicas = folder.resolve("replicas.csv");
        Path services = folder.resolve("services.csv");
        Path report = folder.resolve("report.html");
        String file = Replicas.record(folder, 3, 1_000, Retention.DEFAULT).toString();

        CliRun run = CliRun.of(
                "export",
                file,
                "--pool",
                "shop/orders",
                "--csv",
                replicas.toString(),
                "--services",
                services.toString(),
                "--html",
                report.toString());

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(Files.readAllLines(replicas)).hasSize(7).last().asString().contains(",shop@b2,orders,", ",shop,b2,");
        assertThat(Files.readAllLines(services)).hasSize(4).last().asString().contains(",shop,orders,", ",1000,shop,,");
        assertThat(Files.readString(report))
                .contains(
                        "3 requests for a connection timed out, and 120 got one",
                        "Callers of shop/orders.",
                        "The replicas of shop/orders",
                        "shop@a1/orders");

        CliRun.of("export", file, "--pool", "shop@a1/orders", "--csv", replicas.toString(), "--force");
        assertThat(Files.readAllLines(replicas)).hasSize(2);
    }
}
