package dev.poolscope.monitor;

import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One server whose sessions are seen, under whatever names, while pools are placed on it.
 *
 * @param settled the pools that are proven to use it
 * @param counted those that were only named for it, so that a count of its sessions decides
 */
record Site(ServerState state, FreeSessions free, List<Unplaced> settled, List<Unplaced> counted) {
    /** Each server that answers, by its identity, less the sessions of the hosted pools. */
    static Map<String, Site> all(FleetSnapshot fleet, List<Unplaced> hosted) {
        Map<String, List<ServerState>> byIdentity = fleet.servers().stream()
                .filter(server -> server.fault() == null)
                .collect(Collectors.groupingBy(ServerState::identity, LinkedHashMap::new, Collectors.toList()));
        var sites = new LinkedHashMap<String, Site>();
        byIdentity.forEach((identity, names) -> {
            List<SessionMatcher.Pool> own = hosted.stream()
                    .filter(pool -> pool.open() > 0
                            && names.stream()
                                    .anyMatch(server ->
                                            server.name().equals(pool.info().server())))
                    .map(Unplaced::sessions)
                    .toList();
            ServerState state = names.getFirst();
            sites.put(identity, new Site(state, new FreeSessions(state, own), new ArrayList<>(), new ArrayList<>()));
        });
        return sites;
    }

    boolean hasSessionsOf(Unplaced pool) {
        long found = free.matcher.views(pool.sessions()).stream()
                .filter(view -> view.session() != null)
                .count();
        return found > 0 && 2 * found >= pool.sessions().connections().size();
    }
}
