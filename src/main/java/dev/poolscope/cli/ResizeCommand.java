package dev.poolscope.cli;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.CanaryResult;
import dev.poolscope.change.Change;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.change.Outcome;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.Answers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "resize",
        description =
                "Resize a running pool, and wait up to 30 s for it to settle. In a service, one replica goes first.")
final class ResizeCommand extends Subcommand {
    /** Twice a second, so that a short watch of the first replica has enough samples. */
    private static final Duration INTERVAL = Duration.ofMillis(500);

    private static final Duration SIZE_TIMEOUT = Duration.ofSeconds(5);

    @Mixin
    TargetOptions target;

    @Mixin
    Consent consent;

    @Option(names = "--max", required = true, paramLabel = "N", description = "The new maximum.")
    int maximum;

    @Option(
            names = "--min-idle",
            paramLabel = "N",
            description = "The new minimum idle. If left out, it is kept, and a fixed-size pool stays fixed.")
    @Nullable
    Integer minimumIdle;

    @Mixin
    JsonOutput json;

    @Override
    public Integer call() {
        try (Workbench workbench = target.open(terminal().options().every(INTERVAL))) {
            PoolId pool = target.attachedPool(workbench);
            PoolInfo info = workbench.registry().info(pool).orElseThrow();
            Outcome outcome = consent.change(workbench, terminal(), new Change.Resize(pool, maximum, minimumIdle));
            if (outcome.parts().isEmpty()) {
                outcome.orThrow();
            }
            if (json.enabled) {
                printJson(workbench.registry(), info, outcome);
            } else {
                terminal().print(outcome.action() + ": " + outcome.result());
                if (outcome.parts().size() > 1) {
                    outcome.parts().forEach(part -> terminal().print("  " + part.action() + ": " + part.result()));
                }
            }
            boolean incomplete =
                    TargetOptions.missesReplicas(workbench.monitor().latest(), pool);
            return incomplete && outcome.status() != JournalEntry.Status.FAILED
                    ? Exit.COULD_NOT_TELL
                    : Exit.of(outcome);
        }
    }

    private void printJson(PoolRegistry registry, PoolInfo pool, Outcome outcome) {
        Map<PoolId, Resizing.Size> sizes = Answers.of(
                        registry.members(pool.id()),
                        SIZE_TIMEOUT,
                        member -> registry.capability(member, Resizing.class)
                                .orThrow()
                                .size())
                .given();
        var replicas = new ArrayList<JsonOutput.Fields>();
        for (PoolId replica : pool.origin().isService() ? registry.members(pool.id()) : List.<PoolId>of()) {
            Optional<Resizing.Size> size = Optional.ofNullable(sizes.get(replica));
            replicas.add(JsonOutput.object()
                    .put(
                            "instance",
                            registry.info(replica)
                                    .map(info -> info.origin().instance())
                                    .orElse(null))
                    .put("maximum", size.map(Resizing.Size::maximum).orElse(null))
                    .put("minimumIdle", size.map(Resizing.Size::minimumIdle).orElse(null))
                    .put("total", size.map(Resizing.Size::total).orElse(null)));
        }
        CanaryResult canary = outcome.canary();
        json.print(JsonOutput.about(pool)
                .put("requested", maximum)
                .put(
                        "minimumIdle",
                        sizes.values().stream()
                                .mapToInt(Resizing.Size::minimumIdle)
                                .max())
                .put(
                        "total",
                        sizes.values().stream().mapToInt(Resizing.Size::total).reduce(Integer::sum))
                .put("settled", outcome.isDone())
                .put("result", outcome.result())
                .put(
                        "canary",
                        canary == null
                                ? null
                                : JsonOutput.object()
                                        .put("instance", canary.instance())
                                        .put("verdict", canary.kind()))
                .put("replicas", replicas));
    }
}
