package dev.poolscope.budget;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.testing.PoolInfos;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Small made-up fleets for the budget's arithmetic. */
final class Fleets {
    static final String URL = "jdbc:postgresql://db:5432/shop";

    private Fleets() {}

    static PoolReading hosted(String name, int maximum) {
        return hosted(name, PoolSettings.DEFAULTS.withSize(maximum, maximum), "main", URL, "app");
    }

    static PoolReading hosted(String name, PoolSettings settings, @Nullable String server, String url, String user) {
        var info =
                new PoolInfo(PoolId.hosted(name), SourceKind.HOSTED, server, url, user, settings, Map.of(), Map.of());
        return new PoolReading(info, PoolReading.Phase.STOPPED, Sample.at(0).build(), null);
    }

    /** A running pool that is known by its metrics alone; a maximum of NaN is unknown. */
    static PoolReading attached(String name, @Nullable String group, double maximum, int open) {
        var info = PoolInfos.replicaOf(
                group,
                new PoolInfo(
                        new PoolId("fleet", name),
                        SourceKind.PROMETHEUS,
                        "main",
                        null,
                        null,
                        PoolSettings.DEFAULTS,
                        Map.of(),
                        Map.of()));
        return new PoolReading(
                info,
                PoolReading.Phase.RUNNING,
                Sample.at(0)
                        .set(Metric.MAX_SIZE, maximum)
                        .set(Metric.TOTAL, open)
                        .build(),
                null);
    }

    static ServerState server(String name, int usable, Map<String, Integer> perUser, List<ServerSession> sessions) {
        return new ServerState(
                name,
                "the one server",
                "PostgreSQL 15",
                new ServerLimits(usable, "as set", perUser, Map.of()),
                sessions,
                null,
                null,
                null);
    }

    static ServerState server(int usable) {
        return server("main", usable, Map.of(), List.of());
    }

    static List<ServerSession> sessions(int count, String user, String application) {
        return IntStream.range(0, count)
                .mapToObj(id -> new ServerSession(
                        new SessionKey(id, 0, 1),
                        user,
                        "shop",
                        application,
                        null,
                        0,
                        ServerSession.State.IDLE,
                        null,
                        null,
                        List.of(),
                        0,
                        0))
                .toList();
    }

    static FleetSnapshot fleet(ServerState server, List<PoolReading> pools) {
        return new FleetSnapshot(0, pools, List.of(server), List.of());
    }

    static ServerBudget budget(ServerState server, PoolReading... pools) {
        return Budget.of(fleet(server, List.of(pools))).getFirst();
    }
}
