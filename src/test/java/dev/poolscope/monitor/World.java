package dev.poolscope.monitor;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.SessionTag;
import dev.poolscope.source.Capability;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.PoolSource;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Made-up servers and clients, which know the true budget and show what a monitor would see of them. */
final class World {
    /** The application of sessions that belong to no pool. */
    static final String STRANGER = "psql";

    /** How a monitor login gets on with a server. */
    enum Access {
        FULL,
        NO_GRANT,
        REFUSED,
        NOT_MONITORED
    }

    /** One process's connections. */
    record Client(String user, String database, int maximum, List<ServerSession> sessions) {
        boolean isStranger() {
            return sessions.stream().anyMatch(session -> STRANGER.equals(session.application()));
        }
    }

    final class Server {
        final String name;
        final Access access;
        final List<Client> clients = new ArrayList<>();
        final Map<String, Integer> perUser = new HashMap<>();
        final Map<String, Integer> perDatabase = new HashMap<>();
        int usable = 1_000;

        private Server(String name, Access access) {
            this.name = name;
            this.access = access;
            connect("dba", "postgres", 1, 1, SessionTag.MONITOR);
        }

        Client connect(String user, String database, int open, int maximum, String application) {
            String host = "10.0.0." + clients.size();
            var client = new Client(
                    user,
                    database,
                    maximum,
                    IntStream.range(0, open)
                            .mapToObj(_ -> session(++lastPid, user, database, application, host))
                            .toList());
            clients.add(client);
            return client;
        }

        private ServerSession session(int pid, String user, String database, String application, String host) {
            boolean full = access == Access.FULL;
            return new ServerSession(
                    new SessionKey(pid, 0, full ? pid : 0),
                    user,
                    database,
                    application,
                    full ? host : null,
                    full ? pid : 0,
                    full ? ServerSession.State.IDLE : ServerSession.State.HIDDEN,
                    null,
                    null,
                    List.of(),
                    0,
                    0);
        }

        String url(String database) {
            return "jdbc:postgresql://" + name + "/" + database;
        }

        int mayOpen(@Nullable String user, @Nullable String database) {
            return clientsOf(user, database).mapToInt(Client::maximum).sum();
        }

        Stream<Client> clientsOf(@Nullable String user, @Nullable String database) {
            return clients.stream()
                    .filter(client -> (user == null || user.equals(client.user))
                            && (database == null || database.equals(client.database)));
        }

        boolean isOver() {
            return mayOpen(null, null) > usable
                    || perUser.entrySet().stream().anyMatch(limit -> mayOpen(limit.getKey(), null) > limit.getValue())
                    || perDatabase.entrySet().stream()
                            .anyMatch(limit -> mayOpen(null, limit.getKey()) > limit.getValue());
        }

        private ServerState state() {
            return access == Access.REFUSED
                    ? ServerState.failed(name, name, new Fault(Fault.Kind.BAD_LOGIN, "Refused."))
                    : new ServerState(
                            name,
                            name,
                            "PostgreSQL 15",
                            new ServerLimits(usable, "as set", perUser, perDatabase),
                            clients.stream()
                                    .flatMap(client -> client.sessions.stream())
                                    .toList(),
                            access == Access.FULL ? null : "GRANT pg_monitor TO dba",
                            null,
                            null);
        }
    }

    static final class Source implements PoolSource {
        private final String name;
        private final SourceKind kind;
        private final @Nullable String link;
        private final List<PoolReading> pools = new ArrayList<>();
        private final Map<String, List<PooledConnection>> connections = new HashMap<>();
        final List<Verdict.Gap> unseen = new ArrayList<>();

        @Nullable
        Pooler bouncer;

        boolean missesAPoll;

        private Source(String name, SourceKind kind, @Nullable String link) {
            this.name = name;
            this.kind = kind;
            this.link = link;
        }

        /** A pool with a URL also lists its connections. */
        void show(String pool, @Nullable String group, @Nullable String url, @Nullable String user, Client client) {
            var id = new PoolId(name, pool);
            int open = client.sessions.size();
            pools.add(new PoolReading(
                    PoolInfos.replicaOf(
                            group,
                            new PoolInfo(
                                    id,
                                    kind,
                                    link,
                                    url,
                                    user,
                                    PoolSettings.DEFAULTS.withSize(client.maximum, open),
                                    Map.of(),
                                    Map.of())),
                    PoolReading.Phase.RUNNING,
                    Sample.at(0)
                            .set(Metric.TOTAL, open)
                            .set(Metric.MAX_SIZE, client.maximum)
                            .build(),
                    null));
            connections.put(
                    pool,
                    client.sessions.stream()
                            .map(session -> session.key().id())
                            .map(pid -> new PooledConnection(
                                    new BorrowRef(id, pid.toString(), 0),
                                    false,
                                    0,
                                    Double.NaN,
                                    false,
                                    false,
                                    null,
                                    List.of(),
                                    new SessionClaim(
                                            new SessionKey(pid, 0, 0), pid > 1_000_000_000 ? 0 : pid.intValue())))
                            .toList());
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public SourceKind kind() {
            return kind;
        }

        @Override
        public List<PoolReading> poll() {
            return pools;
        }

        @Override
        public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
            return new Capability.Present<>(feature.cast(new ConnectionListing() {
                @Override
                public List<PooledConnection> connections(boolean withStacks) {
                    return connections.getOrDefault(pool, List.of());
                }

                @Override
                public List<Waiter> waiters(boolean withStacks) {
                    return List.of();
                }
            }));
        }

        @Override
        public void close() {}
    }

    final List<Server> servers = new ArrayList<>();
    private final Map<String, Source> sources = new LinkedHashMap<>();
    private int lastPid = 100;

    Server server(String name, Access access) {
        servers.add(new Server(name, access));
        return servers.getLast();
    }

    Source source(String name, SourceKind kind, @Nullable String link) {
        return sources.computeIfAbsent(name, _ -> new Source(name, kind, link));
    }

    /** Connections to a PgBouncer, which have made-up process ids and no session of their own. */
    Client behindPooler(String user, String database, int open, int maximum) {
        var nowhere = new Server("pooler", Access.FULL);
        return new Client(
                user,
                database,
                maximum,
                IntStream.range(0, open)
                        .mapToObj(_ -> nowhere.session(1_000_000_000 + ++lastPid, user, database, "JDBC", ""))
                        .toList());
    }

    /** The second of two samples, in which some sources miss their poll. */
    FleetSnapshot seen() {
        var placer = new Placer();
        List<Server> monitored = servers.stream()
                .filter(server -> server.access != Access.NOT_MONITORED)
                .toList();
        monitored.forEach(server -> placer.addServer(server.name, server.url("postgres"), null));
        sources.values().forEach(source -> placer.listConnections(source, source.poll()));
        List<ServerState> states = monitored.stream().map(Server::state).toList();
        placer.place(sample(states, false));
        return placer.place(sample(states, true));
    }

    private FleetSnapshot sample(List<ServerState> states, boolean second) {
        var pools = new ArrayList<PoolReading>();
        var statuses = new ArrayList<SourceStatus>();
        for (Source source : sources.values()) {
            Fault late = second && source.missesAPoll ? new Fault(Fault.Kind.NOT_ANSWERING, "Late.") : null;
            source.pools.forEach(pool -> pools.add(
                    late == null
                            ? pool
                            : new PoolReading(
                                    pool.info(),
                                    PoolReading.Phase.STALE,
                                    Sample.at(0).build(),
                                    late)));
            statuses.add(new SourceStatus(
                    source.name, source.kind, 1_000, late, source.link, source.bouncer, source.unseen));
        }
        return new FleetSnapshot(second ? 2_000 : 1_000, pools, states, statuses);
    }
}
