package dev.poolscope.cli;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;

/** What {@code watch --json} prints: the totals of each pool, then of each service's pool. Pools that ended long ago are printed early, to bound the memory. */
final class WatchSummary implements AutoCloseable {
    private static final int MAX_ENDED_POOLS = 5_000;

    private record Total(PoolInfo pool, Rollup rollup) {}

    private final Map<PoolId, Total> totals = new LinkedHashMap<>();
    private final Map<PoolId, Total> services = new LinkedHashMap<>();
    private final JsonOutput output;
    private final JsonGenerator json;

    WatchSummary(JsonOutput output) {
        this.output = output;
        json = output.start();
        json.writeStartObject().writeArrayPropertyStart("pools");
    }

    synchronized void add(FleetSnapshot snapshot, Predicate<PoolId> wanted) {
        List<PoolReading> pools =
                snapshot.pools().stream().filter(pool -> wanted.test(pool.id())).toList();
        pools.forEach(pool -> add(totals, pool));
        snapshot.services().stream()
                .filter(service -> wanted.test(service.id()))
                .forEach(service -> add(services, service.reading()));
        int excess = totals.size() - pools.size() - MAX_ENDED_POOLS;
        if (excess > 0) {
            Set<PoolId> present = pools.stream().map(PoolReading::id).collect(Collectors.toSet());
            for (var entries = totals.entrySet().iterator(); excess > 0; ) {
                Map.Entry<PoolId, Total> entry = entries.next();
                if (!present.contains(entry.getKey())) {
                    print(entry.getValue());
                    entries.remove();
                    excess--;
                }
            }
        }
    }

    private static void add(Map<PoolId, Total> sums, PoolReading pool) {
        sums.computeIfAbsent(pool.id(), _ -> new Total(pool.info(), new Rollup()))
                .rollup
                .add(pool.sample());
    }

    private void print(Total sum) {
        var fields = JsonOutput.about(sum.pool);
        Sample total = sum.rollup.result();
        Metric.ALL.forEach(metric -> fields.put(metric.column(), total.get(metric)));
        json.writePOJO(fields);
    }

    @Override
    public synchronized void close() {
        totals.values().forEach(this::print);
        json.writeEndArray().writeArrayPropertyStart("services");
        services.values().forEach(this::print);
        output.finish(json.writeEndArray().writeEndObject());
    }
}
