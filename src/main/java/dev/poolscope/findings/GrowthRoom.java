package dev.poolscope.findings;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import java.util.Objects;
import java.util.OptionalInt;

/** How far each replica of a pool can grow while every other pool of its server may still fill up. */
final class GrowthRoom {
    private GrowthRoom() {}

    static OptionalInt of(PoolInfo pool, PoolSessions sessions, ServerState server, FleetSnapshot fleet) {
        OptionalInt free = sessions.freeSlots();
        if (free.isEmpty()) {
            return free;
        }
        int room = free.getAsInt();
        if (sessions.user() == null) {
            for (ServerSession session : sessions.possible()) {
                room = Math.min(
                        room,
                        server.freeSlots(session.user(), session.database()).orElse(room));
            }
        }
        int replicas = 1;
        int spare = server.freeSlots(null, null).orElse(room);
        for (PoolReading other : fleet.pools()) {
            if (!other.id().equals(pool.id())
                    && other.phase() == PoolReading.Phase.RUNNING
                    && server.name().equals(other.info().server())) {
                int unopened = (int) Math.max(
                        0,
                        other.sample().getOr(Metric.MAX_SIZE, 0)
                                - other.sample().getOr(Metric.TOTAL, 0));
                spare -= unopened;
                if (Objects.equals(other.info().user(), pool.user())) {
                    room -= unopened;
                }
                if (pool.origin().isReplica()
                        && pool.serviceId().equals(other.info().serviceId())) {
                    replicas++;
                }
            }
        }
        return OptionalInt.of(Math.max(0, Math.min(room, spare)) / replicas);
    }
}
