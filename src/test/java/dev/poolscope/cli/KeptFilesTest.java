package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.monitor.history.SnapshotCsv;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.RecordingFile.IfExists;
import dev.poolscope.recording.store.RecordingWriter;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.testing.CliRun;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What --append and --force must leave as it is. */
class KeptFilesTest {
    private static final Path RELEASED = Path.of("src/test/resources/recordings/version-2.poolscope");

    @TempDir
    Path folder;

    private Path workspace;

    @BeforeEach
    void writeWorkspace() throws IOException {
        workspace = Files.writeString(
                folder.resolve("shop"),
                "{version: 1, servers: [{name: main, url: 'jdbc:h2:mem:kept'}], pools: [{name: orders, maximumPoolSize: 1}]}");
    }

    private CliRun watch(Object... options) {
        return run(Stream.concat(
                        Stream.of("watch", workspace, "--duration", "200ms", "--interval", "100ms", "--yes"),
                        Stream.of(options))
                .toArray());
    }

    private static CliRun run(Object... arguments) {
        return CliRun.of(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    }

    private static long startOf(Path file) {
        try (Recording recording = Recording.open(file)) {
            return recording.start();
        }
    }

    @Test
    void aRecordingKeepsItsOwnLimitsUntilOthersAreGiven() {
        Path file = folder.resolve("night.poolscope");
        long old = System.currentTimeMillis() - Duration.ofDays(10).toMillis();
        try (var writer = new RecordingWriter(
                file, IfExists.REFUSE, new Retention(Duration.ofDays(90), 2L << 30), SqlForm.NORMALIZED)) {
            Sample sample = Sample.at(old).set(Metric.ACTIVE, 1).build();
            writer.add(new FleetSnapshot(old, List.of(Samples.reading(Samples.ORDERS, sample)), List.of(), List.of()));
            writer.commit();
        }
        assertThat(watch("--record", file, "--append").err()).contains("latest 90 days or 2 GB");
        assertThat(watch("--record", file, "--append", "--keep-mb", "50").err()).contains("90 days or 50 MB");
        assertThat(startOf(file)).isEqualTo(old);
        assertThat(watch("--record", file, "--append", "--keep", "3d").err()).contains("3 days or 50 MB");
        assertThat(startOf(file)).isGreaterThan(old);
    }

    @Test
    void aRecordingThatStatesNoLimitsLosesNothing() throws IOException {
        Path file = Files.copy(RELEASED, folder.resolve("night.poolscope"));
        for (int run = 0; run < 2; run++) {
            assertThat(watch("--record", file, "--append").err()).contains("keeps the latest 1 GB.");
            assertThat(startOf(file)).isEqualTo(Samples.START);
        }
    }

    @Test
    void forceReplacesNoWorkspaceScriptOrRecording() throws IOException {
        Path script = Files.writeString(folder.resolve("checkout"), "select 1;\n");
        Path otherScript = Files.writeString(folder.resolve("other.sql"), "select 1;\n");
        Path otherWorkspace = Files.writeString(folder.resolve("other"), "version: 1\npools: []\n");
        Path recording = Files.copy(RELEASED, folder.resolve("night"));
        Path link = Files.createSymbolicLink(folder.resolve("link.csv"), workspace);
        for (Path file : List.of(workspace, link, script, otherScript, otherWorkspace, recording)) {
            byte[] before = Files.readAllBytes(file);
            for (String command : List.of("load", "tune", "compare")) {
                CliRun run = run(command, workspace, "-f", script + "@2", "--csv", file, "--force", "--yes");
                assertThat(run.err()).as(command + " " + file).contains("choose another name");
                assertThat(run.exit()).isEqualTo(2);
            }
            assertThat(file).hasBinaryContent(before);
        }
        for (Path file : List.of(workspace, otherScript, otherWorkspace)) {
            assertThat(watch("--csv", file, "--force").exit()).isEqualTo(2);
            assertThat(watch("--record", file, "--force").exit()).isEqualTo(2);
        }
        assertThat(watch("--record", recording, "--force").exit()).isZero();
    }

    @Test
    void theWindowSavesOverNoRunningCsvAndNoRecording() throws IOException {
        Path csv = folder.resolve("night.csv");
        Path recording = Files.copy(RELEASED, folder.resolve("night.poolscope"));
        try (Workbench workbench = Workbench.open(
                        Workspace.EMPTY, WorkbenchOptions.of(new Secrets(Map.of(), _ -> Optional.empty())));
                Recording replay = Recording.open(RELEASED)) {
            try (var _ = SnapshotCsv.open(csv, CsvStyle.STANDARD, false)) {
                assertThatThrownBy(() -> workbench.workspace().saveAs(csv)).hasMessageContaining("being written");
                assertThatThrownBy(() -> replay.saveCopy(csv, true)).hasMessageContaining("being written");
            }
            assertThatThrownBy(() -> workbench.workspace().saveAs(recording)).hasMessageContaining("is a recording");
            assertThat(SnapshotCsv.writeSnapshot(csv, CsvStyle.STANDARD, true, List.of()))
                    .isZero();
        }
    }
}
