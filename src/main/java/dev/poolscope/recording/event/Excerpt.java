package dev.poolscope.recording.event;

import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Moments;
import dev.poolscope.util.SqlForm;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Some pools over a range of time, live or from a recording: what an export is made of.
 *
 * @param pools with a service's pool in place of its replicas, so that nothing is in it twice
 * @param from epoch milliseconds; both ends are included
 */
public record Excerpt(Histories histories, Events events, List<PoolId> pools, long from, long to) {
    /** Keeps only the events of these pools in the range, and their statements in that form. */
    public static Excerpt of(Histories histories, Events all, List<PoolId> pools, long from, long to, SqlForm sql) {
        Moments.requireOrder(from, to);
        Set<PoolId> chosen = Set.copyOf(pools);
        var shownAs = new HashMap<PoolId, PoolId>();
        var concerned = new HashSet<>(chosen);
        histories.samples().services().forEach((service, replicas) -> {
            if (chosen.contains(service) || (!replicas.isEmpty() && chosen.containsAll(replicas))) {
                replicas.forEach(replica -> shownAs.put(replica, service));
                concerned.addAll(replicas);
            }
            // A replica's findings are its service's.
            if (replicas.stream().anyMatch(chosen::contains)) {
                concerned.add(service);
            }
        });
        return new Excerpt(
                histories.withSql(sql),
                all.about(concerned::contains).within(from, to).withSql(sql),
                pools.stream()
                        .map(pool -> shownAs.getOrDefault(pool, pool))
                        .distinct()
                        .toList(),
                from,
                to);
    }

    /** The real pools: those that stand alone, and each service's replicas. */
    public List<PoolId> members() {
        return timeline().members(pools);
    }

    public Timeline timeline() {
        return histories.samples();
    }

    /** The same over another range. */
    public Excerpt during(long start, long end) {
        return new Excerpt(histories, events.within(start, end), pools, start, end);
    }
}
