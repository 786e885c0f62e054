package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.budget.NoAdviceException;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.sizing.SizeAdvice;
import dev.poolscope.sizing.SizePreview;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "advise", description = "Watch an application's pool and work out a size for it, without any load.")
final class AdviseCommand extends Subcommand {
    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long to watch; choose a busy time (default: 30s).")
    Duration duration = Duration.ofSeconds(30);

    @Option(names = "--callers", paramLabel = "N", description = "With --per-caller: how many threads use the pool.")
    @Nullable
    Integer callers;

    @Option(
            names = "--per-caller",
            paramLabel = "N",
            description = "With --callers: how many connections one of them holds at once.")
    @Nullable
    Integer perCaller;

    @Option(
            names = "--knee",
            paramLabel = "N",
            description = "The size that tune found for this application's work; all replicas together stay within it.")
    @Nullable
    Integer knee;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() throws InterruptedException {
        if ((callers == null) != (perCaller == null)) {
            throw new BadInputException("--callers and --per-caller go together, as in --callers 50 --per-caller 2.");
        } else if (knee != null && knee < 1) {
            throw new BadInputException("--knee must be at least 1, not " + knee + ".");
        }
        target.refuseInstance("The advice is one size for every replica");
        var nesting = callers == null || perCaller == null
                ? SizeAdvice.Nesting.NONE
                : new SizeAdvice.Nesting(callers, perCaller);
        try (Workbench workbench = target.open(terminal().options())) {
            PoolId pool = target.attachedPool(workbench);
            PoolInfo info = workbench.registry().info(pool).orElseThrow();
            if (knee != null) {
                workbench.advice().setKnee(pool, knee);
            }
            workbench.advice().start();
            terminal().tell("Watching " + pool.toString() + " for " + Durations.format(duration) + ".");
            Thread.sleep(duration);
            FleetSnapshot last =
                    workbench.monitor().sampleNow(Duration.ofSeconds(2)).join();
            try {
                print(info, workbench.advice().advise(pool, duration.plusSeconds(2), nesting));
            } catch (NoAdviceException none) {
                String reason = Fault.of(none).message();
                if (json.enabled) {
                    json.print(
                            JsonOutput.about(info).put("recommendedSize", null).put("reason", reason));
                } else {
                    terminal().print(reason);
                }
                return Exit.COULD_NOT_TELL;
            }
            if (TargetOptions.missesReplicas(last, info.serviceId())) {
                terminal().warn("not every replica could be read, and those may need more or take the room for it.");
                return Exit.COULD_NOT_TELL;
            }
            return Exit.FINE;
        }
    }

    private void print(PoolInfo pool, SizeAdvice advice) {
        if (!json.enabled) {
            terminal().out().println(advice.reason());
            advice.assumptions().forEach(sentence -> terminal().out().println("- " + sentence));
            return;
        }
        SizePreview preview = advice.preview();
        json.print(JsonOutput.about(pool)
                .put("recommendedSize", advice.size())
                .put("reason", advice.reason())
                .put("replicas", advice.replicas())
                .put("method", preview == null ? "formula" : "replay")
                .put("whatIf", preview == null ? List.of() : preview.curve(advice.largestOfInterest()))
                .put("borrowsPerSecond", advice.demand().perSecond())
                .put("usageMs", advice.demand().usageMillis())
                .put("busyConnections", advice.demand().busy())
                .put("peakActive", advice.demand().peak())
                .put("erlangSize", advice.erlangSize())
                .put("deadlockFloor", advice.deadlockFloor())
                .put("assumptions", advice.assumptions()));
    }
}
