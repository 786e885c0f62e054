package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.findings.Incidents;
import dev.poolscope.findings.Threshold;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diagnose",
        description = "Watch for a while, then say what is wrong and what could not be checked. Changes nothing.")
final class DiagnoseCommand extends Subcommand {
    /** Twice a second, so that a short run has enough samples to confirm a finding. */
    private static final Duration INTERVAL = Duration.ofMillis(500);

    /** Of the versions of one finding: the most severe, and then the one in the most replicas. */
    private static final Comparator<Finding> FULLEST = Comparator.comparing(Finding::severity)
            .thenComparingInt(finding -> -finding.replicas().size());

    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long to watch (default: 10s).")
    Duration duration = Duration.ofSeconds(10);

    @Mixin
    PolicyOptions policy;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The application's configuration file, to hold against the running pools.")
    @Nullable
    Path config;

    @Option(names = "--profile", paramLabel = "NAME", description = "The Spring profiles with which --config is read.")
    String profile = "";

    @Option(
            names = "--start",
            description = "Start the hosted pools; otherwise only their settings and budget are checked.")
    boolean start;

    @Option(names = "--sql", description = "Show statements whole, with their literals and comments.")
    boolean sql;

    @Mixin
    PackageOptions packages;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        if (config != null && !Files.isRegularFile(config)) {
            throw new BadInputException("The configuration file " + config + " does not exist.");
        }
        WorkbenchOptions options =
                policy.addTo(packages.addTo(terminal().options())).every(INTERVAL);
        try (Workbench workbench = start ? target.open(options) : target.openWithoutPool(options)) {
            long confirm = FindingsService.policyOf(
                            workbench.workspace().current().findings())
                    .millis(Threshold.CONFIRM_AFTER);
            FleetSnapshot first = TargetOptions.connect(workbench, terminal());
            List<PoolId> pools = target.selected(first);
            if (start) {
                consent.start(workbench, terminal(), pools);
            }
            // A shorter watch could confirm no finding, and would always report that all is well.
            Duration watched = Duration.ofMillis(Math.max(duration.toMillis(), confirm + 3 * INTERVAL.toMillis()));
            String subject = pools.isEmpty()
                            && workbench.workspace().current().sources().isEmpty()
                    ? Words.count(workbench.workspace().current().servers().size(), "server")
                    : TargetOptions.describe(first, target.merged(first, pools));
            terminal().tell("Watching " + subject + " for " + Durations.format(watched) + ".");
            if (!start && pools.stream().anyMatch(PoolId::isHosted)) {
                terminal()
                        .tell(
                                "Hosted pools stay stopped without --start, so only their settings and budget are checked.");
            }
            workbench.findings().start();
            Diagnosis diagnosis = watch(workbench.findings(), watched, pools);
            FleetSnapshot last = workbench.monitor().latest();
            var report =
                    new DiagnoseReport(terminal(), diagnosis, target::concerns, sql, new RemedyCommand(target, last));
            if (json.enabled) {
                report.printJson(json);
            } else {
                report.printText();
            }
            boolean lost = last.sources().stream()
                    .anyMatch(source -> source.fault() != null
                            && (source.fault().kind() != Fault.Kind.NOT_ANSWERING
                                    || last.time() - source.lastAnswer() > confirm));
            return lost && report.verdict().problems().isEmpty() ? Exit.TARGET_FAILED : Exit.of(report.verdict());
        }
    }

    /** Whatever was raised at any time counts, since an incident may be over before the end. */
    private Diagnosis watch(FindingsService service, Duration watched, List<PoolId> pools) {
        var seen = new ConcurrentHashMap<String, Finding>();
        var suspicions = new ConcurrentSkipListMap<String, Verdict.Gap>();
        var done = new CompletableFuture<Boolean>();
        long end = System.nanoTime() + watched.toNanos();
        if (config != null) {
            service.compareWith(config, profile);
        }
        service.addListener(new FindingsService.Listener() {
            @Override
            public void diagnosed(Diagnosis diagnosis) {
                diagnosis.findings().stream()
                        .flatMap(finding -> finding.parts().stream())
                        .forEach(finding -> seen.merge(
                                finding.id(), finding, (old, next) -> FULLEST.compare(next, old) <= 0 ? next : old));
                diagnosis.basis().suspicions().forEach(gap -> suspicions.put(gap.subject(), gap));
                if (System.nanoTime() - end >= 0 && diagnosis.poolsPending() == 0) {
                    done.complete(true);
                }
            }
        });
        // A large fleet is checked in batches, which may take longer than was asked.
        long grace = 5_000 + 40L * pools.size();
        boolean finished = done.completeOnTimeout(false, watched.toMillis() + grace, TimeUnit.MILLISECONDS)
                .join();
        Diagnosis all =
                service.latest().with(Incidents.group(seen.values(), _ -> false), List.copyOf(suspicions.values()));
        return finished || !all.verdict(target::concerns).isFine()
                ? all
                : all.and(Verdict.all(pools.stream()
                        .map(pool -> Verdict.missing(pool.toString(), "Its checks did not finish in time."))
                        .toList()));
    }
}
