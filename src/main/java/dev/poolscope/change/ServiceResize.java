package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import java.util.List;

/** A step that resizes replicas of one service's pool. */
interface ServiceResize extends Step {
    PoolId service();

    ReplicaSteps<ResizeStep> planned();

    @Override
    default String pastTense() {
        return "resized";
    }

    @Override
    default List<PoolId> pools() {
        return planned().poolsWith(service());
    }

    @Override
    default List<Demand> demands() {
        return planned().demands();
    }

    @Override
    default Stage stage() {
        return planned().steps().values().stream().anyMatch(ResizeStep::grows) ? Stage.TAKE : Stage.RELEASE;
    }

    @Override
    default boolean isResize() {
        return true;
    }
}
