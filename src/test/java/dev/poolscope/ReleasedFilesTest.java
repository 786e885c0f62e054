package dev.poolscope;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.recording.RecordingSettings;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.source.Sources;
import dev.poolscope.testing.CliRun;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that the released build wrote open whole. */
class ReleasedFilesTest {
    private static final Path RELEASED = Path.of("src/test/resources/released");
    private static final Path RECORDING = RELEASED.resolve("recording-2.poolscope");

    @TempDir
    Path folder;

    @Test
    void theWorkspaceLosesNoValue() {
        Path released = RELEASED.resolve("workspace-1.yml");
        Workspace workspace = WorkspaceFile.open(released).workspace();
        assertThat(workspace.pools()).extracting(PoolDefinition::name).containsExactly("orders", "Büro: #2", "no");
        assertThat(WorkspaceFile.replace(folder.resolve("afresh.yml"), workspace)
                        .path())
                .hasSameTextualContentAs(released);
    }

    @Test
    void everyOptionOfASourceIsKeptAndStillTaken() {
        Path released = RELEASED.resolve("options-1.yml");
        Workspace workspace = WorkspaceFile.open(released).workspace();

        assertThat(WorkspaceFile.replace(folder.resolve("afresh.yml"), workspace)
                        .path())
                .hasSameTextualContentAs(released);
        var secrets = new Secrets(Map.of(), Prompt.NONE);
        assertThat(workspace.sources())
                .hasSize(6)
                .allSatisfy(source -> Sources.create(source, secrets).close());
    }

    @ParameterizedTest
    @CsvSource({
        "recording-2, --csv, samples, 62",
        "recording-2, --findings, findings, 2",
        "recording-2, --connections, connections, 9",
        "recording-2, --journal, journal, 1",
        "changes-2, --csv, samples, 189",
        "changes-2, --findings, findings, 5",
        "changes-2, --connections, connections, 16",
        "changes-2, --journal, journal, 20"
    })
    void theRecordingGivesEveryCellThatTheReleasedBuildGave(String recording, String option, String name, int rows)
            throws IOException {
        Path now = folder.resolve("now.csv");
        CliRun run = CliRun.of(
                "export", RELEASED.resolve(recording + ".poolscope").toString(), "--sql", option, now.toString());
        assertThat(run.exit()).as(run.err()).isZero();
        List<NamedCsvRecord> released = read(RELEASED.resolve(recording + "-" + name + ".csv"));
        List<String> columns = released.getFirst().getHeader();
        assertThat(read(now).getFirst().getHeader()).startsWith(columns.toArray(String[]::new));
        assertThat(cells(read(now), columns)).hasSize(rows).isEqualTo(cells(released, columns));
    }

    @Test
    void theRecordingKeepsItsBudgetAndIsReportedWithoutLiterals() throws IOException {
        try (Recording recording = Recording.open(RECORDING)) {
            assertThat(recording.events().budgets().getLast().ceiling()).isEqualTo(6);
            assertThat(recording.sqlForm()).isEqualTo(SqlForm.WHOLE);
        }
        Path report = folder.resolve("report.html");
        assertThat(CliRun.of("export", RECORDING.toString(), "--html", report.toString())
                        .exit())
                .isZero();
        assertThat(Files.readString(report))
                .contains("update stock set n = ? where sku = ?", "Start orders")
                .doesNotContain("A-17", "restock");
    }

    @Test
    void thePreferencesSurviveAChange() throws IOException {
        Path file = Files.copy(RELEASED.resolve("preferences-1.properties"), folder.resolve("preferences"));
        Preferences.at(file).put("another", "value");
        Preferences preferences = Preferences.at(file);
        assertThat(preferences.recentFiles())
                .containsExactly(Path.of("/pools/Büro shop.yml"), Path.of("/pools/staging.yml"));
        assertThat(preferences.window()).contains(new Preferences.WindowState(-1200, 40, 1180, 760, true));
        assertThat(preferences.get("theme")).contains("DARK");
        assertThat(preferences.get("chart-span")).contains("15m");
        assertThat(RecordingSettings.from(preferences))
                .isEqualTo(new RecordingSettings(true, new Retention(Duration.ofDays(30), 512L << 20), true));
    }

    private static List<NamedCsvRecord> read(Path file) throws IOException {
        try (var reader = CsvReader.builder().ofNamedCsvRecord(file)) {
            return reader.stream().toList();
        }
    }

    /** Times are exported in the local zone, so they are compared as instants. */
    private static List<List<String>> cells(List<NamedCsvRecord> rows, List<String> columns) {
        return rows.stream()
                .map(row -> columns.stream()
                        .map(row::getField)
                        .map(cell -> cell.matches("\\d{4}-\\d\\d-\\d\\dT\\S+")
                                ? OffsetDateTime.parse(cell).toInstant().toString()
                                : cell)
                        .toList())
                .toList();
    }
}
