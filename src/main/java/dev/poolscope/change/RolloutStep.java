package dev.poolscope.change;

import dev.poolscope.change.JournalEntry.Status;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resizes one replica, watches it, and then either puts it back or resizes the rest. */
final class RolloutStep implements ServiceResize {
    private final Resizes resizes;
    private final PoolRegistry registry;
    private final Change.Rollout change;
    private final PoolId service;
    private final ReplicaSteps<ResizeStep> planned;
    /** The replicas whose size it changes. */
    private final List<PoolId> due;
    /** What a Revert undoes: all that is planned, until it is known what was done. */
    private final Map<PoolId, ResizeStep> toRevert;

    private final Map<PoolId, Outcome> parts;
    private final Canary canary;
    private BooleanSupplier isOvertaken = () -> false;
    /** Whether the user agreed to such consequences as a new replica may have too. */
    private boolean wasConfirmed;

    RolloutStep(Resizes resizes, Change.Rollout change) {
        this.resizes = resizes;
        this.change = change;
        registry = resizes.registry();
        service = change.size().pool();
        planned = ReplicaSteps.of(registry, change.replicas(), this::resize);
        if (planned.steps().isEmpty()) {
            throw new BadInputException(
                    change.replicas().isEmpty()
                            ? "No replica of " + service + " is running."
                            : "Those replicas of " + service + " have left.");
        }
        due = planned.steps().entrySet().stream()
                .filter(replica -> replica.getValue().changesSize())
                .map(Map.Entry::getKey)
                .toList();
        toRevert = new TreeMap<>(planned.steps());
        parts = new TreeMap<>(planned.absent());
        canary = new Canary(registry, service, () -> isOvertaken.getAsBoolean());
    }

    private ResizeStep resize(PoolId replica) {
        return resizes.single(change.size().of(replica));
    }

    @Override
    public PoolId service() {
        return service;
    }

    @Override
    public ReplicaSteps<ResizeStep> planned() {
        return planned;
    }

    @Override
    public String action() {
        String old = planned.steps().values().stream()
                .mapToInt(ResizeStep::oldMaximum)
                .distinct()
                .sorted()
                .mapToObj(size -> size == Integer.MAX_VALUE ? "no limit" : String.valueOf(size))
                .collect(Collectors.joining(" or "));
        int count = planned.steps().size();
        Integer minimumIdle = change.size().minimumIdle();
        return "Resize " + service + " from " + old
                + " to " + change.size().maximum() + (minimumIdle == null ? "" : ", minimum idle " + minimumIdle + ",")
                + " in " + Words.count(count, "replica");
    }

    @Override
    public String verb() {
        return "Resize";
    }

    @Override
    public String progress() {
        return due.size() < 2
                ? ""
                : "One replica goes first, and is watched for " + Durations.format(canary.duration())
                        + " before the rest follow.";
    }

    @Override
    public List<String> consequences() {
        return Resizes.consequences(service, change.orLater() ? planned.withUnattached(registry, service) : planned);
    }

    @Override
    public Change pinned(Change asked) {
        return change;
    }

    @Override
    public @Nullable Change revert() {
        return Resizes.restoring(service, toRevert.values());
    }

    @Override
    public Pending begin() {
        wasConfirmed = planned.steps().values().stream()
                .anyMatch(step -> !step.consequences().isEmpty());
        isOvertaken = resizes.takeOver(service);
        return () -> {
            toRevert.clear();
            if (due.size() > 1) {
                return withCanary();
            }
            resizeTheRest();
            return conclude(null);
        };
    }

    private Outcome withCanary() {
        PoolId first = canary.choose(due);
        CanaryTrial.End trial = new CanaryTrial(resizes, canary, change.size(), first, toRevert)
                .run(Objects.requireNonNull(planned.steps().get(first)));
        boolean stops = trial.result().stopsTheRollout();
        if (!stops) {
            resizeTheRest();
        }
        if (trial.outcome() != null) {
            parts.put(first, trial.outcome().join());
        }
        return stops ? stop(trial.result(), trial.aftermath()) : conclude(trial.result());
    }

    private Outcome stop(CanaryResult result, String aftermath) {
        planned.steps()
                .forEach((replica, step) ->
                        parts.putIfAbsent(replica, new Outcome(step.action(), Status.SKIPPED, "Left as it is.")));
        return new Outcome(
                action(),
                Status.FAILED,
                result.sentence() + aftermath + " No other replica was resized.",
                List.copyOf(parts.values()),
                result);
    }

    /** Each is read afresh, as it may have left or changed during the watch. */
    private void resizeTheRest() {
        List<PoolId> rest = planned.steps().keySet().stream()
                .filter(replica -> !toRevert.containsKey(replica))
                .toList();
        carryOut(ReplicaSteps.attempt(registry, rest, this::resize));
    }

    private void carryOut(ReplicaSteps<ResizeStep> replicas) {
        parts.putAll(replicas.run(resizes.runner()));
        toRevert.putAll(replicas.steps());
    }

    /** A replica that was not in the plan is resized only if that needs no yes which the plan did not need. */
    private void resizeArrivals() {
        List<PoolId> arrived = registry.members(service).stream()
                .filter(replica -> !change.replicas().contains(replica))
                .toList();
        ReplicaSteps<ResizeStep> arrivals =
                ReplicaSteps.attempt(registry, arrived, this::resize).withUnattached(registry, service);
        if (arrivals.steps().isEmpty() || needsNoNewYes(arrivals)) {
            carryOut(arrivals);
            return;
        }
        parts.putAll(arrivals.absent());
        arrivals.steps()
                .forEach((replica, step) -> parts.put(
                        replica,
                        new Outcome(
                                step.action(),
                                Status.UNVERIFIED,
                                "It started meanwhile, and stays at " + step.oldMaximum()
                                        + " since its resize needs a yes of its own; resize again to include it.")));
    }

    private boolean needsNoNewYes(ReplicaSteps<ResizeStep> arrivals) {
        try {
            // The others may not have opened their new sessions yet, and those that have left never will.
            List<Demand> demands = Stream.concat(
                            toRevert.entrySet().stream()
                                    .filter(done -> registry.info(done.getKey()).isPresent())
                                    .flatMap(done -> done.getValue().unopened().stream()),
                            arrivals.demands().stream())
                    .toList();
            return resizes.slots().objections(demands).isEmpty()
                    && (wasConfirmed || Resizes.consequences(service, arrivals).isEmpty());
        } catch (TargetException | BadInputException lostAgain) {
            return false;
        }
    }

    private Outcome conclude(@Nullable CanaryResult result) {
        // The others may have taken long to settle, and a later change has the last word.
        if (change.orLater() && !isOvertaken.getAsBoolean()) {
            resizeArrivals();
        }
        List<Outcome> all = List.copyOf(parts.values());
        long arrived = parts.entrySet().stream()
                .filter(part -> part.getValue().isDone() && !change.replicas().contains(part.getKey()))
                .count();
        Outcome joined = Outcome.of(
                action(),
                all,
                "Resized " + Words.count(Outcome.count(all, Status.DONE), "replica")
                        + (arrived == 0 ? "" : ", of which " + arrived + " started meanwhile"));
        return new Outcome(
                action(),
                joined.status(),
                joined.result() + (result == null ? "" : " " + result.sentence()),
                all,
                result);
    }
}
