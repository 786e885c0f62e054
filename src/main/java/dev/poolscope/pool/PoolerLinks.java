package dev.poolscope.pool;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionClaim;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which server connection serves each client of a pooler, at one moment. */
public final class PoolerLinks {
    /**
     * One client.
     *
     * @param database the name that the client gave
     * @param server null while no server connection serves it
     */
    public record Link(
            String host,
            int port,
            String user,
            String database,
            PoolId pool,
            boolean losesNamedStatements,
            @Nullable SessionClaim server) {}

    private final Map<Integer, List<Link>> byPort;
    private final Set<SessionClaim> servers;

    /** {@code servers} are all of its server connections, read after the clients. */
    public PoolerLinks(List<Link> clients, Set<SessionClaim> servers) {
        this.byPort = clients.stream().collect(Collectors.groupingBy(Link::port));
        this.servers = servers;
    }

    public Set<SessionClaim> servers() {
        return servers;
    }

    /** The client with this address and port; empty if several have them, as two pods behind one address may. */
    public Optional<Link> at(SessionClaim.Client client) {
        List<Link> same = byPort.getOrDefault(client.port(), List.of()).stream()
                .filter(link -> link.host.equals(client.host()))
                .toList();
        return same.size() == 1 ? Optional.of(same.getFirst()) : Optional.empty();
    }

    /** The client that this session serves. */
    public Optional<Link> clientOf(ServerSession session) {
        return byPort.values().stream()
                .flatMap(List::stream)
                .filter(link -> link.server != null && link.server.isProvenBy(session))
                .findFirst();
    }

    /** Whether most of the pool's connections are its clients. One alone may share its port with a stranger. */
    public boolean serves(SessionMatcher.Pool pool) {
        long found = pool.connections().stream()
                .filter(connection -> find(connection, pool).isPresent())
                .count();
        return 2 * found > pool.connections().size();
    }

    /** Whether it {@link #serves} the pool, and on more than one port that happens to agree. */
    public boolean surelyServes(SessionMatcher.Pool pool) {
        return serves(pool)
                && (pool.connections().size() > 1
                        || follow(pool, this)
                                .getFirst()
                                .relay()
                                .filter(SessionClaim.Relay::proven)
                                .isPresent());
    }

    /** The pool's connections, each claiming the session that served it both now and at the {@code later} reading. */
    public List<PooledConnection> follow(SessionMatcher.Pool pool, PoolerLinks later) {
        long direct = pool.connections().stream()
                .filter(connection -> connection.client().flatMap(this::at).isPresent())
                .count();
        return pool.connections().stream()
                .map(connection -> find(connection, pool)
                        .map(link -> connection.withClaim(claim(
                                connection,
                                link,
                                later.find(connection, pool),
                                isProof(link, connection, direct, pool))))
                        .orElse(connection))
                .toList();
    }

    /**
     * Behind address translation, a pod's own address and port may be those of a stranger on another host. So most of
     * the pool's connections must be there under their own; and if that is only one, no other client may have its port.
     */
    private boolean isProof(Link link, PooledConnection connection, long direct, SessionMatcher.Pool pool) {
        return connection.client().flatMap(this::at).filter(link::equals).isPresent()
                && 2 * direct > pool.connections().size()
                && (direct > 1 || byPort.getOrDefault(link.port, List.of()).size() == 1);
    }

    private static SessionClaim claim(PooledConnection connection, Link link, Optional<Link> later, boolean proven) {
        SessionClaim.Client client = connection.client().orElseThrow();
        var relay = new SessionClaim.Relay(link.pool.source(), link.pool.name(), proven, link.losesNamedStatements);
        return later.map(Link::server)
                .filter(server -> server.equals(link.server))
                .map(server -> new SessionClaim(server.key(), server.clientPort(), client, relay))
                .orElseGet(() -> new SessionClaim(SessionClaim.NO_SESSION, 0, client, relay));
    }

    /** Address translation often keeps the port, which will do if no other client of the same login has it. */
    private Optional<Link> find(PooledConnection connection, SessionMatcher.Pool pool) {
        return connection.client().flatMap(client -> {
            List<Link> candidates = byPort.getOrDefault(client.port(), List.of()).stream()
                    .filter(link -> pool.database() == null || link.database.equals(pool.database()))
                    .toList();
            List<Link> ofUser = candidates.stream()
                    .filter(link -> link.user.equals(pool.user()))
                    .toList();
            return at(client)
                    .filter(candidates::contains)
                    .or(() -> ofUser.size() == 1 ? Optional.of(ofUser.getFirst()) : Optional.empty());
        });
    }
}
