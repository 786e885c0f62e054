package dev.poolscope.cli;

import dev.poolscope.alerts.Notice;
import dev.poolscope.alerts.Receiver;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.LiveResizes;
import dev.poolscope.findings.Finding;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Moments;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        description =
                "Print each pool's metrics every interval, and findings as they come and go. Starts the hosted pools.")
final class WatchCommand extends Subcommand {
    private static final List<Metric> SHOWN = List.of(
            Metric.ACTIVE,
            Metric.IDLE,
            Metric.WAITING,
            Metric.TOTAL,
            Metric.MAX_SIZE,
            Metric.BORROWS,
            Metric.TIMEOUTS,
            Metric.ACQUIRE_P99,
            Metric.USAGE_P99);

    @Mixin
    TargetOptions target;

    @Mixin
    CsvOptions csv;

    @Mixin
    StepOption step;

    @Mixin
    RecordOptions record;

    @Mixin
    Consent consent;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long to watch; until Ctrl+C if left out.")
    @Nullable
    Duration duration;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "Time between samples, from 100ms to 1min (default: 1s).")
    Duration interval = WorkbenchOptions.DEFAULT_INTERVAL;

    private final CompletableFuture<@Nullable Void> end = new CompletableFuture<>();
    private Set<String> lastFaults = Set.of();
    private final PoolFaults poolFaults = new PoolFaults();
    private int nameWidth;

    @Mixin
    PackageOptions packages;

    @Mixin
    PolicyOptions policy;

    @Mixin
    AlertOptions alerts;

    @Option(names = "--quiet", description = "Print only findings and warnings, and no metrics.")
    boolean quiet;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        csv.check();
        Duration every = step.of(csv);
        record.check(csv);
        CompletableFuture<Void> failure;
        int exit;
        WorkbenchOptions options =
                policy.addTo(packages.addTo(terminal().options())).every(interval);
        List<Receiver> receivers = alerts.receivers(options.secrets());
        try (Workbench workbench = target.open(options)) {
            FleetSnapshot first = connect(workbench);
            lastFaults = TargetOptions.faultsIn(first).keySet();
            List<PoolId> pools = standsGuard() && first.pools().isEmpty() ? List.of() : target.selected(first);
            startHosted(workbench, pools);
            record.follow(workbench, terminal(), csv, target::selects);
            failure = csv.follow(workbench, target::selects, every);
            report(workbench);
            workbench.alerts().follow(Finding.Severity.NOTE, target::selects, notices -> notices.forEach(this::print));
            workbench.alerts().onFailure(terminal()::warn);
            workbench.alerts().sendTo(receivers, target::selects);
            if (duration != null) {
                end.completeOnTimeout(null, duration.toNanos(), TimeUnit.NANOSECONDS);
            }
            CompletableFuture.anyOf(failure, end).join();
            exit = target.exitAfterShowing(workbench.monitor().latest());
        }
        failure.getNow(null);
        return exit;
    }

    private boolean standsGuard() {
        return alerts.any() && duration == null;
    }

    /** A watch that stands guard must report a target that is down from the start, and not leave. */
    private FleetSnapshot connect(Workbench workbench) {
        try {
            return TargetOptions.connect(workbench, terminal());
        } catch (TargetException down) {
            if (!standsGuard()) {
                throw down;
            }
            terminal().warn(down.fault().message());
            return workbench.monitor().latest();
        }
    }

    private void print(Notice notice) {
        String line = Moments.clock(notice.time()) + "  " + notice.text();
        if (json.enabled || (csv.file != null && csv.file.startsWith("/dev"))) {
            terminal().tell(line);
        } else {
            terminal().print(line);
        }
    }

    private void startHosted(Workbench workbench, List<PoolId> pools) {
        if (workbench.workspace().mode() == Mode.READ_ONLY
                && !workbench.workspace().current().sources().isEmpty()) {
            if (pools.stream().anyMatch(PoolId::isHosted)) {
                terminal().warn("the workspace is read-only, so its hosted pools stay stopped.");
            }
        } else {
            consent.start(workbench, terminal(), pools);
        }
        if (pools.isEmpty()
                && TargetOptions.gapsIn(workbench.monitor().latest()).isEmpty()) {
            terminal().warn("this target has no pool yet; one that starts later will appear.");
        }
    }

    private void report(Workbench workbench) {
        nameWidth = lines(workbench.monitor().latest()).stream()
                .mapToInt(line -> line.name.length())
                .reduce(8, Math::max);
        if (json.enabled) {
            var summary = new WatchSummary(json);
            workbench.closeLast(summary);
            workbench.monitor().onSnapshot(snapshot -> summary.add(snapshot, target::selects));
        } else if (!quiet) {
            printLine(
                    "time",
                    "pool",
                    "state",
                    SHOWN.stream().map(metric -> metric.label().toLowerCase(Locale.ROOT)));
        }
        LiveResizes resizes = workbench.changes().resizes();
        Set<LiveResizes.Undone> told =
                new HashSet<>(resizes.undone(workbench.monitor().latest().pools()));
        workbench
                .monitor()
                .onSnapshot(snapshot -> resizes.undone(snapshot.pools()).stream()
                        .filter(told::add)
                        .forEach(undone -> terminal().warn(undone.sentence())));
        workbench.monitor().onSnapshot(this::show);
    }

    private record Line(String name, PoolReading pool) {}

    /** A service's pool comes first, with its replicas indented under it. */
    private List<Line> lines(FleetSnapshot snapshot) {
        Map<PoolId, List<PoolReading>> replicas =
                snapshot.services().stream().collect(Collectors.toMap(ServicePool::id, ServicePool::members));
        var lines = new ArrayList<Line>();
        for (PoolReading pool : snapshot.merged()) {
            boolean whole = target.selects(pool.id());
            if (whole) {
                lines.add(new Line(pool.id().toString(), pool));
            }
            replicas.getOrDefault(pool.id(), List.of()).stream()
                    .filter(replica -> target.selects(replica.id()))
                    .forEach(replica -> lines.add(new Line(
                            whole
                                    ? "  " + replica.info().origin().instance()
                                    : replica.id().toString(),
                            replica)));
        }
        return lines;
    }

    private void show(FleetSnapshot snapshot) {
        for (Line line : json.enabled || quiet ? List.<Line>of() : lines(snapshot)) {
            printLine(
                    Moments.clock(snapshot.time()),
                    Terminal.plain(line.name),
                    line.pool.stateLabel().toLowerCase(Locale.ROOT),
                    SHOWN.stream()
                            .map(metric -> metric.format(line.pool.sample().get(metric))));
        }
        warnOfNewFaults(snapshot);
        // Stop when the output is closed, as after "| head", unless files or notices still go out.
        if (terminal().out().checkError() && !keepsFiles() && !alerts.any()) {
            end.complete(null);
        }
    }

    private boolean keepsFiles() {
        return csv.file != null || record.file != null;
    }

    private void warnOfNewFaults(FleetSnapshot snapshot) {
        Map<String, Fault> known = TargetOptions.faultsIn(snapshot);
        var faults = new LinkedHashSet<>(known.keySet());
        poolFaults.toWarnOf(snapshot.time(), snapshot.pools()).stream()
                .filter(fault -> !known.containsValue(fault))
                .forEach(fault -> faults.add(fault.message()));
        faults.stream().filter(fault -> !lastFaults.contains(fault)).forEach(terminal()::warn);
        lastFaults = faults;
    }

    private void printLine(String time, String pool, String state, Stream<String> values) {
        var line =
                new StringBuilder(String.format(Locale.ROOT, "%-8s  %-" + nameWidth + "s  %-21s", time, pool, state));
        Iterator<Metric> metrics = SHOWN.iterator();
        values.forEachOrdered(value -> line.append(
                        " ".repeat(Math.max(1, metrics.next().label().length() + 2 - value.length())))
                .append(value));
        terminal().out().println(line);
    }
}
