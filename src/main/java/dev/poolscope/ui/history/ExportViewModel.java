package dev.poolscope.ui.history;

import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.SnapshotCsv;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.recording.ContinuousCsv;
import dev.poolscope.recording.EventLog;
import dev.poolscope.recording.Export;
import dev.poolscope.recording.RecordingService;
import dev.poolscope.recording.event.Capture;
import dev.poolscope.recording.event.EventCsv;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.ui.history.ExportChoice.When;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Moments;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.SqlForm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** What the export dialog has chosen, and the work that writes it. */
final class ExportViewModel {
    final ExportSubject subject;
    final StringProperty file = new SimpleStringProperty("");
    final ObjectProperty<When> when = new SimpleObjectProperty<>(When.SHOWN);
    private final RecordingService recordings;
    private final ContinuousCsv csv;
    private final EventLog eventLog;
    private final OpenWorkspace workspace;
    private final String stamp =
            Moments.format(System.currentTimeMillis()).replace(":", "").replace(' ', '-');
    private ExportChoice what = ExportChoice.SAMPLES;
    private String suggestedFile = "";

    ExportViewModel(
            ExportSubject subject,
            RecordingService recordings,
            ContinuousCsv csv,
            EventLog eventLog,
            OpenWorkspace workspace) {
        this.subject = subject;
        this.recordings = recordings;
        this.csv = csv;
        this.eventLog = eventLog;
        this.workspace = workspace;
    }

    /** Adjusts the time and the file name to suit the choice. */
    void choose(ExportChoice choice) {
        what = choice;
        // Past connections exist only where a timeout captured them, so their default is now.
        When wanted = choice == ExportChoice.CONNECTIONS && subject.isLive() ? When.NOW : when.get();
        when.set(times().contains(wanted) ? wanted : When.SHOWN);
        if (file.get().equals(suggestedFile)) {
            String name =
                    "poolscope-" + choice.label().toLowerCase(Locale.ROOT) + "-" + stamp + "." + choice.extension();
            suggestedFile = Path.of(System.getProperty("user.home"), name).toString();
            file.set(suggestedFile);
        } else {
            file.set(file.get().replaceFirst("\\.(csv|html|md|png)$", "." + choice.extension()));
        }
    }

    List<When> times() {
        return what.times(subject.isLive());
    }

    String whenHelp() {
        String rollUps =
                subject.isLive() ? " Samples older than 15 minutes are rolled up; the recording has each." : "";
        return switch (when.get()) {
            case NOW -> what == ExportChoice.SAMPLES ? "The latest sample." : "As they are at this moment.";
            case SHOWN -> Moments.range(subject.shown().from(), subject.shown().to()) + ".";
            case WHOLE -> Moments.range(subject.whole().from(), subject.whole().to()) + "." + rollUps;
            case RANGE -> "Both ends are included." + rollUps;
            case CONTINUOUS ->
                csv.file()
                        .map(current -> "Each sample as it is taken. This ends the writing of " + current + ".")
                        .orElse("Each sample as it is taken, until you press Stop CSV in the status bar.");
        };
    }

    /** Throws {@link BadInputException} for a file that Poolscope is using. It blocks. */
    boolean exists(Path path) {
        Stream.of(Optional.ofNullable(subject.recording()), recordings.file(), csv.file(), workspace.file())
                .flatMap(Optional::stream)
                .forEach(inUse -> OutputFile.requireDifferent(path, inUse));
        return Files.isRegularFile(path);
    }

    /** The result takes whether to replace the file, writes it, and says what it did. It blocks. */
    Function<Boolean, String> writer(
            Path path,
            Excerpt excerpt,
            CsvStyle style,
            SqlForm sql,
            Predicate<PoolId> wanted,
            FleetSnapshot snapshot,
            Consumer<Fault> onFault) {
        Export export = Objects.requireNonNull(what.export);
        List<PoolReading> now = snapshot.pools().stream()
                .filter(pool ->
                        wanted.test(pool.id()) || wanted.test(pool.info().serviceId()))
                .toList();
        if (when.get() == When.CONTINUOUS) {
            return replace -> {
                csv.start(path, style, replace, wanted, onFault);
                return "Writing each sample to " + path + ".";
            };
        } else if (when.get() != When.NOW) {
            return replace -> export.done(export.write(excerpt, path, style, replace, Duration.ZERO), path);
        } else if (export == Export.SAMPLES) {
            return replace -> export.done(SnapshotCsv.writeSnapshot(path, style, replace, now), path);
        }
        return replace -> {
            List<Capture> captures =
                    eventLog.captureNow(now.stream().map(PoolReading::id).toList(), sql);
            return export.done(EventCsv.writeConnections(path, style, replace, captures), path)
                    + captures.stream()
                            .map(Capture::note)
                            .filter(note -> !note.isEmpty())
                            .findFirst()
                            .map(" "::concat)
                            .orElse("");
        };
    }
}
