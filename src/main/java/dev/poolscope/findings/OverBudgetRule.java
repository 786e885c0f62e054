package dev.poolscope.findings;

import dev.poolscope.budget.Budget;
import dev.poolscope.budget.PoolLine;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Surface;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The pools of a server may together open more sessions than it admits. */
final class OverBudgetRule {
    private OverBudgetRule() {}

    /** {@code notChecked} takes the server and the reason. */
    static List<Finding> check(FleetSnapshot snapshot, Surface surface, BiConsumer<String, String> notChecked) {
        var found = new ArrayList<Finding>();
        for (ServerBudget budget : Budget.of(snapshot)) {
            if (budget.isOver()) {
                finding(budget, snapshot.time()).ifPresent(found::add);
            } else if (!budget.verdict().isFine()) {
                notChecked.accept(budget.name(), whyUnknown(budget, surface));
            }
        }
        return found;
    }

    private static String whyUnknown(ServerBudget budget, Surface surface) {
        if (budget.state() == null && budget.caps().isEmpty() && budget.unseen().isEmpty()) {
            return Input.noServer(surface);
        }
        return Optional.ofNullable(budget.state())
                .map(ServerState::fault)
                .map(Fault::message)
                .orElseGet(budget::summary);
    }

    private static Optional<Finding> finding(ServerBudget budget, long time) {
        List<PoolLine> largestFirst = budget.linesUnder(budget.tightestCap().orElseThrow());
        return new Draft(FindingKind.OVER_BUDGET, null, budget.name(), time, budget.summary())
                .dueToServer(FindingKind.OVER_BUDGET, "")
                .fact("Ceiling", Words.count(budget.ceiling(), "session") + ", the sum of the maxima")
                .fact("Floor", Words.count(budget.floor(), "session") + ", the sum of minimum idle")
                .list(
                        "Largest",
                        largestFirst,
                        line -> line.name() + ": " + Metric.TOTAL.format((double) line.ceiling()))
                .remedy(true, new Remedy.OpenBudget("Open the budget"))
                .advise(
                        BiggerPool.MAKES_IT_WORSE,
                        "Lower the maxima until they fit, or raise the limit; otherwise logins fail or queue when the pools are"
                                + " busy at once.");
    }
}
