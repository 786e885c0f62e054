package dev.poolscope.budget;

import dev.poolscope.change.Change;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The rule that growing an application's pool beyond the budget needs an explicit yes. The free slots alone do not
 * tell, since pools that are not full have a claim on them.
 */
public final class BudgetGuard {

    private BudgetGuard() {}

    /** A sentence for each server or PgBouncer that the change takes over budget, or further over. It does no I/O. */
    public static List<String> objections(Change change, FleetSnapshot fleet) {
        var maxima = new HashMap<PoolId, Integer>();
        resizesIn(change)
                .forEach(resize ->
                        fleet.members(resize.pool()).forEach(pool -> maxima.put(pool.id(), resize.maximum())));
        return maxima.keySet().stream().allMatch(PoolId::isHosted) ? List.of() : objections(maxima, fleet);
    }

    private static List<String> objections(Map<PoolId, Integer> maxima, FleetSnapshot fleet) {
        List<ServerBudget> before = Budget.of(fleet);
        List<ServerBudget> after = Budget.of(fleet, WhatIf.AS_SEEN, maxima);
        var sentences = new ArrayList<String>();
        for (int i = 0; i < after.size(); i++) {
            ServerBudget was = before.get(i);
            ServerBudget server = after.get(i);
            server.caps().stream()
                    .filter(cap -> cap.headroom() < 0 && cap.ceiling() > ceilingUnder(cap, was))
                    .min(Comparator.comparingLong(Cap::headroom))
                    .ifPresent(
                            cap -> sentences.add("This leaves " + server.name() + " over budget. " + server.over(cap)));
        }
        return sentences;
    }

    private static long ceilingUnder(Cap cap, ServerBudget server) {
        return server.lines().stream()
                .mapToLong(line -> line.atLeast(cap.owner()))
                .sum();
    }

    private static Stream<Change.Resize> resizesIn(Change change) {
        return switch (change) {
            case Change.Resize resize -> Stream.of(resize);
            case Change.Rollout rollout ->
                rollout.replicas().stream()
                        .map(replica ->
                                new Change.Resize(replica, rollout.size().maximum()));
            case Change.Restore restore -> restore.sizes().stream();
            case Change.Batch batch -> batch.changes().stream().flatMap(BudgetGuard::resizesIn);
            default -> Stream.empty();
        };
    }
}
