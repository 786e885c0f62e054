package dev.poolscope.cli;

import dev.poolscope.budget.Cap;
import dev.poolscope.budget.Demand;
import dev.poolscope.budget.Fit;
import dev.poolscope.budget.PoolLine;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.budget.Usage;
import dev.poolscope.budget.WhatIf;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Origin;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** One server's budget as the {@code budget} command prints it. */
record BudgetReport(
        FleetSnapshot fleet,
        ServerBudget server,
        Usage usage,
        @Nullable Fit fit) {
    JsonOutput.Fields json() {
        var pools = new ArrayList<JsonOutput.Fields>();
        for (PoolLine line : server.lines()) {
            List<Origin> origins = line.pools().stream()
                    .flatMap(pool -> fleet.pool(pool).stream())
                    .map(pool -> pool.info().origin())
                    .toList();
            pools.add(JsonOutput.object()
                    .put("name", line.name())
                    .put(
                            "service",
                            origins.isEmpty() ? null : origins.getFirst().service())
                    .put(
                            "replicas",
                            origins.stream()
                                    .filter(Origin::isReplica)
                                    .map(Origin::instance)
                                    .toList())
                    .put("instances", line.instances())
                    .put("maximum", line.maximum() == 0 ? null : line.maximum())
                    .put("minimumIdle", line.minimumIdle())
                    .put("ceiling", line.ceiling())
                    .put("demand", usage.demandOf(line).map(Demand::load).orElse(null))
                    .put(
                            "proposed",
                            fit == null ? null : fit.sizes().get(pools.size()).after()));
        }
        return JsonOutput.object()
                .put("name", server.name())
                .put("product", server.product())
                .put("usable", server.usable())
                .put("ceiling", server.ceiling())
                .put("floor", server.floor())
                .put("peak", usage.peak())
                .put("unclaimed", server.unclaimed())
                .put("fits", server.fits())
                .put("whatIf", !server.whatIf().equals(WhatIf.AS_SEEN))
                .put("realLimit", server.realLimit())
                .put("missing", server.verdict().gaps())
                .put("summary", server.summary())
                .put("limits", server.caps().stream().map(BudgetReport::fields).toList())
                .put("pools", pools)
                .put("fittedCeiling", fit == null ? null : fit.ceiling())
                .put("fitProblem", fit == null ? null : fit.problem());
    }

    private static JsonOutput.Fields fields(Cap cap) {
        return JsonOutput.object()
                .put("on", cap.subject())
                .put("limit", cap.limit())
                .put("explanation", cap.explanation())
                .put("ceiling", cap.ceiling())
                .put("others", cap.others())
                .put("headroom", cap.headroom());
    }

    void print(Terminal terminal) {
        terminal.print(server.name() + (server.product().isEmpty() ? "" : " (" + server.product() + ")") + ": "
                + server.label().toLowerCase(Locale.ROOT) + ". " + server.summary());
        terminal.out().println();
        List<Verdict.Gap> gaps = server.verdict().gaps();
        if (server.isOver() ? !gaps.isEmpty() : gaps.size() > ServerBudget.MAX_GAPS_IN_SUMMARY) {
            gaps.forEach(gap -> terminal.print("Not seen: " + gap));
            terminal.out().println();
        }
        var figures = new ArrayList<List<String>>();
        figures.add(List.of("ceiling", count(server.ceiling()), "sum of the maxima"));
        figures.add(List.of("floor", count(server.floor()), "sum of the minimum idle"));
        figures.add(List.of(
                "peak",
                count(usage.peak()),
                usage.peak().isEmpty()
                        ? "no pool was seen at work; --duration watches attached ones"
                        : "sum of the pools' peak use, in the busiest sample"));
        figures.add(List.of(
                "unclaimed",
                count(server.unclaimed()),
                server.unclaimed().isEmpty() ? "the server's sessions cannot be seen" : "sessions of no known pool"));
        Optional<Cap> shared = server.sharedCap();
        server.caps().stream()
                .filter(cap -> !shared.equals(Optional.of(cap)))
                .forEach(cap -> figures.add(List.of(
                        "limit",
                        count(cap.limit()),
                        cap.explanation() + "; its pools may open " + count(cap.ceiling()))));
        terminal.table(
                List.of(
                        "usable",
                        count(server.usable()),
                        shared.map(Cap::explanation).orElse("not known")),
                figures);
        terminal.out().println();
        printPools(terminal);
    }

    private void printPools(Terminal terminal) {
        var rows = new ArrayList<List<String>>();
        for (PoolLine line : server.lines()) {
            Fit.Size size = fit == null ? null : fit.sizes().get(rows.size());
            rows.add(List.of(
                    line.name(),
                    count(line.instances()),
                    line.maximum() == 0 ? "–" : count(line.maximum()),
                    count(line.minimumIdle()),
                    line.maximum() == 0 ? "–" : count(line.ceiling()),
                    usage.demandOf(line).map(Demand::describe).orElse("–"),
                    size == null ? "" : size.after() + (size.pinned() ? " (kept)" : ""),
                    line.note()));
        }
        if (!rows.isEmpty()) {
            terminal.table(
                    List.of(
                            "pool",
                            "instances",
                            "maximum",
                            "min idle",
                            "ceiling",
                            "demand",
                            fit == null ? "" : "proposed",
                            ""),
                    rows);
            terminal.out().println();
        }
        if (fit != null) {
            terminal.print(fit.summary());
            terminal.out().println();
        }
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static String count(OptionalInt number) {
        return number.isEmpty() ? "–" : count(number.getAsInt());
    }
}
