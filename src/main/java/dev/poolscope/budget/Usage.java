package dev.poolscope.budget;

import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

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
        for (PoolLine line : server.lines()) {
            for (PoolId pool : line.pools()) {
                var meter = new DemandMeter();
                meters.put(pool, meter);
                receivers.put(pool, sample -> {
                    meter.add(sample);
                    if (sample.has(Metric.ACTIVE)) {
                        inUseByTime.merge(sample.time(), DemandMeter.inUse(sample), Double::sum);
                    }
                });
            }
        }
        history.scan(receivers, from, to);
        var demands = new HashMap<PoolId, Demand>();
        meters.forEach((pool, meter) -> meter.result().ifPresent(demand -> demands.put(pool, demand)));
        return demands.isEmpty()
                ? NONE
                : new Usage(
                        Map.copyOf(demands),
                        inUseByTime.values().stream().mapToInt(Double::intValue).max());
    }

    /** That of its busiest replica, since all get one size. */
    public Optional<Demand> demandOf(PoolLine line) {
        return line.pools().stream().map(demands::get).filter(Objects::nonNull).reduce(Demand::atLeast);
    }
}
