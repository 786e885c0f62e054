package dev.poolscope.change;

import dev.poolscope.change.JournalEntry.Status;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Answers;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Threads;
import dev.poolscope.util.Verdict;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A step for each of some replicas.
 *
 * @param absent the outcome for each replica that has left or does not answer
 */
record ReplicaSteps<S extends Step>(Map<PoolId, S> steps, Map<PoolId, Outcome> absent) {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** Throws the reason if replicas run and none of them can take its step. */
    static <S extends Step> ReplicaSteps<S> of(
            PoolRegistry registry, Collection<PoolId> replicas, Function<PoolId, S> stepFor) {
        Answers<PoolId, S> answers = ask(registry, replicas, stepFor).requireAny();
        return collect(registry, replicas, answers);
    }

    /** For the middle of a change, where a failure is only an outcome. */
    static <S extends Step> ReplicaSteps<S> attempt(
            PoolRegistry registry, Collection<PoolId> replicas, Function<PoolId, S> stepFor) {
        return collect(registry, replicas, ask(registry, replicas, stepFor));
    }

    private static <S> Answers<PoolId, S> ask(
            PoolRegistry registry, Collection<PoolId> replicas, Function<PoolId, S> stepFor) {
        return Answers.of(
                replicas.stream().filter(replica -> isThere(registry, replica)).toList(), TIMEOUT, stepFor);
    }

    private static <S extends Step> ReplicaSteps<S> collect(
            PoolRegistry registry, Collection<PoolId> replicas, Answers<PoolId, S> answers) {
        var absent = new LinkedHashMap<PoolId, Outcome>();
        for (PoolId replica : replicas) {
            RuntimeException failure = answers.failed().get(replica);
            if (!answers.given().containsKey(replica)) {
                absent.put(
                        replica,
                        failure == null || !isThere(registry, replica)
                                ? new Outcome(replica.toString(), Status.SKIPPED, "This replica has left.")
                                : unread(replica, Fault.of(failure).message()));
            }
        }
        return new ReplicaSteps<>(answers.given(), absent);
    }

    private static Outcome unread(PoolId replica, String reason) {
        return new Outcome(
                replica.toString(), Status.UNVERIFIED, "It could not be read, and is left as it is. " + reason);
    }

    /** For a change to a whole service, which also misses the replicas that show no pool. */
    ReplicaSteps<S> withUnattached(PoolRegistry registry, PoolId service) {
        var all = new LinkedHashMap<>(absent);
        for (Verdict.Gap gap : registry.unattached(service)) {
            var replica = new PoolId(gap.subject(), service.name());
            all.put(replica, unread(replica, gap.reason()));
        }
        return new ReplicaSteps<>(steps, all);
    }

    /** For an action on single connections, where "unverified" says that the slot was freed. */
    ReplicaSteps<S> failingUnread() {
        var all = new LinkedHashMap<>(absent);
        all.replaceAll((_, part) ->
                part.status() == Status.UNVERIFIED ? new Outcome(part.action(), Status.FAILED, part.result()) : part);
        return new ReplicaSteps<>(steps, all);
    }

    private static boolean isThere(PoolRegistry registry, PoolId replica) {
        return registry.info(replica).isPresent();
    }

    /** For the confirmation. */
    Stream<String> unread() {
        return absent.values().stream()
                .filter(part -> part.status() != Status.SKIPPED)
                .map(part -> part.action() + ": " + part.result());
    }

    List<Step.Demand> demands() {
        return steps.values().stream().flatMap(step -> step.demands().stream()).toList();
    }

    /** The service's pool first, so that its charts are marked too. */
    List<PoolId> poolsWith(PoolId service) {
        return Stream.concat(Stream.of(service), steps.keySet().stream()).toList();
    }

    /** Runs all at once, and gives the outcomes of the absent too. */
    Map<PoolId, Outcome> run(Function<Step, Outcome> runner) {
        var outcomes = new ConcurrentHashMap<PoolId, Outcome>(absent);
        try (var workers = Executors.newThreadPerTaskExecutor(Threads.virtual("change"))) {
            steps.forEach((replica, step) -> workers.execute(() -> outcomes.put(replica, runner.apply(step))));
        }
        return new TreeMap<>(outcomes);
    }
}
