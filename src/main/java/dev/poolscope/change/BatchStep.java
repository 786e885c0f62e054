package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Threads;
import dev.poolscope.util.Words;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs steps stage by stage, so that slots are given up before others are taken. */
record BatchStep(String action, String verb, List<Step> steps, Function<Step, Outcome> runner) implements Step {
    /** Bounds the logins and polls that a thousand pools cause at once. */
    private static final int MAX_PARALLEL = 32;

    private static final int MAX_NAMED_EDITS = 4;

    @Override
    public List<PoolId> pools() {
        return steps.stream().flatMap(step -> step.pools().stream()).distinct().toList();
    }

    @Override
    public List<String> consequences() {
        return steps.stream()
                .flatMap(step -> step.consequences().stream())
                .distinct()
                .toList();
    }

    @Override
    public String progress() {
        return steps.stream()
                .map(Step::progress)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }

    @Override
    public boolean isResize() {
        return steps.stream().allMatch(Step::isResize);
    }

    @Override
    public boolean isDestructive() {
        return steps.stream().anyMatch(Step::isDestructive);
    }

    @Override
    public List<Demand> demands() {
        return steps.stream().flatMap(step -> step.demands().stream()).toList();
    }

    @Override
    public @Nullable Change revert() {
        List<Change> reverts = steps.stream()
                .flatMap(step -> Stream.ofNullable(step.revert()))
                .flatMap(change -> change instanceof Change.Batch batch ? batch.changes().stream() : Stream.of(change))
                .toList();
        Set<Change> all = Set.copyOf(reverts);
        // Removing a pool stops it too.
        List<Change> needed = reverts.stream()
                .filter(change ->
                        !(change instanceof Change.Stop(String pool) && all.contains(new Change.Remove(pool))))
                .toList();
        return needed.isEmpty() ? null : new Change.Batch("Revert “" + action + "”", "Revert", needed);
    }

    @Override
    public Pending begin() {
        return () -> {
            var outcomes = new ConcurrentHashMap<Step, Outcome>();
            for (Stage stage : Stage.values()) {
                List<Step> due =
                        steps.stream().filter(step -> step.stage() == stage).toList();
                if (stage == Stage.TAKE && hasUnfinishedShrink(outcomes)) {
                    due.forEach(step -> outcomes.put(
                            step,
                            new Outcome(
                                    step.action(),
                                    JournalEntry.Status.SKIPPED,
                                    "Left as it is, since another pool has not given up its slots.")));
                } else {
                    runAll(due, stage, outcomes);
                }
            }
            List<Outcome> parts = steps.stream()
                    .map(step -> Objects.requireNonNull(outcomes.get(step)))
                    .toList();
            if (steps.size() == 1 && steps.getFirst() instanceof RolloutStep) {
                Outcome only = parts.getFirst();
                return new Outcome(action, only.status(), only.result(), only.parts(), only.canary());
            }
            Outcome joined = Outcome.of(action, parts, achieved(parts));
            String untested = parts.stream()
                    .flatMap(part -> Stream.ofNullable(part.canary()))
                    .filter(canary -> canary.kind() == CanaryResult.Kind.UNTESTED)
                    .map(canary -> " " + canary.sentence())
                    .collect(Collectors.joining());
            return new Outcome(action, joined.status(), joined.result() + untested, parts);
        };
    }

    /** As in "Created and started orders" or "Stopped billing, resized 3 pools". */
    private String achieved(List<Outcome> parts) {
        var poolsByVerb = new LinkedHashMap<String, Set<PoolId>>();
        for (int i = 0; i < steps.size(); i++) {
            if (parts.get(i).isDone() && !steps.get(i).pools().isEmpty()) {
                poolsByVerb
                        .computeIfAbsent(steps.get(i).pastTense(), _ -> new HashSet<>())
                        .addAll(
                                steps.get(i).isResize()
                                        ? steps.get(i).pools().subList(0, 1)
                                        : steps.get(i).pools());
            }
        }
        var verbsByPools = new LinkedHashMap<Set<PoolId>, String>();
        poolsByVerb.forEach((verb, pools) -> verbsByPools.merge(pools, verb, (one, other) -> one + " and " + other));
        var clauses = new StringJoiner(", ");
        verbsByPools.forEach((pools, verbs) -> clauses.add(
                verbs + " " + (pools.size() == 1 ? pools.iterator().next() : Words.count(pools.size(), "pool"))));
        return clauses.length() == 0 ? edits(parts) : Words.capitalized(clauses.toString());
    }

    /** For a batch that touches no pool, as in "Added server db1. The server of checkout is now db1". */
    private static String edits(List<Outcome> parts) {
        List<String> results = parts.stream()
                .filter(Outcome::isDone)
                .map(part -> part.result().replaceFirst("\\.$", ""))
                .toList();
        return results.size() > MAX_NAMED_EDITS
                ? "Made " + Words.count(results.size(), "change")
                : String.join(". ", results);
    }

    private static boolean hasUnfinishedShrink(Map<Step, Outcome> outcomes) {
        return outcomes.entrySet().stream()
                .anyMatch(done -> done.getKey().isResize()
                        && done.getKey().stage() == Stage.RELEASE
                        && !done.getValue().isDone());
    }

    private void runAll(List<Step> due, Stage stage, Map<Step, Outcome> outcomes) {
        int threads = switch (stage) {
            // New pools keep the order in which they were given.
            case SET_UP, PREPARE, CLEAN_UP -> 1;
            case RELEASE -> Math.max(1, due.size());
            case TAKE -> MAX_PARALLEL;
        };
        try (var workers = Executors.newFixedThreadPool(threads, Threads.virtual("change"))) {
            due.forEach(step -> workers.execute(() -> outcomes.put(step, runner.apply(step))));
        }
    }
}
