package dev.poolscope.monitor;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Prometheus scrapes each replica at a moment of its own. A service's counts wait until all have been scraped, since
 * one replica's alone would pass for the service's rate.
 */
final class ScrapeRounds {
    private final Map<PoolId, PoolReading> waiting = new LinkedHashMap<>();

    /** The scrapes of a round that has ended with these readings; else none. Each is returned once. */
    List<PoolReading> add(List<PoolReading> running) {
        List<PoolReading> fresh = running.stream()
                .filter(pool -> pool.sample().has(Metric.INTERVAL))
                .toList();
        // A second scrape of one replica ends the round too: the others are scraped less often, or give no counts.
        List<PoolReading> ended = fresh.stream().anyMatch(pool -> waiting.containsKey(pool.id())) ? take() : List.of();
        fresh.forEach(pool -> waiting.put(pool.id(), pool));
        return ended.isEmpty() && running.stream().allMatch(pool -> waiting.containsKey(pool.id())) ? take() : ended;
    }

    private List<PoolReading> take() {
        List<PoolReading> round = List.copyOf(waiting.values());
        waiting.clear();
        return round;
    }
}
