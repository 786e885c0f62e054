package dev.poolscope.monitor.history;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.pool.Sample;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Samples that can be read back, live or from a recording. Times are epoch milliseconds, both ends included. */
public interface Timeline {
    /** The real pools, each replica's among them, so that nothing is in it twice. */
    List<PoolId> pools();

    /** Each service's pool, whose merged samples are read like any pool's, with its replicas, ended ones too. */
    Map<PoolId, List<PoolId>> services();

    /** These pools, with each service's pool replaced by its replicas. */
    default List<PoolId> members(Collection<PoolId> pools) {
        Map<PoolId, List<PoolId>> services = services();
        return pools.stream()
                .flatMap(pool -> services.getOrDefault(pool, List.of(pool)).stream())
                .distinct()
                .toList();
    }

    /** The real pools and the services' pools, in order. */
    default List<PoolId> poolsAndServices() {
        return Stream.concat(services().keySet().stream(), pools().stream())
                .sorted()
                .toList();
    }

    /** Hands over one pool's samples, oldest first, at the finest detail that is kept. */
    void scan(PoolId pool, long from, long to, Consumer<Sample> receiver);

    /** The same for several pools, which a recording reads in one pass. */
    default void scan(Map<PoolId, Consumer<Sample>> receivers, long from, long to) {
        receivers.forEach((pool, receiver) -> scan(pool, from, to, receiver));
    }

    /** Hands over the samples of several pools in time order. */
    void scan(List<PoolId> pools, long from, long to, BiConsumer<PoolStatus, Sample> receiver);

    /** One pool's samples in a range, combined as {@link Rollup} does; all unknown if there are none. */
    default Sample summary(PoolId pool, long from, long to) {
        var rollup = new Rollup();
        scan(pool, from, to, rollup::add);
        return rollup.result();
    }

    /** One trace for each metric, in their order, reduced for a chart that is {@code columns} pixels wide. Counts are per interval at every zoom: a roll-up shows its busiest. */
    List<Trace> traces(PoolId pool, List<Metric> metrics, long from, long to, int columns);

    /** The same for several pools, which a recording reads in one pass. */
    default Map<PoolId, List<Trace>> traces(Map<PoolId, List<Metric>> metrics, long from, long to, int columns) {
        var traces = new HashMap<PoolId, List<Trace>>();
        metrics.forEach((pool, own) -> traces.put(pool, traces(pool, own, from, to, columns)));
        return traces;
    }
}
