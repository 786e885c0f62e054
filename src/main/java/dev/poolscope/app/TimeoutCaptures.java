package dev.poolscope.app;

import dev.poolscope.control.Targets;
import dev.poolscope.database.ServerLink;
import dev.poolscope.engine.Engine;
import dev.poolscope.history.Capture;
import dev.poolscope.model.BadInputException;
import dev.poolscope.model.FleetSnapshot;
import dev.poolscope.model.Metric;
import dev.poolscope.model.PoolId;
import dev.poolscope.model.PoolInspection;
import dev.poolscope.model.PoolReading;
import dev.poolscope.model.ServerState;
import dev.poolscope.model.TargetException;
import dev.poolscope.model.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Looks into a pool at the first timeout of each episode, before the holders and waiters have gone. */
final class TimeoutCaptures implements AutoCloseable {

    private final Targets targets;
    private final Consumer<Capture> receiver;
    private final long gapMillis;
    private final List<Runnable> subscriptions;
    /** Only the monitor's thread touches it. */
    private final Map<PoolId, Long> lastTimeouts = new HashMap<>();

    TimeoutCaptures(Workbench workbench, Consumer<Capture> receiver) {
        this.targets = workbench.targets();
        this.receiver = receiver;
        this.gapMillis = Math.max(
                Engine.EPISODE_GAP.toMillis(), workbench.monitor().interval().toMillis() * 3 / 2);
        this.subscriptions = List.of(
                workbench.onFirstTimeout(this::capture), workbench.monitor().onSnapshot(this::watch));
    }

    /** A pool elsewhere cannot call back, so the first sample with timeouts stands in. */
    private void watch(FleetSnapshot snapshot) {
        lastTimeouts.values().removeIf(time -> Math.abs(snapshot.time() - time) >= gapMillis);
        for (PoolReading pool : snapshot.pools()) {
            if (pool.sample().get(Metric.TIMEOUTS) > 0
                    && !pool.id().isHosted()
                    && lastTimeouts.put(pool.id(), snapshot.time()) == null) {
                Threads.virtual("capture").newThread(() -> capture(pool.id())).start();
            }
        }
    }

    private void capture(PoolId pool) {
        receiver.accept(take(targets, pool));
    }

    /** Blocks. Where the pool cannot be looked into, the capture says why and still has the server's sessions. */
    static Capture take(Targets targets, PoolId pool) {
        long time = System.currentTimeMillis();
        try {
            return Capture.of(targets.inspect(pool, true));
        } catch (BadInputException | TargetException e) {
            ServerState server = targets.linkOf(pool).map(ServerLink::read).orElse(null);
            return Capture.of(new PoolInspection(pool, time, List.of(), List.of(), server))
                    .withNote("Holders and waiters are missing: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        subscriptions.forEach(Runnable::run);
    }
}
