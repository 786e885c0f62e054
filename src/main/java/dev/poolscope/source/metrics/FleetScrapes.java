package dev.poolscope.source.metrics;

import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.Sample;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Follows the pools of a Prometheus server from moment to moment, so that each scrape is counted once. */
final class FleetScrapes {
    /**
     * A pool's newest scrape.
     *
     * @param sample carries the time of the scrape
     * @param isNew whether the moment before had an older one
     */
    record Scrape(ScrapedPool pool, Sample sample, Histograms histograms, boolean isNew) {}

    private final List<String> groupBy;
    private Map<PoolKey, Scrape> newest = Map.of();

    FleetScrapes(List<String> groupBy) {
        this.groupBy = groupBy;
    }

    Collection<Scrape> advanceTo(Moment moment) {
        var next = new LinkedHashMap<PoolKey, Scrape>();
        for (ScrapedPool pool : moment.series().pools(groupBy)) {
            long time = moment.scrapeTimes().getOrDefault(pool.key(), moment.time());
            Scrape before = newest.get(pool.key());
            if (before == null) {
                next.put(
                        pool.key(), new Scrape(pool, pool.figures().gauges(time).build(), Histograms.NONE, true));
            } else if (time > before.sample().time()) {
                Sample sample = pool.figures().since(before.pool().figures(), time, (double)
                        (time - before.sample().time()));
                next.put(
                        pool.key(),
                        new Scrape(
                                pool,
                                sample,
                                pool.figures().histogramsSince(before.pool().figures(), sample),
                                true));
            } else {
                next.put(pool.key(), new Scrape(before.pool(), before.sample(), before.histograms(), false));
            }
        }
        newest = next;
        return next.values();
    }

    boolean isEmpty() {
        return newest.isEmpty();
    }

    void forget() {
        newest = Map.of();
    }
}
