package dev.poolscope.pool;

import dev.poolscope.server.ServerState;
import dev.poolscope.util.Verdict;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a pool's connections and who waits, with the server's side, at one moment.
 *
 * @param server null when the pool's server is not known
 * @param replicas for a service's pool, the inspections that it is made of; else empty
 * @param unread the replicas that are missing from it
 */
public record PoolInspection(
        PoolId pool,
        long time,
        List<ConnectionView> views,
        List<Waiter> waiters,
        @Nullable ServerState server,
        List<PoolInspection> replicas,
        List<Verdict.Gap> unread) {
    public PoolInspection(
            PoolId pool, long time, List<ConnectionView> views, List<Waiter> waiters, @Nullable ServerState server) {
        this(pool, time, views, waiters, server, List.of(), List.of());
    }

    public static PoolInspection ofService(
            PoolId service, long time, List<PoolInspection> replicas, List<Verdict.Gap> unread) {
        return new PoolInspection(
                service,
                time,
                replicas.stream().flatMap(replica -> replica.views.stream()).toList(),
                replicas.stream()
                        .flatMap(replica -> replica.waiters.stream())
                        .sorted((one, other) -> Double.compare(other.waitedMs(), one.waitedMs()))
                        .toList(),
                replicas.stream()
                        .map(PoolInspection::server)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                replicas,
                unread);
    }

    /** One for each real pool. Connection numbers and thread ids are unique only within one. */
    public List<PoolInspection> parts() {
        return replicas.isEmpty() ? List.of(this) : replicas;
    }

    /** Whether its connections lead to a pooler whose console is not attached, so that their sessions are hidden. */
    public boolean isBehindUnknownPooler() {
        List<PooledConnection> all = connections();
        return all.stream().anyMatch(PooledConnection::viaPooler)
                && all.stream().allMatch(connection -> connection.relay().isEmpty());
    }

    public List<PooledConnection> connections() {
        return views.stream().map(ConnectionView::connection).toList();
    }
}
