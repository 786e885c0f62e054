package dev.poolscope.ui.history;

import dev.poolscope.recording.ContinuousCsv;
import dev.poolscope.recording.EventLog;
import dev.poolscope.recording.RecordingService;
import dev.poolscope.recording.RecordingSettings;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.PathField;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.workspace.Preferences;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** What history adds to the window whichever screen shows: the recorder, Export, and their state in the status bar. */
public final class HistoryFeature implements AutoCloseable {
    private static final String SCREEN = "History";
    static final String EXPORT = "Samples as CSV…";
    private static final String MENU = "Export";
    static final String OPEN = "Open a recording…";
    private static final String STOP_CSV = "Stop writing the CSV";

    final HistoryViewModel model;
    private final ScreenContext context;
    private final RecordingService recordings;
    private final ContinuousCsv csv;
    private final EventLog eventLog;

    public HistoryFeature(ScreenContext context, RecordingService recordings, ContinuousCsv csv, EventLog eventLog) {
        this.context = context;
        this.recordings = recordings;
        this.csv = csv;
        this.eventLog = eventLog;
        model = new HistoryViewModel(recordings, context.screen());
    }

    public void install() {
        context.blockChanges(model::whyNoChanges);
        Stream.of(
                        export(EXPORT, Feather.DOWNLOAD, ExportChoice.SAMPLES).on("Shortcut+E"),
                        export("Services as CSV…", Feather.LAYERS, ExportChoice.SERVICES),
                        export("Connection time as CSV…", Feather.CLOCK, ExportChoice.TIME),
                        export("Server sessions as CSV…", Feather.DATABASE, ExportChoice.SESSIONS),
                        export("Findings as CSV…", Feather.ALERT_TRIANGLE, ExportChoice.FINDINGS),
                        export("Connections as CSV…", Feather.LINK, ExportChoice.CONNECTIONS),
                        export("Journal as CSV…", Feather.LIST, ExportChoice.JOURNAL),
                        export("Report as HTML…", Feather.FILE_TEXT, ExportChoice.REPORT),
                        export("Summary as Markdown…", Feather.ALIGN_LEFT, ExportChoice.SUMMARY),
                        export("Charts as PNG…", Feather.IMAGE, ExportChoice.CHART))
                .forEach(context.actions()::add);
        context.actions().add(Action.of(SCREEN, OPEN, Feather.FOLDER, this::askForFile));
        context.actions()
                .add(Action.of(
                        SCREEN,
                        "Recording settings…",
                        Feather.SETTINGS,
                        () -> RecordingForm.show(context, recordings, () -> {})));
        context.actions()
                .add(Action.of(MENU, STOP_CSV, Feather.SQUARE, this::stopCsv)
                        .as(ActionId.STOP_CSV)
                        .unless(() ->
                                csv.file().isPresent() ? Optional.empty() : Optional.of("No CSV is being written.")));

        Label state = Ui.caption("");
        Button stop = Ui.styled(
                Ui.button("Stop CSV", Feather.SQUARE, () -> context.actions().run(ActionId.STOP_CSV)), "quiet");
        Ui.show(stop, false);
        context.statuses().addAll(stop, state);
        context.onSnapshot(_ -> {
            Ui.show(stop, csv.file().isPresent());
            state.setText(model.recorderState());
            Tone.set(state, recordings.fault().isPresent() ? Tone.DANGER : null);
        });
        recordings.onFault(Fx.mailbox(context.notices()::fail));
        recordings.onResume(Fx.mailbox(_ -> context.notices().done("Recording again.")));
        startRecording(() -> {});
    }

    void startRecording(Runnable then) {
        Fx.run(() -> recordings.apply(RecordingSettings.from(Preferences.load())), then, context.notices()::fail);
    }

    void askForFile() {
        Field<Path> file = PathField.toOpen("File", "", "*" + RecordingFile.EXTENSION, "*.db", "*.sqlite");
        context.dialogs().show(new Sheet("Open a recording", file).width(600).confirm("Open", file.valid(), sheet -> {
                    Path path = file.value();
                    sheet.work(() -> ReplayViewModel.read(path), replay -> {
                        sheet.close();
                        show(replay);
                    });
                }));
    }

    /** Shows a replay, or the list of recordings for null. */
    void show(@Nullable ReplayViewModel replay) {
        model.replace(replay).ifPresent(previous -> Fx.run(previous::close, () -> {}, context.notices()::fail));
        context.showScreen(ScreenId.HISTORY);
    }

    private Action export(String title, Feather icon, ExportChoice choice) {
        Runnable open = () -> {
            ExportSubject subject = model.inSight()
                    .map(ReplayViewModel::subject)
                    .orElseGet(() -> ExportSubject.live(context, recordings.live(), eventLog.events()));
            ExportDialog.show(
                    context, new ExportViewModel(subject, recordings, csv, eventLog, context.workspace()), choice);
        };
        return Action.of(MENU, title, icon, open)
                .unless(() -> model.inSight().isEmpty()
                                && context.monitor().history().pools().isEmpty()
                                && recordings.live().sessions().servers().isEmpty()
                        ? Optional.of("There is no pool or server to export yet.")
                        : Optional.empty());
    }

    @Override
    public void close() {
        model.close();
    }

    private void stopCsv() {
        csv.file()
                .ifPresent(file -> Fx.run(
                        csv::stop,
                        () -> context.notices().done("Stopped writing " + file + "."),
                        context.notices()::fail));
    }
}
