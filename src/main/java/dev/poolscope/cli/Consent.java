package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.change.LiveResizes;
import dev.poolscope.change.Outcome;
import dev.poolscope.change.Plan;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.ConfigFormat;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --yes} option, and the changes that go through it. */
final class Consent {
    @Option(
            names = {"-y", "--yes"},
            description = "Agree to what would otherwise be asked.")
    boolean yes;

    /** Always asks first, since the pool belongs to another program. */
    Outcome change(Workbench workbench, Terminal terminal, Change change) {
        Plan plan = workbench.changes().plan(change);
        if (yes) {
            // Otherwise the question names the pool and its replica.
            terminal.tell(plan.action() + ":");
        }
        terminal.confirm(plan.action(), plan.consequences(), yes);
        long start = System.currentTimeMillis();
        Runnable stopTelling = workbench.journal().onEntry(entry -> {
            if (entry.status() == JournalEntry.Status.RUNNING && !entry.result().isEmpty()) {
                terminal.tell(entry.result());
            }
        });
        Outcome outcome = workbench.changes().apply(plan).join();
        stopTelling.run();
        List<LiveResizes.Resized> resizes = workbench.changes().resizes().since(start, plan.pools());
        if (!resizes.isEmpty()) {
            terminal.tell(LiveResizes.WARNING);
            ConfigFormat.linesFor(LiveResizes.configs(resizes)).forEach((format, lines) -> {
                terminal.tell("For " + format.label() + ":");
                lines.lines().forEach(line -> terminal.tell("  " + line));
            });
        }
        return outcome;
    }

    /** Starts the hosted pools among these, asking only if the mode or the free slots call for it. */
    void start(Workbench workbench, Terminal terminal, List<PoolId> pools) {
        List<String> hosted =
                pools.stream().filter(PoolId::isHosted).map(PoolId::name).toList();
        if (hosted.isEmpty()) {
            return;
        }
        Plan plan = workbench.changes().plan(Change.startAll(hosted));
        if (plan.needsConfirmation()) {
            terminal.confirm(plan.action(), plan.consequences(), yes);
        }
        Outcome outcome = workbench.changes().apply(plan).join();
        if (outcome.status() == JournalEntry.Status.FAILED && outcome.count(JournalEntry.Status.DONE) == 0) {
            throw new TargetException(Fault.Kind.OTHER, outcome.result());
        } else if (!outcome.isDone()) {
            terminal.warn(outcome.action() + ": " + outcome.result());
        }
    }
}
