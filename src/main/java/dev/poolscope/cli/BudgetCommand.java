package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.budget.Budget;
import dev.poolscope.budget.BudgetService;
import dev.poolscope.budget.Fit;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.budget.Usage;
import dev.poolscope.budget.WhatIf;
import dev.poolscope.change.Outcome;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "budget",
        description = "Add up what the pools may open against what their servers admit. Starts no pool.")
final class BudgetCommand extends Subcommand {

    private static final Duration FIT_WATCH = Duration.ofSeconds(30);

    @Mixin
    TargetOptions target;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Instances of each application (default: as many as are seen).")
    @Nullable
    Integer replicas;

    @Option(
            names = "--overlap",
            paramLabel = "N",
            description = "Further instances that run beside them during a deploy.")
    int overlap;

    @Option(names = "--limit", paramLabel = "N", description = "What if the server admitted this many sessions.")
    @Nullable
    Integer limit;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description =
                    "Watch attached pools this long first, for their peak and demand (default: 30s for a fit, else none).")
    @Nullable
    Duration duration;

    @Option(names = "--demand", paramLabel = "RECORDING", description = "Take the peak and demand from a recording.")
    @Nullable
    Path recording;

    @Option(names = "--fit", description = "Propose a size for each pool.")
    boolean fit;

    @Option(names = "--apply", description = "Propose sizes and apply them; a workspace file is saved.")
    boolean apply;

    @Option(names = "--pin", paramLabel = "NAME", description = "A pool that keeps its size; may be repeated.")
    List<String> pins = new ArrayList<>();

    @Option(
            names = "--smallest",
            paramLabel = "N",
            description = "Shrink no pool below this (default: ${DEFAULT-VALUE}).")
    int smallest = Fit.Rules.DEFAULT.smallest();

    @Option(
            names = "--spare",
            paramLabel = "PERCENT",
            description = "Share of the limit that a fit leaves free (default: ${DEFAULT-VALUE}).")
    int spare = Fit.Rules.DEFAULT.sparePercent();

    @Mixin
    Consent consent;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() throws InterruptedException {
        var whatIf = new WhatIf(positive("--replicas", replicas), overlap, positive("--limit", limit));
        var unpinned = new Fit.Rules(Set.of(), smallest, spare);
        target.refuseInstance("A budget counts every replica");
        if (target.pool != null) {
            throw new BadInputException("A budget counts every pool of a server, so it takes no --pool.");
        }
        try (Workbench workbench = target.open(terminal().options())) {
            FleetSnapshot snapshot = observe(workbench);
            List<ServerBudget> servers = Budget.of(snapshot, whatIf);
            if (servers.isEmpty()) {
                throw new BadInputException("This target has no pool and no server to add up.");
            }
            var rules = new Fit.Rules(pinnedIn(servers), unpinned.smallest(), unpinned.sparePercent());
            BudgetService budgets = workbench.budgets();
            List<BudgetReport> reports = servers.stream()
                    .map(server -> {
                        Usage usage = recording == null ? budgets.usage(server) : recordedUsage(server, recording);
                        return new BudgetReport(
                                snapshot, server, usage, fit || apply ? budgets.fit(server, usage, rules) : null);
                    })
                    .toList();
            if (json.enabled) {
                json.print(Map.of(
                        "servers", reports.stream().map(BudgetReport::json).toList()));
            } else {
                reports.forEach(report -> report.print(terminal()));
            }
            faultsOf(snapshot).forEach(fault -> terminal().warn(fault.message()));
            Verdict verdict = verdictOf(servers);
            if (apply) {
                int applied = apply(workbench, reports);
                if (applied != Exit.FINE) {
                    return applied;
                }
                verdict = new Verdict(List.of("the fit"), List.of(), verdict.gaps());
            }
            return statusOf(verdict, snapshot, servers);
        }
    }

    private static Usage recordedUsage(ServerBudget server, Path file) {
        try (Recording recorded = Recording.open(file)) {
            return Usage.of(server, recorded, recorded.start(), recorded.end());
        }
    }

    private static int positive(String option, @Nullable Integer value) {
        if (value != null && value < 1) {
            throw new BadInputException(option + " must be at least 1, not " + value + ".");
        }
        return value == null ? 0 : value;
    }

    private FleetSnapshot observe(Workbench workbench) throws InterruptedException {
        FleetSnapshot first = workbench.connect();
        if (first.pools().isEmpty() && first.sources().stream().allMatch(source -> source.pooler() == null)) {
            faultsOf(first).stream().findFirst().ifPresent(fault -> {
                throw new TargetException(fault);
            });
        }
        boolean needsDemand = (fit || apply)
                && recording == null
                && first.pools().stream()
                        .anyMatch(pool -> !pool.id().isHosted() && !pool.info().isPooler());
        Duration watch = Objects.requireNonNullElse(duration, needsDemand ? FIT_WATCH : Duration.ZERO);
        if (watch.isZero()) {
            return first;
        }
        terminal().err().println("Watching for " + Durations.format(watch) + "…");
        Thread.sleep(watch);
        return workbench.monitor().latest();
    }

    private static List<Fault> faultsOf(FleetSnapshot snapshot) {
        return Stream.concat(
                        snapshot.sources().stream().map(SourceStatus::fault),
                        snapshot.servers().stream().map(ServerState::fault))
                .filter(Objects::nonNull)
                .toList();
    }

    private Set<PoolId> pinnedIn(List<ServerBudget> servers) {
        var pinned = new HashSet<PoolId>();
        for (String name : pins) {
            List<PoolId> pools = servers.stream()
                    .flatMap(server -> server.lines().stream())
                    .filter(line -> line.name().equals(name)
                            || line.pools().stream()
                                    .anyMatch(pool -> pool.name().equals(name)))
                    .flatMap(line -> line.pools().stream())
                    .toList();
            if (pools.isEmpty()) {
                throw new BadInputException("There is no pool named '" + name + "' to pin.");
            }
            pinned.addAll(pools);
        }
        return pinned;
    }

    /** Unused servers are left out of the verdict, unless no server is used. */
    private static Verdict verdictOf(List<ServerBudget> servers) {
        boolean anyUsed = servers.stream().anyMatch(ServerBudget::isUsed);
        return Verdict.all(servers.stream()
                .filter(server -> server.isUsed() || !anyUsed)
                .map(ServerBudget::verdict)
                .toList());
    }

    private int statusOf(Verdict verdict, FleetSnapshot snapshot, List<ServerBudget> servers) {
        if (verdict.answer() != Verdict.Answer.COULD_NOT_TELL) {
            return Exit.of(verdict);
        }
        servers.stream()
                .filter(server -> server.caps().isEmpty() && !server.lines().isEmpty())
                .forEach(server -> terminal()
                        .tell("The limit of " + server.name() + " is not known; give --limit N"
                                + (server.state() == null ? " or its URL as --server." : ".")));
        return faultsOf(snapshot).isEmpty() ? Exit.of(verdict) : Exit.TARGET_FAILED;
    }

    private int apply(Workbench workbench, List<BudgetReport> reports) {
        int status = Exit.FINE;
        for (BudgetReport report : reports) {
            Fit proposal = Objects.requireNonNull(report.fit());
            if (proposal.problem() != null && report.server().isOver()) {
                status = Math.max(status, Exit.UNMET);
            } else if (!proposal.changes().isEmpty()) {
                workbench.budgets().whyNotApplicable(proposal).ifPresent(reason -> {
                    throw new BadInputException(reason);
                });
                Outcome outcome = consent.change(workbench, terminal(), BudgetService.changeFor(proposal));
                (json.enabled ? terminal().err() : terminal().out())
                        .println(outcome.action() + ": " + outcome.result());
                status = Math.max(status, Exit.of(outcome));
                if (workbench.workspace().file().isPresent()
                        && workbench.workspace().hasUnsavedChanges()) {
                    workbench.workspace().save();
                }
            }
        }
        return status;
    }
}
