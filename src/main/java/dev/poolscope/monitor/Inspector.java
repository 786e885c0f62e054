package dev.poolscope.monitor;

import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.EarlierBorrows;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.util.Answers;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes one {@link PoolInspection}: first the pools, then each of their servers once. */
final class Inspector {
    private static final Duration REPLICA_TIMEOUT = Duration.ofSeconds(5);

    private record Listed(
            PoolId pool,
            List<PooledConnection> connections,
            List<Waiter> waiters,
            Optional<PoolRegistry.Followed> followed) {}

    private final PoolRegistry registry;
    private final boolean withStacks;
    private final long time = System.currentTimeMillis();
    private final Map<String, ServerState> servers = new HashMap<>();

    Inspector(PoolRegistry registry, boolean withStacks) {
        this.registry = registry;
        this.withStacks = withStacks;
    }

    PoolInspection inspect(PoolId pool) {
        if (registry.service(pool).isEmpty()) {
            return withSessions(list(pool));
        }
        registry.whyNot(pool, ConnectionListing.class).ifPresent(reason -> {
            throw new BadInputException(reason);
        });
        Answers<PoolId, Listed> answers =
                Answers.of(registry.members(pool), REPLICA_TIMEOUT, this::list).requireAny();
        return PoolInspection.ofService(
                pool,
                time,
                answers.given().values().stream().map(this::withSessions).toList(),
                Stream.concat(
                                registry.unattached(pool).stream(),
                                answers.failed().entrySet().stream()
                                        .map(failure -> new Verdict.Gap(
                                                failure.getKey().toString(),
                                                Fault.of(failure.getValue()).message())))
                        .toList());
    }

    private Listed list(PoolId pool) {
        ConnectionListing listing =
                registry.capability(pool, ConnectionListing.class).orThrow();
        List<PooledConnection> connections = listing.connections(withStacks);
        return new Listed(pool, connections, listing.waiters(withStacks), registry.follow(pool, connections));
    }

    private PoolInspection withSessions(Listed listed) {
        List<PooledConnection> connections =
                listed.followed.map(PoolRegistry.Followed::connections).orElse(listed.connections);
        ServerState server = listed.followed.isPresent()
                ? listed.followed.get().server()
                : registry.linkOf(listed.pool).map(this::read).orElse(null);
        List<ConnectionView> views = registry.info(listed.pool)
                .map(info -> EarlierBorrows.dated(
                        info,
                        server == null ? Vendor.OTHER : server.vendor(),
                        new SessionMatcher(server)
                                .views(SessionMatcher.Pool.of(info, connections.size(), connections))))
                .orElseGet(() ->
                        connections.stream().map(ConnectionView::withoutSession).toList());
        return new PoolInspection(listed.pool, time, views, listed.waiters, server);
    }

    private ServerState read(ServerLink link) {
        return servers.computeIfAbsent(link.name(), _ -> link.read());
    }
}
