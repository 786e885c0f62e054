package dev.poolscope.budget;

import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How the pools of one server were used over a stretch of time.
 *
 * @param peak the highest sum of their peak use within one sample; empty if none was seen running
 */
public record Usage(Map<PoolId, Demand> demands, OptionalInt peak) {
    public static final Usage NONE = new Usage(Map.of(), OptionalInt.empty());

    /** Times are epoch milliseconds. */
    public static Usage of(ServerBudget server, Timeline history, long from, long to) {
        var meters = new HashMap<PoolId, DemandMeter>();
        var receivers = new HashMap<PoolId, Consumer<Sample>>();
        var inUseByTime = new HashMap<Long, Double>();
        Map<PoolId, List<PoolId>> services = history.services();
        Function<PoolLine, List<PoolId>> replicasOf =
                line -> line.service() == null ? List.of() : services.getOrDefault(line.service(), List.of());
        server.lines().stream()
                .flatMap(line -> Stream.of(line.pools(), line.parts(), replicasOf.apply(line)))
                .flatMap(List::stream)
                .forEach(pool -> {
                    var meter = new DemandMeter();
                    meters.put(pool, meter);
                    receivers.put(pool, sample -> {
                        meter.add(sample);
                        if (sample.has(Metric.ACTIVE)) {
                            inUseByTime.merge(sample.time(), DemandMeter.inUse(sample), Double::sum);
                        }
                    });
                });
        history.scan(receivers, from, to);
        var demands = new HashMap<PoolId, Demand>();
        meters.forEach((pool, meter) -> meter.result().ifPresent(demand -> demands.put(pool, demand)));
        for (PoolLine line : server.lines()) {
            // The replicas that a deploy has replaced show what the new ones will be asked for.
            for (PoolId replica : replicasOf.apply(line)) {
                Demand ended = line.pools().contains(replica) ? null : demands.remove(replica);
                if (ended != null) {
                    demands.merge(
                            line.pools().getFirst(), new Demand(ended.load(), ended.peak(), false), Demand::atLeast);
                }
            }
        }
        return demands.isEmpty()
                ? NONE
                : new Usage(
                        Map.copyOf(demands),
                        inUseByTime.values().stream().mapToInt(Double::intValue).max());
    }

    /** That of its busiest replica, since all get one size; for a PgBouncer, the sum over its pools. */
    public Optional<Demand> demandOf(PoolLine line) {
        return demandsOf(line.pools())
                .reduce(Demand::atLeast)
                .or(() -> demandsOf(line.parts()).reduce(Demand::plus));
    }

    private Stream<Demand> demandsOf(List<PoolId> pools) {
        return pools.stream().map(demands::get).filter(Objects::nonNull);
    }
}
