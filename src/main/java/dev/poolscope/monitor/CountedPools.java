package dev.poolscope.monitor;

import dev.poolscope.pool.Placement;
import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Checks the pools whose server the user named, by comparing their sizes with that server's unclaimed sessions. */
final class CountedPools {
    private final String server;
    private final FreeSessions free;
    private final List<Unplaced> settled;
    private final Map<PoolId, Placement> placed;
    private final Map<PoolId, Set<SessionLogin>> logins = new HashMap<>();
    private final Map<String, Set<PoolId>> duplicatesBySource = new HashMap<>();

    /** {@code settled} are the pools that are known to be there; the results go into {@code placed}. */
    CountedPools(String server, FreeSessions free, List<Unplaced> settled, Map<PoolId, Placement> placed) {
        this.server = server;
        this.free = free;
        this.settled = new ArrayList<>(settled);
        this.placed = placed;
    }

    void place(List<Unplaced> pools) {
        List<Unplaced> holding = pools.stream().filter(pool -> pool.open() > 0).toList();
        // Done before any pool is matched, so that the order of matching cannot decide a pool's login.
        holding.forEach(pool -> logins.put(pool.id(), loginsWithRoomFor(pool)));
        int proven = settled.size();
        Collection<List<Unplaced>> sources =
                grouped(holding, pool -> pool.info().source());
        // First, since a small pool would otherwise match some stranger's session and spoil the sum.
        matchAcrossSources(holding);
        sources.forEach(
                source -> grouped(unmatched(source), CountedPools::groupOf).forEach(this::matchAll));
        sources.forEach(this::matchTogether);
        // A pool counts as a duplicate only after the other pools have claimed their sessions, which may take two
        // rounds.
        for (int round = 0; round < 2; round++) {
            for (List<Unplaced> source : sources) {
                grouped(unmatched(source), CountedPools::groupOf).forEach(this::matchWithDuplicates);
                matchTogether(source);
            }
        }
        matchAcrossSources(unmatched(holding));
        List<Unplaced> rest = unmatched(holding);
        Set<Integer> contested = rest.stream().map(Unplaced::open).collect(Collectors.toSet());
        var rivals = new HashSet<Integer>();
        for (Unplaced pool : settled.subList(proven, settled.size())) {
            if (contested.stream().anyMatch(open -> FreeSessions.isNear(pool.open(), open))) {
                rivals.add(pool.open());
                placed.put(pool.id(), doubtOf(pool, 0, true));
            }
        }
        for (Unplaced pool : unmatched(pools)) {
            boolean rival = rivals.stream().anyMatch(open -> FreeSessions.isNear(open, pool.open()));
            placed.put(pool.id(), doubtOf(pool, free.count(pool.sessions()), rival));
        }
        for (Unplaced pool : holding) {
            Placement own = Objects.requireNonNull(placed.get(pool.id()));
            if (own.sameAs() != null
                    && !Objects.requireNonNull(placed.get(own.sameAs())).isSettled()) {
                placed.put(pool.id(), doubtOf(pool, 0, true));
            }
        }
    }

    /** The pools of one application may share a client. */
    private void matchTogether(List<Unplaced> source) {
        grouped(unmatched(source), CountedPools::loginOf).forEach(this::matchAll);
    }

    /**
     * Replicas that share a host and an application name are one client to the server. The pools are all
     * matched or none, since choosing some of them could reach almost any sum.
     */
    private void matchAcrossSources(List<Unplaced> pools) {
        for (List<Unplaced> group : grouped(pools, CountedPools::loginOf)) {
            IntSummaryStatistics open = group.stream().mapToInt(Unplaced::open).summaryStatistics();
            // A difference as large as a pool could mean that this pool uses another server.
            int maxDifference = open.getMin() - 1;
            if (grouped(group, pool -> pool.info().source()).size() > 1
                    && free.takeClient(group.getFirst().sessions(), (int) open.getSum(), maxDifference)) {
                settle(group);
            }
        }
    }

    private Set<SessionLogin> loginsWithRoomFor(Unplaced pool) {
        return free.countByLogin(pool.sessions()).entrySet().stream()
                .filter(login -> login.getValue() >= pool.open() || FreeSessions.isNear(login.getValue(), pool.open()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** A replica with no sessions left for it is a duplicate, if another source shows an identical pool. */
    private void matchWithDuplicates(List<Unplaced> replicas) {
        Set<PoolId> takenDuplicates =
                duplicatesBySource.computeIfAbsent(replicas.getFirst().info().source(), _ -> new HashSet<>());
        var rest = new ArrayList<>(replicas);
        var duplicates = new HashMap<Unplaced, Unplaced>();
        var used = new HashSet<>(takenDuplicates);
        while (!rest.isEmpty() && !matchAll(rest)) {
            if (!moveOneDuplicate(rest, duplicates, used)) {
                return;
            }
        }
        if (!rest.isEmpty()
                || duplicates.entrySet().stream()
                        .allMatch(duplicate -> free.count(duplicate.getValue().sessions())
                                < duplicate.getKey().open())) {
            takenDuplicates.addAll(used);
            duplicates.forEach((pool, duplicate) -> placed.put(
                    pool.id(), new Placement(server, pool.open(), Set.of(), duplicate.id(), null, Set.of())));
        }
    }

    private boolean moveOneDuplicate(List<Unplaced> from, Map<Unplaced, Unplaced> duplicates, Set<PoolId> used) {
        for (Unplaced pool : from) {
            for (Unplaced duplicate : settled) {
                if (FreeSessions.isNear(duplicate.open(), pool.open())
                        && duplicate.info().looksLike(pool.info())
                        && used.add(duplicate.id())) {
                    duplicates.put(pool, duplicate);
                    from.remove(pool);
                    return true;
                }
            }
        }
        return false;
    }

    private boolean matchAll(List<Unplaced> pools) {
        if (!free.takeMatching(
                pools.getFirst().sessions(), pools.stream().map(Unplaced::open).toList())) {
            return false;
        }
        settle(pools);
        return true;
    }

    private void settle(List<Unplaced> pools) {
        for (Unplaced pool : pools) {
            placed.put(pool.id(), Placement.on(server, pool.open(), logins.getOrDefault(pool.id(), Set.of())));
        }
        settled.addAll(pools);
    }

    private Placement doubtOf(Unplaced pool, int sessions, boolean hasRival) {
        String doubt;
        if (pool.open() == 0) {
            doubt = "It holds no connection, so nothing shows that it uses " + server + ".";
        } else if (hasRival) {
            doubt = server + " has sessions for only some of the pools that hold "
                    + Words.count(pool.open(), "connection") + ", and a count cannot tell which; the agent can.";
        } else if (sessions == 0) {
            return pool.elsewhere(server);
        } else {
            doubt = "It holds " + Words.count(pool.open(), "connection") + ", and " + server + " has "
                    + Words.count(sessions, "session") + " that could be its, from no client of that size; attach "
                    + (sessions < pool.open()
                            ? "the PgBouncer in between, or name its own server."
                            : "the agent, or all its replicas.");
        }
        return Placement.inDoubt(server, pool.open(), doubt);
    }

    private List<Unplaced> unmatched(List<Unplaced> pools) {
        return pools.stream().filter(pool -> !placed.containsKey(pool.id())).toList();
    }

    private static Object loginOf(Unplaced pool) {
        return new SessionLogin(pool.sessions().user(), pool.sessions().database());
    }

    private static Object groupOf(Unplaced pool) {
        return pool.info().serviceId();
    }

    private static Collection<List<Unplaced>> grouped(List<Unplaced> pools, Function<Unplaced, Object> key) {
        return pools.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
