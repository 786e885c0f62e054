package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.control.Change;
import dev.poolscope.control.Outcome;
import dev.poolscope.control.Plan;
import dev.poolscope.model.Fault;
import dev.poolscope.model.JournalEntry;
import dev.poolscope.model.PoolId;
import dev.poolscope.model.TargetException;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --yes} option, and the changes that go through it. */
final class Consent {
    @Option(
            names = {"-y", "--yes"},
            description = "Agree to what would otherwise be asked.")
    boolean yes;

    /** A change to a pool that someone else runs is always asked for. */
    Outcome change(Workbench workbench, Terminal terminal, Change change) {
        Plan plan = workbench.control().plan(change);
        terminal.confirm(plan.action(), plan.consequences(), yes);
        return workbench.control().apply(plan).join();
    }

    /** Starts the hosted pools among these, asking only if the mode or the free slots call for it. */
    void start(Workbench workbench, Terminal terminal, List<PoolId> pools) {
        List<String> hosted =
                pools.stream().filter(PoolId::isHosted).map(PoolId::name).toList();
        if (hosted.isEmpty()) {
            return;
        }
        Plan plan = workbench.control().plan(Change.startAll(hosted));
        if (plan.needsConfirmation()) {
            terminal.confirm(plan.action(), plan.consequences(), yes);
        }
        Outcome outcome = workbench.control().apply(plan).join();
        if (outcome.status() == JournalEntry.Status.FAILED && outcome.count(JournalEntry.Status.DONE) == 0) {
            throw new TargetException(Fault.Kind.OTHER, outcome.result());
        } else if (!outcome.isDone()) {
            terminal.warn(outcome.action() + ": " + outcome.result());
        }
    }
}
