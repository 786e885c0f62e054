package dev.poolscope.ui.pools;

import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolState;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A line of the pool table: a pool, a service's pool, one of its replicas, or a group's heading. It is reused from sample to sample. */
final class PoolRow {
    /** A pool keeps the rank of its worst recent state, so that one that queues now and then does not jump up and down. */
    private static final long RANK_HOLD_MILLIS = 15_000;

    private static final int PERSISTENT_TICKS = 3;

    private final String name;
    private final boolean group;
    private List<PoolReading> readings = List.of();
    private PoolState state = PoolState.STOPPED;
    private PoolState rank = PoolState.STOPPED;
    private long rankedAt;
    private int streak;
    private boolean persistent;
    private @Nullable ServicePool service;
    private List<PoolRow> replicas = List.of();
    private @Nullable PoolRow parent;

    PoolRow(String name, boolean group) {
        this.name = name;
        this.group = group;
    }

    void update(List<PoolReading> newest, long time) {
        state = PoolState.STOPPED;
        for (PoolReading reading : newest) {
            PoolState own = reading.state();
            state = own.compareTo(state) < 0 ? own : state;
        }
        PoolState ranked = state == PoolState.BUSY || state == PoolState.UNSURE ? PoolState.HEALTHY : state;
        streak = ranked.compareTo(PoolState.QUEUING) <= 0 ? streak + 1 : 0;
        if (ranked.compareTo(rank) <= 0 || Math.abs(time - rankedAt) > RANK_HOLD_MILLIS) {
            persistent = streak >= PERSISTENT_TICKS || (persistent && ranked == rank);
            rank = ranked;
            rankedAt = time;
        }
        readings = newest;
    }

    /** Makes this the row of a service's pool, with these rows for its replicas. */
    void adopt(@Nullable ServicePool newest, List<PoolRow> members) {
        service = newest;
        replicas = members;
        members.forEach(member -> member.parent = this);
    }

    boolean isService() {
        return service != null;
    }

    /** Whether it unfolds into replicas. A service shows as a plain pool while it has one. */
    boolean folds() {
        return service != null && replicas.size() != 1;
    }

    List<PoolRow> replicas() {
        return replicas;
    }

    /** For a replica, the row of its service. It stays after the replica has ended. */
    Optional<PoolRow> parent() {
        return Optional.ofNullable(parent);
    }

    /** What follows the state: how many replicas a service has, and which of them differs. */
    String note() {
        if (service != null && folds()) {
            ServicePool.Odd odd = service.odd();
            return odd == null
                    ? Words.count(replicas.size(), "replica")
                    : ServiceText.instance(service, odd.pool()) + " stands out among " + replicas.size();
        }
        return odd().isPresent() ? "stands out" : "";
    }

    /** Present for a service that has an odd replica, and for that replica. */
    Optional<ServicePool.Odd> odd() {
        return service != null
                ? Optional.ofNullable(service.odd())
                : parent().flatMap(PoolRow::odd)
                        .filter(odd -> odd.pool().equals(reading().id()));
    }

    String name() {
        return name;
    }

    boolean isGroup() {
        return group;
    }

    List<PoolReading> readings() {
        return readings;
    }

    /** The only reading of a row that is not a heading. */
    PoolReading reading() {
        return readings.getFirst();
    }

    PoolState state() {
        return state;
    }

    String stateLabel() {
        return readings.stream()
                .filter(reading -> reading.state() == state)
                .findFirst()
                .map(PoolReading::stateLabel)
                .orElse(state.label());
    }

    PoolState rank() {
        return rank;
    }

    /** Whether its trouble has lasted, which ranks it above a pool that had a blip. */
    boolean isPersistent() {
        return persistent;
    }

    double value(Metric metric) {
        return Totals.combined(readings, metric);
    }

    double use() {
        return value(Metric.ACTIVE) / value(Metric.MAX_SIZE);
    }
}
