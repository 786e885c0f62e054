package dev.poolscope.app;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Surface;
import dev.poolscope.workspace.FindingOptions;
import dev.poolscope.workspace.Folders;
import dev.poolscope.workspace.Secrets;
import java.nio.file.Path;
import java.time.Duration;

/**
 * How a workbench samples, finds passwords and journals.
 *
 * @param findings added to the workspace's own for this run
 * @param code replaces the workspace's for this run, if it names packages
 */
public record WorkbenchOptions(
        Secrets secrets,
        Duration interval,
        Path journal,
        FindingOptions findings,
        ApplicationCode code,
        Surface surface) {
    public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);

    public WorkbenchOptions withJournal(Path newJournal) {
        return new WorkbenchOptions(secrets, interval, newJournal, findings, code, surface);
    }

    public WorkbenchOptions on(Surface newSurface) {
        return new WorkbenchOptions(secrets, interval, journal, findings, code, newSurface);
    }

    public WorkbenchOptions withFindings(FindingOptions newFindings) {
        return new WorkbenchOptions(secrets, interval, journal, newFindings, code, surface);
    }

    public WorkbenchOptions withCode(ApplicationCode newCode) {
        return new WorkbenchOptions(secrets, interval, journal, findings, newCode, surface);
    }

    public static WorkbenchOptions of(Secrets secrets) {
        return new WorkbenchOptions(
                secrets,
                DEFAULT_INTERVAL,
                Folders.data().resolve("journal.jsonl"),
                FindingOptions.NONE,
                ApplicationCode.DEFAULT,
                Surface.WINDOW);
    }

    public WorkbenchOptions every(Duration newInterval) {
        if (newInterval.toMillis() < 100 || newInterval.toMillis() > 60_000) {
            throw new BadInputException(
                    "The interval must be between 100ms and 1min, not " + Durations.format(newInterval) + ".");
        }
        return new WorkbenchOptions(secrets, newInterval, journal, findings, code, surface);
    }
}
