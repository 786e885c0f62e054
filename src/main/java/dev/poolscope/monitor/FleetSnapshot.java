package dev.poolscope.monitor;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Placement;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.ServerState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is watched, at one tick. Each pool's sample carries the snapshot's time.
 *
 * @param pools every real pool, each replica's among them, so that nothing is in it twice
 * @param services the replicas among them, merged
 */
public record FleetSnapshot(
        long time,
        List<PoolReading> pools,
        List<ServerState> servers,
        List<SourceStatus> sources,
        Map<PoolId, Placement> placements,
        List<ServicePool> services) {
    public static final FleetSnapshot EMPTY = new FleetSnapshot(0, List.of(), List.of(), List.of());

    /** With every pool on the server that it names. */
    public FleetSnapshot(long time, List<PoolReading> pools, List<ServerState> servers, List<SourceStatus> sources) {
        this(time, pools, servers, sources, Map.of(), List.of());
    }

    public Placement placement(PoolReading pool) {
        Placement found = placements.get(pool.id());
        return found != null
                ? found
                : Placement.on(pool.info().server(), (int) pool.sample().getOr(Metric.TOTAL, 0), Set.of());
    }

    /** A real pool, or the merged reading of a service's pool. */
    public Optional<PoolReading> pool(PoolId id) {
        return pools.stream()
                .filter(pool -> pool.id().equals(id))
                .findFirst()
                .or(() -> service(id).map(ServicePool::reading));
    }

    /** Empty unless the id is that of a service's pool. */
    public Optional<ServicePool> service(PoolId id) {
        return services.stream().filter(service -> service.id().equals(id)).findFirst();
    }

    /** The real pools behind an id: a service's replicas, or else the pool itself. */
    public List<PoolReading> members(PoolId id) {
        return pools.stream()
                .filter(pool -> pool.id().equals(id) || pool.info().serviceId().equals(id))
                .toList();
    }

    /** Each service's pool, merged, and each pool that stands alone, in the order of their sources. */
    public List<PoolReading> merged() {
        var merged = new LinkedHashMap<PoolId, PoolReading>();
        pools.forEach(pool -> merged.putIfAbsent(pool.info().serviceId(), pool));
        services.forEach(service -> merged.put(service.id(), service.reading()));
        return List.copyOf(merged.values());
    }

    /** The machine that {@code localhost} means to a source's pools; null for this one, or if it has none. */
    public @Nullable String hostOf(SourceStatus source) {
        return pools.stream()
                .filter(pool -> pool.id().source().equals(source.name()))
                .findFirst()
                .map(pool -> pool.info().origin().host())
                .orElse(null);
    }

    /** A PgBouncer's address, as the {@code serverKey} of a URL that leads to it. */
    public Optional<String> poolerKey(SourceStatus source) {
        return Optional.ofNullable(source.pooler())
                .map(pooler -> new Host(pooler.host(), pooler.port())
                        .seenFrom(hostOf(source))
                        .toString());
    }

    /** The attached PgBouncer that shows a pool's connections, or else the one that its URL names. */
    public Optional<SourceStatus> poolerOf(PoolReading pool) {
        List<SourceStatus> poolers =
                sources.stream().filter(source -> source.pooler() != null).toList();
        if (poolers.isEmpty() || pool.info().isPooler()) {
            return Optional.empty();
        }
        Optional<String> address = pool.info().destination().map(JdbcUrl::serverKey);
        String shown = placement(pool).pooler();
        return poolers.stream()
                .filter(source -> shown == null
                        ? poolerKey(source).equals(address)
                        : source.name().equals(shown))
                .findFirst();
    }

    public Optional<ServerState> server(@Nullable String name) {
        return servers.stream().filter(server -> server.name().equals(name)).findFirst();
    }
}
