package dev.poolscope.change;

import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Pooler;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The slot guard's rule for the client limits of an attached PgBouncer. */
record PoolerSlots(Pooler pooler) {
    /** Of the pooler that this URL names. */
    static Optional<PoolerSlots> at(@Nullable String url, List<Pooler> poolers) {
        return JdbcUrl.observed(url)
                .flatMap(parsed -> poolers.stream()
                        .filter(pooler -> new Host(pooler.host(), pooler.port())
                                .canonical()
                                .toString()
                                .equals(parsed.serverKey()))
                        .findFirst())
                .map(PoolerSlots::new);
    }

    /** How many more clients of this login it admits. */
    int free(Step.Demand demand) {
        return pooler.limits().stream()
                .filter(limit -> counts(limit, demand))
                .mapToInt(PoolerSlots::left)
                .min()
                .orElseThrow();
    }

    Optional<String> objection(List<Step.Demand> demands) {
        return pooler.limits().stream()
                .flatMap(limit -> {
                    int clients = demands.stream()
                            .filter(demand -> counts(limit, demand))
                            .mapToInt(Step.Demand::sessions)
                            .sum();
                    return 2L * clients <= left(limit)
                            ? Stream.empty()
                            : Stream.of("This may add " + Words.count(clients, "client") + " to PgBouncer at "
                                    + new Host(pooler.host(), pooler.port()) + ", whose " + limit.setting() + " leaves "
                                    + Words.count(left(limit), "free slot") + SlotGuard.share(clients, left(limit)));
                })
                .findFirst();
    }

    /** What its server may see of the demands, since the pooler opens only so many more sessions for all of them. */
    List<Step.Demand> behind(List<Step.Demand> demands) {
        long room = pooler.upstreams().stream()
                .mapToLong(upstream ->
                        upstream.bounded() ? Math.max(0, upstream.ceiling() - upstream.open()) : Integer.MAX_VALUE)
                .sum();
        var passed = new ArrayList<Step.Demand>();
        for (Step.Demand demand : demands) {
            // Clients that leave need not free any session.
            int sessions = Math.clamp(room, 0, Math.max(0, demand.sessions()));
            room -= sessions;
            passed.add(new Step.Demand(
                    demand.server(), demand.url(), demand.user(), sessions, demand.hosted(), demand.attached()));
        }
        return passed;
    }

    /** A login that is unknown counts against every limit. */
    private static boolean counts(Pooler.ClientCap limit, Step.Demand demand) {
        return new SessionLogin(SlotGuard.userOf(demand), SlotGuard.databaseOf(demand))
                .mayBeUnder(new SessionLogin(limit.user(), limit.database()));
    }

    private static int left(Pooler.ClientCap limit) {
        return Math.max(0, limit.limit() - limit.clients());
    }
}
