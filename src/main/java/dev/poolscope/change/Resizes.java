package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the steps that resize pools and services, and holds what they share.
 *
 * @param starter begins a step in its turn
 * @param runner also waits for it
 */
record Resizes(
        OpenWorkspace workspace,
        PoolRegistry registry,
        SlotGuard slots,
        LoweredMinimums minimums,
        LiveResizes live,
        Function<Step, Step.Pending> starter,
        Function<Step, Outcome> runner,
        Map<PoolId, Object> latestByService) {
    Step stepFor(Change.Resize resize) {
        return registry.service(resize.pool()).isEmpty()
                ? single(resize)
                : new RolloutStep(this, new Change.Rollout(resize, registry.members(resize.pool()), true));
    }

    ResizeStep single(Change.Resize resize) {
        return new ResizeStep(workspace, registry, minimums, live, resize);
    }

    /** Makes this the service's latest resize. The result says whether another has begun since. */
    BooleanSupplier takeOver(PoolId service) {
        var turn = new Object();
        latestByService.put(service, turn);
        return () -> !turn.equals(latestByService.get(service));
    }

    /** Turns equal resizes of several replicas into a rollout, so that no route changes them all at once. */
    List<Change> withRollouts(List<Change> changes) {
        var groups = new LinkedHashMap<Change.Resize, List<PoolId>>();
        var result = new ArrayList<Change>();
        for (Change change : changes) {
            PoolInfo info = change instanceof Change.Resize resize
                    ? registry.info(resize.pool()).orElse(null)
                    : null;
            if (change instanceof Change.Resize resize
                    && info != null
                    && info.origin().isReplica()) {
                groups.computeIfAbsent(resize.of(info.serviceId()), _ -> new ArrayList<>())
                        .add(resize.pool());
            } else {
                result.add(change);
            }
        }
        groups.forEach((resize, replicas) -> {
            if (!changes.contains(resize)) {
                result.add(new Change.Rollout(resize, replicas, false));
            }
        });
        return result;
    }

    /** One sentence for all replicas where their growth cannot be checked, and each one's own objections. */
    static List<String> consequences(PoolId service, ReplicaSteps<ResizeStep> replicas) {
        var sentences = new ArrayList<String>();
        var unchecked = new LinkedHashMap<String, Integer>();
        for (ResizeStep step : replicas.steps().values()) {
            sentences.addAll(step.objections());
            step.whyUnchecked().ifPresent(reason -> unchecked.merge(reason, step.addedSessions(), Integer::sum));
        }
        unchecked.forEach((reason, sessions) -> sentences.add(ResizeStep.unchecked(service, sessions, reason)));
        replicas.unread().forEach(sentences::add);
        return sentences.stream().distinct().toList();
    }

    static @Nullable Change restoring(PoolId service, Collection<ResizeStep> steps) {
        List<Change.Resize> sizes =
                steps.stream().map(ResizeStep::revert).filter(Objects::nonNull).toList();
        return sizes.isEmpty() ? null : new Change.Restore(service, sizes);
    }
}
