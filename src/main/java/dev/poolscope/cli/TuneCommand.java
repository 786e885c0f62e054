package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.load.Proposal;
import dev.poolscope.load.Work;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.server.Vendor;
import dev.poolscope.sizing.Conclusion;
import dev.poolscope.sizing.SizeGoal;
import dev.poolscope.sizing.SizePoint;
import dev.poolscope.sizing.SizeReport;
import dev.poolscope.sizing.SizeSearch;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.workspace.ConfigFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tune",
        description =
                "Find the smallest pool size that gives 95%% of the best throughput, or that holds a p99 at a rate.")
final class TuneCommand extends Subcommand {
    @Mixin
    TargetOptions target;

    @Mixin
    WorkOptions work;

    @Option(
            names = "--max-size",
            paramLabel = "N",
            description =
                    "The largest size to try (default: 64). The search stays within half of the server's free slots"
                            + " unless this is given with --yes.")
    @Nullable
    Integer largest;

    @Option(
            names = {"-R", "--rate"},
            paramLabel = "R",
            description = "With --p99: the passes a second at which it must hold.")
    @Nullable
    Double rate;

    @Option(
            names = "--p99",
            paramLabel = "TIME",
            description = "With --rate: the latency that 99%% of the passes must stay within.")
    @Nullable
    Duration p99;

    @Option(
            names = {"-c", "--clients"},
            paramLabel = "N",
            description = "Use this many callers at every size (default: as many as keep it busy).")
    int clients;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "The most time to take (default: 20s, and more for slow transactions or a low rate).")
    @Nullable
    Duration time;

    @Mixin
    CsvOptions csv;

    @Mixin
    Consent consent;

    @Mixin
    JsonOutput json;

    /** That of the application which the pool stands for. */
    private PoolLibrary library = PoolLibrary.HIKARI;

    @Override
    public Integer call() {
        Function<Vendor, Work> scripts = work.read();
        var search = new SizeSearch(goal(), Objects.requireNonNullElse(largest, SizeSearch.DEFAULT_LARGEST), time);
        csv.check();
        try (Workbench workbench = target.open(terminal().options())) {
            String pool = WorkOptions.hosted(target.one(WorkOptions.connect(workbench, terminal())));
            workbench
                    .registry()
                    .info(PoolId.hosted(pool))
                    .ifPresent(info -> library = info.deployment().library());
            Proposal<SizeReport> proposal = workbench
                    .sizing()
                    .propose(
                            pool,
                            scripts.apply(workbench.load().serverKind(pool)),
                            search,
                            largest != null && consent.yes,
                            report -> terminal()
                                    .err()
                                    .printf(Locale.ROOT, "%5.1f s  %s%n", report.seconds(), report.doing()));
            return WorkOptions.run(workbench, terminal(), consent, proposal, this::print);
        }
    }

    private SizeGoal goal() {
        if (rate == null && p99 == null) {
            return new SizeGoal.Throughput(clients);
        } else if (rate == null || p99 == null) {
            throw new BadInputException("--rate and --p99 go together, as in --rate 500 --p99 50ms.");
        } else if (clients != 0) {
            throw new BadInputException("--clients cannot go with --rate, since the rate sets the pace.");
        }
        return new SizeGoal.Latency(rate, p99);
    }

    private int print(SizeReport report) {
        Conclusion verdict = Objects.requireNonNull(report.verdict());
        if (json.enabled) {
            json.print(fields(report, verdict));
        } else {
            printText(report, verdict);
        }
        report.notes().forEach(note -> terminal().tell("Note: " + note));
        if (csv.file != null) {
            report.writeCsv(csv.file, csv.style(), csv.force);
        }
        return verdict.size() == null ? Exit.UNMET : Exit.FINE;
    }

    private void printText(SizeReport report, Conclusion verdict) {
        terminal()
                .table(
                        List.of(
                                "size",
                                "trials",
                                "per second",
                                report.goal() instanceof SizeGoal.Latency ? "spread" : "90% interval",
                                "p50",
                                "p99",
                                ""),
                        report.points().stream()
                                .map(point -> List.of(
                                        String.valueOf(point.size()),
                                        String.valueOf(point.trials()),
                                        Metric.TOTAL.format(point.perSecond()),
                                        point.trials() == 1
                                                ? ""
                                                : Metric.TOTAL.format(point.perSecondLow()) + " to "
                                                        + Metric.TOTAL.format(point.perSecondHigh()),
                                        Durations.describe(point.p50Millis()),
                                        Durations.describe(point.p99Millis()),
                                        Objects.equals(verdict.size(), point.size()) ? "<- recommended" : ""))
                                .toList());
        terminal().out().println();
        terminal().print((verdict.reason() + " " + verdict.certainty()).strip());
        if (verdict.size() != null) {
            terminal().out().println();
            terminal().out().print(lines(verdict.size()));
            terminal().out().flush();
        }
    }

    private String lines(int size) {
        Map<ConfigFormat, String> lines = ConfigFormat.linesFor(
                Map.of("", PoolConfig.sized(library, PoolSettings.DEFAULTS, new PoolSize(size, size))));
        return lines.getOrDefault(
                ConfigFormat.SPRING_PROPERTIES, lines.values().iterator().next());
    }

    private static JsonOutput.Fields fields(SizeReport report, Conclusion verdict) {
        SizeReport.StandIn standIn = report.standIn();
        return JsonOutput.object()
                .put("recommendedSize", verdict.size())
                .put("goodUpTo", verdict.size() == null ? null : verdict.goodUpTo())
                .put("verdict", verdict.kind())
                .put(
                        "standIn",
                        standIn == null
                                ? null
                                : JsonOutput.object()
                                        .put("workload", standIn.workload())
                                        .put("size", standIn.size()))
                .put("reason", verdict.reason())
                .put("certainty", verdict.certainty())
                .put("seconds", report.seconds())
                .put("points", report.points().stream().map(TuneCommand::fields).toList())
                .put("notes", report.notes());
    }

    private static JsonOutput.Fields fields(SizePoint point) {
        return JsonOutput.object()
                .put("size", point.size())
                .put("trials", point.trials())
                .put("tps", point.perSecond())
                .put("tpsLow", point.perSecondLow())
                .put("tpsHigh", point.perSecondHigh())
                .put("p50Ms", point.p50Millis())
                .put("p99Ms", point.p99Millis())
                .put("p99LowMs", point.p99Low())
                .put("p99HighMs", point.p99High())
                .put("transactions", point.transactions())
                .put("failures", point.failures());
    }
}
