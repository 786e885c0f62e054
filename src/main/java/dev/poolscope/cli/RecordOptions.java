package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.RecordingService;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.RecordingFile.IfExists;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.SqlForm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for recording while a command runs. */
final class RecordOptions {
    @Option(
            names = "--record",
            paramLabel = "FILE",
            description = "Record samples, findings and who held what at a timeout.")
    @Nullable
    Path file;

    @Option(names = "--append", description = "Go on with the recording if it exists, as after a restart.")
    boolean append;

    @Option(names = "--record-sql", description = "Record statements whole, with their literals and comments.")
    boolean wholeSql;

    @Option(
            names = "--keep",
            paramLabel = "TIME",
            description = "Drop what is older from the recording (default: the file's own limit, or 7d).")
    @Nullable
    Duration age;

    @Option(
            names = "--keep-mb",
            paramLabel = "N",
            description = "Drop the oldest minutes past this size (default: the file's own limit, or 1024).")
    @Nullable
    Integer megabytes;

    private Retention retention() {
        Retention own = append && file != null && Files.exists(file) ? Retention.of(file) : Retention.DEFAULT;
        return new Retention(
                Objects.requireNonNullElse(age, own.age()), megabytes == null ? own.bytes() : (long) megabytes << 20);
    }

    private IfExists ifExists(CsvOptions csv) {
        return append ? IfExists.CONTINUE : csv.force ? IfExists.REPLACE : IfExists.REFUSE;
    }

    /** Refuses a file that cannot be recorded to, before any work is done. */
    void check(CsvOptions csv) {
        if (file != null) {
            csv.requireNoInput(file);
            try {
                RecordingFile.check(file, ifExists(csv));
            } catch (OutputFile.ExistsException exists) {
                throw new BadInputException(exists.advising("go on with it with --append, or replace it with --force"));
            }
            var _ = retention();
            if (csv.file != null) {
                OutputFile.requireDifferent(csv.file, file);
            }
        } else if (append || wholeSql || age != null || megabytes != null) {
            throw new BadInputException("--append, --record-sql, --keep and --keep-mb need --record FILE.");
        }
    }

    /** Records until the workbench has closed. A recording that has to pause is a warning, and the command goes on. */
    void follow(Workbench workbench, Terminal terminal, CsvOptions csv, Predicate<PoolId> wanted) {
        if (file != null) {
            RecordingService recordings = workbench.recordings();
            recordings.onFault(fault -> terminal.warn(fault.message()));
            recordings.onResume(resumed -> terminal.tell("Recording to " + resumed + " again."));
            Retention retention = retention();
            recordings.record(file, ifExists(csv), retention, SqlForm.of(wholeSql), wanted);
            terminal.tell("Recording to " + file + ", which keeps the latest " + retention + ".");
        }
    }
}
