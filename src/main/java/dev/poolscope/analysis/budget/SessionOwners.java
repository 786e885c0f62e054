package dev.poolscope.analysis.budget;

import dev.poolscope.model.PoolId;
import dev.poolscope.model.ServerSession;
import dev.poolscope.model.SessionTag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts a server's sessions into those of known pools and the rest. */
final class SessionOwners {
    private SessionOwners() {}

    /** Oracle shows in upper case a user name that was typed in lower. */
    static boolean sameUser(@Nullable String typed, @Nullable String shown) {
        return typed != null
                && (typed.equals(shown) || typed.toUpperCase(Locale.ROOT).equals(shown));
    }

    /** The names of the hosted pools among the lines, by the tag that their sessions carry. */
    static Map<String, String> tags(List<PoolLine> lines) {
        return lines.stream()
                .flatMap(line -> line.pools().stream())
                .filter(PoolId::isHosted)
                .collect(Collectors.toMap(pool -> SessionTag.of(pool.name()), PoolId::name, (first, second) -> first));
    }

    /**
     * Hosted pools claim the sessions that carry their tag. Any pool then claims as many more of its user and database
     * as it says it holds, which gives the right count although not the very sessions.
     */
    static List<ServerSession> unclaimed(List<ServerSession> sessions, List<PoolLine> lines) {
        Map<String, String> tags = tags(lines);
        var tagged = new HashSet<String>();
        var rest = new ArrayList<ServerSession>();
        for (ServerSession session : sessions) {
            String pool = tags.get(session.application());
            if (pool == null) {
                rest.add(session);
            } else {
                tagged.add(pool);
            }
        }
        List<PoolLine> mostSpecificFirst = lines.stream()
                .sorted(Comparator.comparing((PoolLine line) -> line.user() == null)
                        .thenComparing(line -> line.database() == null))
                .toList();
        for (PoolLine line : mostSpecificFirst) {
            int wanted = tagged.contains(line.name()) ? 0 : line.open();
            for (int i = rest.size() - 1; i >= 0 && wanted > 0; i--) {
                if (couldBelong(rest.get(i), line)) {
                    rest.remove(i);
                    wanted--;
                }
            }
        }
        return rest;
    }

    static boolean isMonitor(ServerSession session) {
        return SessionTag.MONITOR.equals(session.application());
    }

    private static boolean couldBelong(ServerSession session, PoolLine line) {
        return !isMonitor(session)
                && (line.user() == null || sameUser(line.user(), session.user()))
                && (line.database() == null || line.database().equals(session.database()));
    }
}
