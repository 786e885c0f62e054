package dev.poolscope.cli;

import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.Export;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Moments;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write a recording, or a range of it, as CSV, an HTML report or a Markdown summary.")
final class ExportCommand extends Subcommand {
    @Parameters(paramLabel = "RECORDING", description = "A file from the window or from 'watch --record'.")
    Path file;

    @Mixin
    CsvOptions csv;

    @Mixin
    StepOption step;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Write a report for a ticket: a summary, with the evidence below it.")
    @Nullable
    Path html;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Write the report's summary as Markdown.")
    @Nullable
    Path markdown;

    @Option(
            names = "--time",
            paramLabel = "FILE",
            description = "Write connection time, by activity, code and statement, as CSV.")
    @Nullable
    Path time;

    @Option(names = "--services", paramLabel = "FILE", description = "As --csv, with each service's replicas merged.")
    @Nullable
    Path services;

    @Option(names = "--sessions", paramLabel = "FILE", description = "Write the servers' sessions over time as CSV.")
    @Nullable
    Path sessions;

    @Option(names = "--findings", paramLabel = "FILE", description = "Write the findings as CSV.")
    @Nullable
    Path findings;

    @Option(
            names = "--connections",
            paramLabel = "FILE",
            description = "Write the holders, waiters and sessions captured at timeouts as CSV.")
    @Nullable
    Path connections;

    @Option(names = "--journal", paramLabel = "FILE", description = "Write the changes as CSV.")
    @Nullable
    Path journal;

    @Option(names = "--pool", paramLabel = "NAME", description = "Only this pool; may be repeated.")
    List<String> names = new ArrayList<>();

    @Option(names = "--from", paramLabel = "WHEN", description = "Start at a time such as 03:15 or 2026-03-01T03:15Z.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "WHEN", description = "End at this time.")
    @Nullable
    String to;

    @Option(names = "--last", paramLabel = "TIME", description = "Only this much before the end, such as 15min.")
    @Nullable
    Duration last;

    @Option(names = "--sql", description = "Write statements whole, if they were recorded so.")
    boolean wholeSql;

    @Option(names = "--no-sql", description = "Leave all statements out.")
    boolean noSql;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        Map<Export, Path> outputs = outputs();
        Duration every = services == null ? step.of(csv) : step.step;
        try (Recording recording = Recording.open(file)) {
            Excerpt excerpt = excerpt(recording);
            var written = new ArrayList<JsonOutput.Fields>();
            outputs.forEach((export, output) -> {
                long count = export.write(excerpt, output, csv.style(), csv.force, every);
                written.add(JsonOutput.object()
                        .put("file", output.toString())
                        .put("kind", export.label().toLowerCase(Locale.ROOT))
                        .put(export.isTable() ? "rows" : "pools", count));
                if (!json.enabled) {
                    // Standard output may be the export itself.
                    (outputs.values().stream().anyMatch(OutputFile::isDevice)
                                    ? terminal().err()
                                    : terminal().out())
                            .println(export.done(count, output));
                }
            });
            if (json.enabled) {
                json.print(JsonOutput.object()
                        .put("files", written)
                        .put("from", Instant.ofEpochMilli(excerpt.from()).toString())
                        .put("to", Instant.ofEpochMilli(excerpt.to()).toString()));
            }
        }
        return Exit.FINE;
    }

    private Map<Export, Path> outputs() {
        var outputs = new EnumMap<Export, Path>(Export.class);
        for (Export export : Export.values()) {
            Path output = switch (export) {
                case SAMPLES -> csv.file;
                case SERVICES -> services;
                case FINDINGS -> findings;
                case CONNECTIONS -> connections;
                case JOURNAL -> journal;
                case REPORT -> html;
                case SUMMARY -> markdown;
                case TIME -> time;
                case SESSIONS -> sessions;
            };
            if (output != null) {
                OutputFile.requireDifferent(output, file);
                outputs.values().forEach(other -> OutputFile.requireDifferent(output, other));
                OutputFile.check(output, csv.force);
                outputs.put(export, output);
            }
        }
        if (outputs.isEmpty()) {
            throw new BadInputException(
                    "Say what to write: --csv, --services, --html, --markdown, --time, --sessions, --findings, --connections or --journal, each with a file.");
        }
        return outputs;
    }

    private Excerpt excerpt(Recording recording) {
        long start = recording.start();
        long end = recording.end();
        if (recording.isEmpty()) {
            throw new BadInputException(file + " holds no samples.");
        } else if (from != null && last != null) {
            throw new BadInputException("Give either --from or --last.");
        }
        Events events = recording.events();
        long until = to == null ? events.latest(end) : Moments.parse(to, start, end);
        long since = from != null
                ? Moments.parse(from, start, end)
                : last != null ? Math.min(until, end) - last.toMillis() + 1 : events.earliest(start);
        if (since > events.latest(end) || until < events.earliest(start)) {
            throw new BadInputException(
                    "That range is outside the recording, which runs from " + Moments.range(start, end) + ".");
        }
        return Excerpt.of(
                recording.histories(),
                events,
                pools(recording),
                Math.max(since, events.earliest(start)),
                Math.min(until, events.latest(end)),
                sqlForm(recording));
    }

    private SqlForm sqlForm(Recording recording) {
        if (wholeSql && noSql) {
            throw new BadInputException("Give either --sql or --no-sql.");
        } else if (wholeSql && recording.sqlForm() != SqlForm.WHOLE) {
            terminal()
                    .warn(
                            "--sql adds nothing, since the recording holds no literals; 'watch --record-sql' keeps them.");
        }
        return noSql ? SqlForm.NONE : SqlForm.of(wholeSql);
    }

    private List<PoolId> pools(Recording recording) {
        List<PoolId> recorded = recording.poolsAndServices();
        for (String name : names) {
            if (recorded.stream().noneMatch(pool -> Selection.isNamed(pool, name))) {
                throw new BadInputException("The recording has no pool '" + name + "'; it has "
                        + (recorded.isEmpty() ? "none" : Words.some(recorded, 10)) + ".");
            }
        }
        return names.isEmpty()
                ? recorded
                : recorded.stream()
                        .filter(pool -> names.stream().anyMatch(name -> Selection.isNamed(pool, name)))
                        .toList();
    }
}
