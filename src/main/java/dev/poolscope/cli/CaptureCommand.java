package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.capture.CaptureReport;
import dev.poolscope.capture.CaptureService;
import dev.poolscope.capture.Draft;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.io.Console;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capture",
        description = "Record an application's statements as load scripts, or draft them from a database's statistics.")
final class CaptureCommand extends Subcommand {
    @Mixin
    TargetOptions target;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long to record (default: 30s).")
    Duration duration = CaptureService.DEFAULT_DURATION;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            required = true,
            description = "A new or empty folder for the scripts.")
    Path folder = Path.of("");

    @Option(
            names = {"-D", "--define"},
            paramLabel = "NAME=VALUE",
            description = "For a draft: a parameter's value, or a range such as 1..1000; may be repeated.")
    Map<String, String> values = new LinkedHashMap<>();

    @Mixin
    Consent consent;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() throws InterruptedException {
        CaptureService.checkFolder(folder);
        try (Workbench workbench = target.openWithoutPool(terminal().options())) {
            FleetSnapshot snapshot = TargetOptions.connect(workbench, terminal());
            List<PoolId> pools = target.selected(snapshot);
            List<PoolId> attached =
                    pools.stream().filter(pool -> !pool.isHosted()).toList();
            boolean onlyDatabase = attached.isEmpty()
                    && (target.pool != null || snapshot.sources().stream().noneMatch(SourceStatus::isAttached));
            if (onlyDatabase) {
                print(JsonOutput.object(), draft(workbench, snapshot, pools));
                return Exit.FINE;
            }
            // Pools of one name share their work; others would mix that of different databases.
            List<PoolId> merged = target.merged(snapshot, attached);
            List<PoolId> captured =
                    merged.stream().map(PoolId::name).distinct().count() == 1 ? merged : List.of(target.one(snapshot));
            CaptureReport report = capture(workbench, captured);
            print(
                    JsonOutput.about(
                            snapshot.pool(captured.getFirst()).orElseThrow().info()),
                    report);
            return report.cutShort() || captured.stream().anyMatch(pool -> TargetOptions.missesReplicas(snapshot, pool))
                    ? Exit.COULD_NOT_TELL
                    : Exit.FINE;
        }
    }

    private CaptureReport capture(Workbench workbench, List<PoolId> pools) throws InterruptedException {
        if (!values.isEmpty()) {
            throw new BadInputException("-D is for a draft; a capture takes the application's own values.");
        }
        workbench.captures().check(pools, duration, folder);
        terminal().confirm("Capture " + pools.getFirst().name(), CaptureService.CONSEQUENCES, consent.yes);
        terminal().tell("Capturing for " + Durations.format(duration) + "…");
        return workbench.captures().capture(pools, duration, folder, _ -> {});
    }

    private CaptureReport draft(Workbench workbench, FleetSnapshot snapshot, List<PoolId> pools) {
        List<String> servers = (pools.isEmpty()
                        ? snapshot.servers().stream().map(ServerState::name)
                        : pools.stream()
                                .map(pool -> workbench
                                        .workspace()
                                        .current()
                                        .requirePool(pool.name())
                                        .server()))
                .distinct()
                .toList();
        if (servers.size() != 1) {
            throw new BadInputException(
                    "A draft is made from one database; give its jdbc: URL, or choose a pool with --pool.");
        }
        Draft draft = workbench.captures().draft(servers.getFirst());
        Console console = terminal().console();
        if (console != null && !consent.yes) {
            terminal().tell("Give each parameter a value, or a range such as 1..1000. Enter leaves it for later.");
            draft.questions().forEach(question -> ask(question, console));
        }
        return draft.write(folder, values);
    }

    private void ask(Draft.Question question, Console console) {
        List<String> open = question.parameters().stream()
                .filter(name -> !values.containsKey(name))
                .toList();
        if (!open.isEmpty()) {
            terminal().tell(question.sql());
        }
        for (String name : open) {
            String answer = console.readLine("  %s: ", name);
            if (answer != null && !answer.isBlank()) {
                values.put(name, answer.strip());
            }
        }
    }

    private void print(JsonOutput.Fields about, CaptureReport report) {
        if (json.enabled) {
            json.print(about.put("folder", report.folder().toString())
                    .put("transactions", report.transactions())
                    .put(
                            "scripts",
                            report.scripts().stream()
                                    .map(script -> JsonOutput.object()
                                            .put("file", script.file())
                                            .put("weight", script.weight())
                                            .put("share", script.share())
                                            .put("heldMs", script.heldMs())
                                            .put("writes", script.writes()))
                                    .toList())
                    .put("leftOut", report.leftOut())
                    .put("notes", report.notes()));
            return;
        }
        terminal()
                .table(
                        List.of("script", "share", "held", "writes"),
                        report.scripts().stream()
                                .map(script -> List.of(
                                        script.file(),
                                        Words.percent(script.share()),
                                        Double.isNaN(script.heldMs()) ? "–" : Durations.describe(script.heldMs()),
                                        script.writes() ? "yes" : "no"))
                                .toList());
        report.caveats().forEach(terminal()::print);
        terminal()
                .print("Wrote " + Words.count(report.scripts().size(), "script") + " from "
                        + Words.count(report.transactions(), "transaction")
                        + ". Next: poolscope tune TEST_DATABASE_URL -f "
                        + folder + (report.writes() ? " --allow-writes" : ""));
    }
}
