package dev.poolscope.monitor;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Placement;
import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.ServerState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides for one snapshot which server each attached pool uses: the one that its URL names, else the one that has the
 * sessions its connections name, else the one named for it, if a count of the sessions there agrees.
 */
final class Placements {

    private final FleetSnapshot fleet;
    private final Map<String, JdbcUrl> urls;
    private final Map<PoolId, Placement> placed = new HashMap<>();
    private final Map<String, Site> sites = new LinkedHashMap<>();

    private Placements(FleetSnapshot fleet, Map<String, JdbcUrl> urls) {
        this.fleet = fleet;
        this.urls = urls;
    }

    /**
     * @param urls of the monitored servers, by name
     * @param connections of the pools that were asked for theirs
     * @param lastOpen what each pool held when it last said so
     * @param shownBy the PgBouncer source that has a pool's connections as its clients
     */
    static Map<PoolId, Placement> of(
            FleetSnapshot fleet,
            Map<String, JdbcUrl> urls,
            Map<PoolId, List<PooledConnection>> connections,
            Map<PoolId, Integer> lastOpen,
            Map<PoolId, String> shownBy) {
        var pools = new ArrayList<Unplaced>();
        for (PoolReading pool : fleet.pools()) {
            int open = (int) pool.sample()
                    .getOr(
                            Metric.TOTAL,
                            pool.phase() == PoolReading.Phase.STALE ? lastOpen.getOrDefault(pool.id(), 0) : 0);
            pools.add(new Unplaced(
                    pool.info(),
                    pool.info().destination().orElse(null),
                    SessionMatcher.Pool.of(pool.info(), open, connections.getOrDefault(pool.id(), List.of()))));
        }
        return new Placements(fleet, urls).place(pools, shownBy);
    }

    /** Whether the URL alone says that it is that server. One with several hosts may lead to any of them. */
    static boolean leadsTo(@Nullable JdbcUrl pool, @Nullable JdbcUrl server) {
        return pool != null
                && server != null
                && pool.hosts().size() <= 1
                && pool.serverKey().equals(server.serverKey());
    }

    private Map<PoolId, Placement> place(List<Unplaced> all, Map<PoolId, String> shownBy) {
        sites.putAll(Site.all(
                fleet, all.stream().filter(pool -> pool.id().isHosted()).toList()));
        Set<String> poolers = fleet.sources().stream()
                .flatMap(source -> fleet.poolerKey(source).stream())
                .collect(Collectors.toSet());
        Map<PoolId, PoolId> twins = twinsIn(all);
        // Only one pool is listed for each address, and a replica may hold no connection.
        var poolerAt = new HashMap<List<String>, String>();
        all.stream()
                .filter(pool -> shownBy.containsKey(pool.id())
                        && pool.url() != null
                        && pool.url().hosts().size() <= 1)
                .forEach(pool -> poolerAt.put(pool.address(), shownBy.get(pool.id())));
        var attached = new ArrayList<Unplaced>();
        for (Unplaced pool : all) {
            if (pool.id().isHosted() || twins.containsKey(pool.id())) {
                continue;
            }
            String pooler = shownBy.getOrDefault(pool.id(), poolerAt.get(pool.address()));
            if (pooler != null
                    || (pool.url() != null && poolers.contains(pool.url().serverKey()))) {
                // Its sessions are the pooler's.
                placed.put(
                        pool.id(),
                        new Placement(pool.info().server(), pool.open(), Set.of(), null, null, Set.of(), pooler));
            } else {
                attached.add(pool);
            }
        }
        attached.forEach(this::placeByProof);
        followSiblings(attached);
        List<Unplaced> rest =
                attached.stream().filter(pool -> !placed.containsKey(pool.id())).toList();
        rest.forEach(this::placeByWord);
        sites.values()
                .forEach(site -> new CountedPools(site.state().name(), site.free(), site.settled(), placed)
                        .place(site.counted()));
        followSiblings(attached);
        for (Unplaced pool : rest) {
            Placement own = Objects.requireNonNull(placed.get(pool.id()));
            if (!own.isSettled() || siteOf(own.server()).isEmpty()) {
                placed.put(
                        pool.id(), new Placement(own.server(), pool.open(), Set.of(), null, own.doubt(), mayUse(pool)));
            }
        }
        twins.forEach((twin, first) -> {
            Placement own = Objects.requireNonNull(placed.get(first));
            placed.put(twin, new Placement(own.server(), own.open(), Set.of(), first, null, Set.of(), own.pooler()));
        });
        return placed;
    }

    /** Each pool that a second source shows in the same process, with the one that counts: the first with a URL. */
    private static Map<PoolId, PoolId> twinsIn(List<Unplaced> pools) {
        var firsts = new HashMap<List<String>, PoolId>();
        var twins = new HashMap<PoolId, PoolId>();
        for (Unplaced pool : pools.stream()
                .sorted(Comparator.comparing(one -> one.url() == null))
                .toList()) {
            String process = pool.info().origin().process();
            PoolId first = process == null
                    ? null
                    : firsts.putIfAbsent(List.of(process, pool.id().name()), pool.id());
            if (first != null) {
                twins.put(pool.id(), first);
            }
        }
        return twins;
    }

    private Optional<Site> siteOf(@Nullable String server) {
        return fleet.server(server).map(state -> sites.get(state.identity()));
    }

    private void placeByProof(Unplaced pool) {
        String server = urls.keySet().stream()
                .sorted(Comparator.comparing(
                                (String name) -> !name.equals(pool.info().server()))
                        .thenComparing(name -> name))
                .filter(name -> leadsTo(pool.url(), urls.get(name))
                        || siteOf(name).filter(site -> site.hasSessionsOf(pool)).isPresent())
                .findFirst()
                .orElse(null);
        if (server == null) {
            return;
        }
        Site site = siteOf(server).orElse(null);
        if (site == null) {
            placed.put(pool.id(), Placement.on(server, pool.open(), Set.of()));
        } else if (2 * site.free().count(pool.sessions()) >= pool.open()
                || (pool.namesRealSessions() && site.hasSessionsOf(pool))) {
            Set<SessionLogin> logins = pool.open() == 0 ? Set.of() : site.free().logins(pool.sessions());
            placed.put(pool.id(), Placement.on(server, pool.open(), logins));
            site.free().take(pool.sessions());
            site.settled().add(pool);
        } else {
            placed.put(pool.id(), Placement.inDoubt(server, pool.open(), pool.whyFewerSessions(server)));
        }
    }

    /** Replicas, and pools of one source with one address, use one server, also those that hold no connection now. */
    private void followSiblings(List<Unplaced> pools) {
        var byAddress = new HashMap<List<String>, Placement>();
        List<Unplaced> addressed = pools.stream()
                .filter(pool -> pool.url() == null
                        ? pool.info().origin().isReplica()
                        : pool.url().hosts().size() <= 1)
                .toList();
        for (Unplaced pool : addressed) {
            Placement own = placed.get(pool.id());
            if (own != null && own.isSettled() && pool.open() > 0) {
                byAddress.putIfAbsent(pool.address(), own);
            }
        }
        for (Unplaced pool : addressed) {
            Placement sibling = byAddress.get(pool.address());
            if (sibling != null && (pool.open() == 0 || !placed.containsKey(pool.id()))) {
                placed.put(
                        pool.id(),
                        Placement.on(sibling.server(), pool.open(), pool.url() == null ? sibling.logins() : Set.of()));
                siteOf(sibling.server()).ifPresent(site -> site.free().take(pool.sessions()));
            }
        }
    }

    private void placeByWord(Unplaced pool) {
        String named = pool.info().server();
        Site site = siteOf(named).orElse(null);
        if (named == null || (site == null && pool.url() == null)) {
            placed.put(pool.id(), Placement.on(named, pool.open(), Set.of()));
        } else if (site == null) {
            placed.put(
                    pool.id(),
                    Placement.inDoubt(
                            named,
                            pool.open(),
                            "Its URL leads to "
                                    + Objects.requireNonNull(pool.url()).address() + ", and the sessions of " + named
                                    + " cannot be seen to tell whether that is the same server."));
        } else if (pool.namesRealSessions()) {
            placed.put(pool.id(), pool.elsewhere(named));
        } else {
            site.counted().add(pool);
        }
    }

    /** The servers, besides the one named for it, that nothing rules out. */
    private Set<String> mayUse(Unplaced pool) {
        String named = pool.info().server();
        return fleet.servers().stream()
                .map(ServerState::name)
                .filter(name -> named == null || !siteOf(name).equals(siteOf(named)))
                .filter(name -> pool.url() == null
                        || !urls.containsKey(name)
                        || pool.url().vendor() == urls.get(name).vendor())
                .filter(name -> siteOf(name)
                        .map(site -> pool.open() == 0
                                || (!pool.namesRealSessions() && site.free().countAtFirst(pool.sessions()) > 0))
                        .orElse(true))
                .collect(Collectors.toSet());
    }
}
