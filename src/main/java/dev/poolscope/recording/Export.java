package dev.poolscope.recording;

import dev.poolscope.monitor.history.SnapshotCsv;
import dev.poolscope.profile.ProfileCsv;
import dev.poolscope.recording.event.EventCsv;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.report.HtmlReport;
import dev.poolscope.recording.report.Summary;
import dev.poolscope.sessions.SessionCsv;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.Words;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** What can be exported from a range, for the command and the dialog alike. */
public enum Export {
    SAMPLES("Samples", "csv"),
    SERVICES("Services", "csv"),
    TIME("Time", "csv"),
    SESSIONS("Sessions", "csv"),
    FINDINGS("Findings", "csv"),
    CONNECTIONS("Connections", "csv"),
    JOURNAL("Journal", "csv"),
    REPORT("Report", "html"),
    SUMMARY("Summary", "md");

    private final String label;
    private final String extension;

    Export(String label, String extension) {
        this.label = label;
        this.extension = extension;
    }

    public String label() {
        return label;
    }

    public String extension() {
        return extension;
    }

    public boolean isTable() {
        return extension.equals("csv");
    }

    /** Blocks, and returns the number of rows; for a report or summary, of pools. A step above zero rolls samples up. */
    public long write(Excerpt excerpt, Path file, CsvStyle style, boolean replace, Duration step) {
        Events events = excerpt.events();
        return switch (this) {
            case SAMPLES, SERVICES ->
                SnapshotCsv.writeRange(
                        file,
                        style,
                        replace,
                        excerpt.timeline(),
                        this == SAMPLES ? excerpt.members() : excerpt.pools(),
                        excerpt.from(),
                        excerpt.to(),
                        step);
            // A slice that ends as the range begins belongs to it, as a sample does.
            case TIME ->
                ProfileCsv.write(
                        file,
                        style,
                        replace,
                        receiver -> excerpt.histories()
                                .time()
                                .forEach(excerpt.members(), excerpt.from() - 1, excerpt.to(), receiver),
                        excerpt.histories().code());
            case SESSIONS ->
                SessionCsv.write(file, style, replace, excerpt.histories().sessions(), excerpt.from(), excerpt.to());
            case SUMMARY -> {
                byte[] text = Summary.of(excerpt).markdown().getBytes(StandardCharsets.UTF_8);
                OutputFile.write(file, replace, stream -> stream.write(text));
                yield excerpt.pools().size();
            }
            case FINDINGS -> EventCsv.writeFindings(file, style, replace, events.findings());
            case CONNECTIONS -> EventCsv.writeConnections(file, style, replace, events.captures());
            case JOURNAL -> EventCsv.writeJournal(file, style, replace, events.changes());
            case REPORT -> {
                HtmlReport.write(file, replace, excerpt);
                yield excerpt.pools().size();
            }
        };
    }

    /** The sentence for a finished export. */
    public String done(long count, Path file) {
        return "Wrote "
                + (isTable()
                        ? Words.count(count, "row")
                        : "a " + label.toLowerCase(Locale.ROOT)
                                + (count == 0 ? "" : " on " + Words.count(count, "pool")))
                + " to " + file + ".";
    }
}
