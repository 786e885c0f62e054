package dev.poolscope.budget;

import dev.poolscope.pool.Deployment;
import dev.poolscope.util.BadInputException;

/**
 * Assumptions laid over what is seen.
 *
 * @param replicas instances of each application; 0 keeps the number that is seen, or that the workspace states
 * @param overlap further instances that run beside them during a deploy; 0 keeps the workspace's surge
 * @param limit usable sessions, in place of each server's own figure; 0 keeps that
 */
public record WhatIf(int replicas, int overlap, int limit) {
    public static final WhatIf AS_SEEN = new WhatIf(0, 0, 0);
    public static final int MAX_INSTANCES = 10_000;
    public static final int HIGHEST_LIMIT = 1_000_000;

    public WhatIf {
        require("Replicas", replicas, MAX_INSTANCES);
        require("The deploy overlap", overlap, MAX_INSTANCES);
        require("The limit", limit, HIGHEST_LIMIT);
    }

    private static void require(String what, int value, int most) {
        if (value < 0 || value > most) {
            throw new BadInputException(
                    what + " cannot be " + value + ": it must not be negative or above " + most + ".");
        }
    }

    /** During a deploy, the replicas that are seen have the surge among them already. */
    int instances(int seen, Deployment stated) {
        return (replicas == 0 ? Math.max(seen - stated.surge(), stated.replicas()) : replicas)
                + (overlap == 0 ? stated.surge() : overlap);
    }
}
