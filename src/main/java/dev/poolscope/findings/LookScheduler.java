package dev.poolscope.findings;

import dev.poolscope.findings.Diagnostician.Look;
import dev.poolscope.findings.Watched.Turn;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Chooses a limited number of pools to look at in each round: the suspicious ones first, and the rest in turn. */
final class LookScheduler {
    /** Sorts the most pressing first, and among them the longest unseen. */
    private record Due(Turn turn, Watched watched, PoolReading pool, boolean holdsLong) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return turn != other.turn
                    ? turn.compareTo(other.turn)
                    : Long.compare(watched.lastLook, other.watched.lastLook);
        }
    }

    private Map<Threshold, Duration> thresholds = Map.of();
    private long lastSessions;
    /** Which servers could be read, how fully, and whether they refuse writes. */
    private List<String> lastAccess = List.of();

    List<Look> choose(
            Map<PoolId, Watched> pools,
            FleetSnapshot snapshot,
            WatchedServers servers,
            long now,
            FindingPolicy policy) {
        long longBorrow = policy.longBorrowMillis();
        long confirm = policy.millis(Threshold.CONFIRM_AFTER);
        long grace = policy.millis(Threshold.CLEAR_AFTER);
        if (!policy.thresholds().equals(thresholds)) {
            thresholds = policy.thresholds();
            pools.values().forEach(Watched::lookAgain);
        }
        long oversized = policy.millis(Threshold.OVERSIZED_AFTER);
        long sessions = hashOfSessions(snapshot);
        boolean sessionsChanged = sessions != lastSessions;
        lastSessions = sessions;
        List<String> access = snapshot.servers().stream()
                .map(server -> server.name()
                        + (server.fault() == null)
                        + server.missingGrant()
                        + servers.log(server.name()).refusals().isEmpty())
                .toList();
        boolean accessChanged = !access.equals(lastAccess);
        lastAccess = access;
        Set<String> silent = silentSources(snapshot);
        var due = new ArrayList<Due>();
        for (PoolReading pool : snapshot.pools()) {
            Watched watched = pools.computeIfAbsent(pool.id(), _ -> new Watched());
            boolean answered = !silent.contains(pool.id().source())
                    && !silent.contains(pool.info().source());
            watched.coverage.tick(answered, pool.phase() == PoolReading.Phase.STALE, now, confirm);
            if (watched.isBrieflyStale(pool, now, grace)) {
                continue;
            }
            if (pool.info().server() != null
                    && watched.heldAnyOf(servers.log(pool.info().server()).justEnded())) {
                watched.lookAgain();
            }
            boolean holdsLong = pool.sample().get(Metric.OLDEST_BORROW) >= longBorrow;
            watched.notice(pool, holdsLong, sessionsChanged, accessChanged, now, confirm);
            Turn turn = watched.turn(now, confirm, oversized);
            if (turn != null) {
                due.add(new Due(turn, watched, pool, holdsLong));
            }
        }
        Collections.sort(due);
        var looks = new ArrayList<Look>();
        var taken = new EnumMap<Turn, Integer>(Turn.class);
        for (Due next : due) {
            if (taken.merge(next.turn, 1, Integer::sum)
                    <= next.turn.perRound(snapshot.pools().size())) {
                boolean suspect = next.turn == Turn.SUSPECT || next.watched.restsOnSessions();
                looks.add(new Look(next.pool, suspect, next.holdsLong));
            }
        }
        return looks;
    }

    /** The sources and replicas that gave no answer in this tick. */
    private static Set<String> silentSources(FleetSnapshot snapshot) {
        var silent = new HashSet<String>();
        for (SourceStatus source : snapshot.sources()) {
            if (source.lastAnswer() < snapshot.time()) {
                silent.add(source.name());
            }
            source.replicas().stream()
                    .filter(replica -> replica.lastAnswer() < snapshot.time())
                    .forEach(replica -> silent.add(source.name() + "@" + replica.name()));
        }
        return silent;
    }

    /** A hash that changes when a session comes or goes, and for as long as one idles in a transaction. */
    private static long hashOfSessions(FleetSnapshot snapshot) {
        long hash = 0;
        for (ServerState server : snapshot.servers()) {
            hash = 31 * hash + Objects.hash(server.limits(), server.fault());
            for (ServerSession session : server.sessions()) {
                hash += session.key().id()
                        + (session.state() == ServerSession.State.IDLE_IN_TRANSACTION ? snapshot.time() : 0);
            }
        }
        return hash;
    }
}
