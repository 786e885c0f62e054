package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes the step that acts on borrows, which may lie in several replicas of a service's pool. */
record BorrowSteps(PoolRegistry registry, Function<Step, Outcome> runner) {
    Step stepFor(Change.OnBorrows change) {
        Map<PoolId, List<BorrowRef>> byPool = change.borrows().stream()
                .distinct()
                .collect(Collectors.groupingBy(BorrowRef::pool, LinkedHashMap::new, Collectors.toList()));
        if (byPool.size() == 1) {
            return inOnePool(change, change.borrows());
        }
        List<PoolId> services = byPool.keySet().stream()
                .flatMap(pool -> registry.info(pool).stream())
                .map(PoolInfo::serviceId)
                .distinct()
                .toList();
        if (services.size() != 1) {
            throw new BadInputException(
                    services.isEmpty() && !byPool.isEmpty()
                            ? "The replicas that had those connections have left."
                            : "Choose one or more connections of one pool.");
        }
        ReplicaSteps<Step> replicas = ReplicaSteps.of(
                registry, byPool.keySet(), pool -> inOnePool(change, Objects.requireNonNull(byPool.get(pool))));
        replicas = replicas.failingUnread();
        BorrowStep.Wording wording = switch (change) {
            case Change.Retire _ -> RetireStep.WORDING;
            case Change.CancelQuery _ -> CancelQueryStep.WORDING;
            case Change.ForceClose _ -> ForceCloseStep.WORDING;
        };
        int connections = byPool.values().stream().mapToInt(List::size).sum();
        return new EachReplicaStep(
                wording.action() + " " + Words.count(connections, "connection") + " of " + services.getFirst() + " in "
                        + Words.count(byPool.size(), "replica"),
                wording.verb(),
                services.getFirst(),
                replicas,
                done -> wording.achieved() + " " + Words.count(done, "connection"),
                runner);
    }

    private Step inOnePool(Change.OnBorrows change, List<BorrowRef> refs) {
        var borrows = new Borrows(registry, refs);
        return switch (change) {
            case Change.Retire _ -> new RetireStep(borrows.gently());
            case Change.CancelQuery _ -> new CancelQueryStep(borrows.gently());
            case Change.ForceClose _ -> new ForceCloseStep(borrows);
        };
    }
}
