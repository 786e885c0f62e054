package dev.poolscope.cli;

import dev.poolscope.app.Recordings;
import dev.poolscope.app.Workbench;
import dev.poolscope.history.OutputFile;
import dev.poolscope.history.recording.RecordingFile;
import dev.poolscope.history.recording.RecordingFile.IfExists;
import dev.poolscope.history.recording.Retention;
import dev.poolscope.model.BadInputException;
import dev.poolscope.model.PoolId;
import java.nio.file.Path;
import java.time.Duration;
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

    @Option(names = "--record-sql", description = "Keep SQL text in the recording.")
    boolean withSql;

    @Option(names = "--keep", paramLabel = "TIME", description = "Drop what is older from the recording (default: 7d).")
    Duration age = Retention.DEFAULT.age();

    @Option(
            names = "--keep-mb",
            paramLabel = "N",
            description = "Drop the oldest minutes past this size (default: 1024).")
    int megabytes = (int) (Retention.DEFAULT.bytes() >> 20);

    private Retention retention() {
        return new Retention(age, (long) megabytes << 20);
    }

    private IfExists ifExists(CsvOptions csv) {
        return append ? IfExists.CONTINUE : csv.force ? IfExists.REPLACE : IfExists.REFUSE;
    }

    /** Refuses a file that cannot be recorded to, before any work is done. */
    void check(CsvOptions csv) {
        boolean defaults = retention().equals(Retention.DEFAULT);
        if (file != null) {
            RecordingFile.check(file, ifExists(csv));
            if (csv.file != null) {
                OutputFile.requireDifferent(csv.file, file);
            }
        } else if (append || withSql || !defaults) {
            throw new BadInputException("--append, --record-sql, --keep and --keep-mb need --record FILE.");
        }
    }

    /** Records until the workbench has closed. A recording that has to pause is a warning, and the command goes on. */
    void follow(Workbench workbench, Terminal terminal, CsvOptions csv, Predicate<PoolId> wanted) {
        if (file != null) {
            Recordings recordings = Recordings.of(workbench);
            recordings.onFault(fault -> terminal.warn(fault.message()));
            recordings.onResume(resumed -> terminal.tell("Recording to " + resumed + " again."));
            recordings.record(file, ifExists(csv), retention(), withSql, wanted);
            terminal.tell("Recording to " + file + ", which keeps the latest " + retention() + ".");
        }
    }
}
