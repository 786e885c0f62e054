package dev.poolscope.monitor;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Placement;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.source.Capability;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Puts each snapshot's pools on their servers, and keeps between snapshots what {@link Placements} needs for that. */
final class Placer {
    private static final long LISTING_LIFE_NANOS = Duration.ofSeconds(10).toNanos();

    /** A pool and its server are read at different moments, so a placement outlasts a short disagreement. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private record Listing(long nanos, List<PooledConnection> connections) {}

    private record Settled(
            long time, @Nullable String named, @Nullable String url, Placement placement) {}

    private final Map<String, JdbcUrl> urls = new ConcurrentHashMap<>();
    private final Map<PoolId, Listing> listings = new ConcurrentHashMap<>();
    private final Map<PoolId, Settled> settled = new HashMap<>();
    private final Map<PoolId, Integer> lastOpen = new HashMap<>();
    private final PoolerClients clients = new PoolerClients();

    /** {@code bastion} is the machine from which it is reached; null for this one. */
    void addServer(String name, String url, @Nullable String bastion) {
        JdbcUrl.observed(url).ifPresent(read -> urls.put(name, read.seenFrom(bastion)));
    }

    void forgetServer(String name) {
        urls.remove(name);
    }

    void forgetSource(String name) {
        clients.forgetConsole(name);
    }

    /** Asks one pool for each address that names no monitored server which sessions it has. It blocks. */
    void listConnections(PoolSource source, List<PoolReading> pools) {
        if (source.pooler().isPresent()) {
            clients.answered(source);
        }
        var asked = new HashSet<String>();
        for (PoolReading pool : urls.isEmpty() && !clients.hasConsoles() ? List.<PoolReading>of() : pools) {
            JdbcUrl url =
                    pool.id().isHosted() ? null : pool.info().destination().orElse(null);
            if (url == null
                    || pool.sample().getOr(Metric.TOTAL, 0) == 0
                    || urls.values().stream().anyMatch(server -> Placements.leadsTo(url, server))
                    || (url.hosts().size() <= 1 && !asked.add(url.serverKey()))) {
                listings.remove(pool.id());
                continue;
            }
            Listing last = listings.get(pool.id());
            if (last == null || System.nanoTime() - last.nanos > LISTING_LIFE_NANOS) {
                List<PooledConnection> connections = connectionsOf(source, pool.id());
                listings.put(pool.id(), new Listing(System.nanoTime(), connections));
                if (!pool.info().isPooler()) {
                    clients.listed(pool.id(), url.serverKey(), SessionMatcher.Pool.of(pool, connections));
                }
            }
        }
    }

    private static List<PooledConnection> connectionsOf(PoolSource source, PoolId pool) {
        try {
            return source.capability(pool.name(), ConnectionListing.class)
                            instanceof Capability.Present<ConnectionListing>(ConnectionListing listing)
                    ? listing.connections(false)
                    : List.of();
        } catch (TargetException lost) {
            // The next poll reports it, and until then the pool is placed by a count.
            return List.of();
        }
    }

    /** Only for the monitor's thread. */
    FleetSnapshot place(FleetSnapshot fleet) {
        if (fleet.pools().stream().allMatch(pool -> pool.id().isHosted())) {
            return fleet;
        }
        var connections = new HashMap<PoolId, List<PooledConnection>>();
        listings.forEach((pool, listing) -> connections.put(pool, listing.connections));
        Map<PoolId, Placement> placements =
                Placements.of(fleet, Map.copyOf(urls), connections, lastOpen, clients.in(fleet));
        var pools = new ArrayList<PoolReading>();
        for (PoolReading pool : fleet.pools()) {
            Placement placement = placements.computeIfPresent(pool.id(), (_, now) -> steadied(pool.info(), now, fleet));
            if (placement == null) {
                pools.add(pool);
            } else {
                lastOpen.put(pool.id(), placement.open());
                pools.add(pool.withInfo(pool.info().withServer(placement.server())));
            }
        }
        List.of(listings, settled, lastOpen).forEach(kept -> kept.keySet().retainAll(placements.keySet()));
        clients.retain(placements.keySet());
        return new FleetSnapshot(
                fleet.time(), List.copyOf(pools), fleet.servers(), fleet.sources(), placements, List.of());
    }

    private Placement steadied(PoolInfo pool, Placement now, FleetSnapshot fleet) {
        if (now.isSettled() || now.sameAs() != null || now.pooler() != null) {
            // Remember only placements that sessions confirmed.
            if (!now.logins().isEmpty()) {
                settled.put(pool.id(), new Settled(fleet.time(), pool.server(), pool.url(), now));
            }
            return now;
        }
        Settled last = settled.get(pool.id());
        boolean holds = last != null
                && Objects.equals(last.named, pool.server())
                && Objects.equals(last.url, pool.url())
                && fleet.server(last.placement.server()).isPresent()
                && (now.open() == 0 || fleet.time() - last.time < GRACE.toMillis());
        return last != null && holds ? Placement.on(last.placement.server(), now.open(), last.placement.logins()) : now;
    }
}
