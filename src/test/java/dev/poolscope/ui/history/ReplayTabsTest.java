package dev.poolscope.ui.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.Incident;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.RecordingWriter;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.sessions.ServerSample;
import dev.poolscope.testing.Replicas;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.input.Clipboard;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ReplayTabsTest extends WindowTest {
    private void replay(Path file) {
        open(options -> Workbench.open(Workspace.EMPTY, options));
        run(HistoryFeature.OPEN);
        fill("File", file.toString());
        click("Open");
        see("Replay of " + file.getFileName());
    }

    private String clipboard() {
        return fromFx(() -> String.valueOf(Clipboard.getSystemClipboard().getString()));
    }

    @Test
    void showsLastNightsTimeAndSessionsAndCopiesItsSummary() throws IOException {
        replay(Path.of("src/test/resources/recordings/version-3.poolscope"));
        click("Time");
        see("Gateway.charge");
        screenshot("replay-time");
        click("#replay-server");
        see("orders (likely)");
        screenshot("replay-server");

        click("Copy summary");
        until(() -> Clipboard.getSystemClipboard().hasString());
        assertThat(clipboard())
                .startsWith("## Pool too small in orders")
                .contains("Gateway.charge")
                .doesNotContain("4111");

        run("Summary as Markdown…");
        click("Everything");
        screenshot("export-summary");
        click("Copy");
        untilNoSheet();
        assertThat(clipboard()).contains("and 12,000 got one");

        run("Connection time as CSV…");
        fill("File", folder.resolve("time.csv").toString());
        click("#confirm");
        untilNoSheet();
        assertThat(Files.readString(folder.resolve("time.csv"))).contains("shop.Gateway.charge");
    }

    @Test
    void opensARecordingOfTheReleasedBuildOnItsIncident() {
        replay(Path.of("src/test/resources/released/changes-2.poolscope"));
        see("Büro: \"2\"");
        see("shop/app | bouncer");
        screenshot("replay-released");
        click("Events");
        see("waits for a lock held by session 32220");
        see("Force-close connection 2");
        screenshot("replay-released-events");
    }

    @Test
    void aRecordingOfAServerAloneOpensOnItsSessions() throws IOException {
        Path file = folder.resolve("server.poolscope");
        try (var writer =
                new RecordingWriter(file, RecordingFile.IfExists.REFUSE, Retention.DEFAULT, SqlForm.NORMALIZED)) {
            for (int second = 0; second < 60; second++) {
                ServerSample sample = Incident.sessions(second);
                writer.add(sample);
                writer.add(new FleetSnapshot(sample.time(), List.of(), List.of(), List.of()));
            }
            writer.commit();
        }
        replay(file);
        see("=psql");
        screenshot("replay-server-alone");

        run("Server sessions as CSV…");
        fill("File", folder.resolve("sessions.csv").toString());
        click("#confirm");
        untilNoSheet();
        assertThat(Files.readAllLines(folder.resolve("sessions.csv"))).hasSize(121);
    }

    @Test
    void opensOnAServicesPoolAndExportsItMerged() throws IOException {
        replay(Replicas.record(folder, 20, 1_000, Retention.DEFAULT));
        see("shop/orders");
        screenshot("replay-service");

        run("Services as CSV…");
        click("Everything");
        fill("File", folder.resolve("services.csv").toString());
        screenshot("export-services");
        click("#confirm");
        untilNoSheet();
        assertThat(Files.readAllLines(folder.resolve("services.csv"))).hasSize(21);
    }
}
