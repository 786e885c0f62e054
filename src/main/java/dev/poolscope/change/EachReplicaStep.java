package dev.poolscope.change;

import dev.poolscope.change.JournalEntry.Status;
import dev.poolscope.pool.PoolId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The same kind of step in several replicas of a service, with no trial in one of them.
 *
 * @param achieved takes how many replicas, or connections, are done
 */
record EachReplicaStep(
        String action,
        String verb,
        PoolId service,
        ReplicaSteps<?> replicas,
        Function<Long, String> achieved,
        Function<Step, Outcome> runner)
        implements Step {
    @Override
    public List<PoolId> pools() {
        return replicas.poolsWith(service);
    }

    /** What holds for every replica is said once. */
    @Override
    public List<String> consequences() {
        var byReplica = new LinkedHashMap<PoolId, List<String>>();
        replicas.steps().forEach((replica, step) -> byReplica.put(replica, step.consequences()));
        var own = new ArrayList<String>();
        var shared = new ArrayList<String>();
        byReplica.forEach((replica, sentences) -> sentences.forEach(sentence -> {
            if (byReplica.values().stream().allMatch(others -> others.contains(sentence))) {
                shared.add(sentence);
            } else {
                own.add("In " + replica + ": " + sentence);
            }
        }));
        return Stream.of(own.stream(), shared.stream().distinct(), replicas.unread())
                .flatMap(sentences -> sentences)
                .toList();
    }

    @Override
    public boolean isDestructive() {
        return replicas.steps().values().stream().anyMatch(Step::isDestructive);
    }

    @Override
    public Pending begin() {
        return () -> {
            var parts = new ArrayList<Outcome>();
            replicas.run(runner).forEach((replica, outcome) -> {
                if (outcome.parts().isEmpty()) {
                    parts.add(new Outcome(replica.toString(), outcome.status(), outcome.result()));
                }
                outcome.parts()
                        .forEach(part ->
                                parts.add(new Outcome(part.action() + " of " + replica, part.status(), part.result())));
            });
            return Outcome.of(action, parts, achieved.apply(Outcome.count(parts, Status.DONE)));
        };
    }
}
