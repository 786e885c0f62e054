package dev.poolscope.ui.pools;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolState;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Words;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Figures and sentences about several pools together. */
final class Totals {
    private Totals() {}

    /** Counts add up; of times, the worst pool's is taken. NaN if no pool knows the metric. */
    static double combined(List<PoolReading> pools, Metric metric) {
        double result = Double.NaN;
        for (PoolReading pool : pools) {
            double value = pool.sample().get(metric);
            if (Double.isNaN(result)) {
                result = value;
            } else if (!Double.isNaN(value)) {
                result = metric.unit() == Metric.Unit.COUNT ? result + value : Math.max(result, value);
            }
        }
        return result;
    }

    /** Such as "3 queuing · 1 stopped"; healthy and busy pools are left out. */
    static String states(List<PoolReading> pools) {
        var counts = new EnumMap<PoolState, Integer>(PoolState.class);
        pools.forEach(pool -> counts.merge(pool.state(), 1, Integer::sum));
        counts.keySet().removeAll(EnumSet.of(PoolState.HEALTHY, PoolState.BUSY));
        return counts.entrySet().stream()
                .map(entry -> Metric.TOTAL.format(entry.getValue()) + " "
                        + entry.getKey().label().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" · "));
    }

    static String summary(FleetSnapshot snapshot) {
        String servers = snapshot.servers().size() > 2
                ? Words.count(snapshot.servers().size(), "server")
                : snapshot.servers().stream().map(Totals::slots).collect(Collectors.joining(" · "));
        List<PoolReading> pools = snapshot.merged();
        long replicas = snapshot.services().stream()
                .filter(service -> service.members().size() > 1)
                .flatMap(service -> service.members().stream())
                .map(pool -> pool.info().origin())
                .map(origin -> origin.service() + "\n" + origin.instance())
                .distinct()
                .count();
        return sentence(
                Words.count(pools.size(), "pool"),
                replicas == 0 ? null : Words.count(replicas, "replica"),
                states(pools),
                servers);
    }

    /** Joins the parts that are there. */
    static String sentence(@Nullable String... parts) {
        return Stream.of(parts).filter(part -> part != null && !part.isEmpty()).collect(Collectors.joining(" · "));
    }

    /** The real pools: each service gives its replicas. */
    static List<PoolReading> members(FleetSnapshot snapshot, List<PoolReading> pools) {
        return pools.stream()
                .flatMap(pool ->
                        pool.info().origin().isService() ? snapshot.members(pool.id()).stream() : Stream.of(pool))
                .toList();
    }

    /** False for a service with one replica, which reads as a plain pool. */
    static boolean isReplicated(FleetSnapshot snapshot, PoolId pool) {
        return snapshot.service(pool)
                .filter(service -> service.members().size() != 1)
                .isPresent();
    }

    static List<PoolId> ids(List<PoolReading> pools) {
        return pools.stream().map(PoolReading::id).toList();
    }

    static String use(double active, double maximum) {
        return Metric.ACTIVE.format(active) + "/" + Metric.MAX_SIZE.format(maximum);
    }

    private static String slots(ServerState server) {
        ServerLimits limits = server.limits();
        if (server.fault() != null || limits == null) {
            return "server " + server.name() + ": sessions unknown";
        }
        return "server " + server.name() + ": " + server.sessions().size() + " of " + limits.usable() + " sessions";
    }
}
