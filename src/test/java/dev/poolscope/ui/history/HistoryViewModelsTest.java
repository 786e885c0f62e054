package dev.poolscope.ui.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.history.Incident;
import dev.poolscope.monitor.history.Samples;
import dev.poolscope.testing.TwoIncidents;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Path;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryViewModelsTest {
    @AutoClose
    private final Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options());

    @TempDir
    private static Path folder;

    private static Path file;

    @AutoClose
    private final HistoryViewModel history;

    private final ObjectProperty<ScreenId> screen = new SimpleObjectProperty<>(ScreenId.HISTORY);
    private final ReplayViewModel replay = ReplayViewModel.read(file);

    HistoryViewModelsTest() {
        history = new HistoryViewModel(workbench.recordings(), screen);
        history.replace(replay);
    }

    @Test
    void aReplayOpensOnTheWholeOfTheLatestIncidentAndNoOther(@TempDir Path own) {
        ReplayViewModel two = ReplayViewModel.read(TwoIncidents.record(own));
        two.recording.close();

        assertThat(two.time.range().from()).isBetween(TwoIncidents.at(361), TwoIncidents.at(900));
        assertThat(two.time.range().to()).isGreaterThanOrEqualTo(TwoIncidents.at(1_140));
        assertThat(two.current.get()).map(Landmark::time).contains(TwoIncidents.at(900));
    }

    @BeforeAll
    static void record() {
        file = Incident.record(folder.resolve("incident.poolscope"), SqlForm.NORMALIZED);
    }

    @Test
    void changesAreOffOnlyWhileAReplayIsInSight() {
        assertThat(history.whyNoChanges()).isPresent();
        screen.set(ScreenId.POOLS);
        assertThat(history.whyNoChanges()).isEmpty();
    }

    @Test
    void aReplayOpensOnTheIncidentAndStaysInsideTheRecording() {
        assertThat(replay.selected.get()).containsExactly(Samples.ORDERS);
        assertThat(replay.current.get().map(Landmark::tone)).contains(Tone.DANGER);

        replay.centre(replay.whole.to(), 10_000);
        assertThat(replay.time.range()).isEqualTo(new TimeView.Range(replay.whole.to() - 10_000, replay.whole.to()));
        assertThat(replay.neighbour(true)).isEmpty();
        assertThat(replay.neighbour(false)).contains(replay.landmarks.getLast());
    }

    @Test
    void anExportFromAReplayKeepsTheTypedNameAndSparesTheRecording() {
        var export = new ExportViewModel(
                replay.subject(),
                workbench.recordings(),
                workbench.continuousCsv(),
                workbench.eventLog(),
                workbench.workspace());
        export.choose(ExportChoice.CONNECTIONS);
        assertThat(export.times()).doesNotContain(ExportChoice.When.NOW, ExportChoice.When.CONTINUOUS);
        assertThat(export.file.get()).contains("poolscope-connections-").endsWith(".csv");

        export.file.set("ticket.csv");
        export.choose(ExportChoice.REPORT);
        assertThat(export.file.get()).isEqualTo("ticket.html");
        assertThatThrownBy(() -> export.exists(file)).isInstanceOf(BadInputException.class);
    }
}
