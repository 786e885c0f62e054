package dev.poolscope.sizing;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The samples of a pool's replicas that advice may rest on, whether or not a deploy is replacing them.
 *
 * @param samples of each replica outside its warm-up; those that have ended count until a running one has a minute
 * @param warmingUp how many running replicas have nothing else yet
 * @param steady how many run when old and new ones do not overlap
 * @param sharing how many shared the traffic while they were watched
 */
record ReplicaHistory(Map<PoolId, List<Sample>> samples, int warmingUp, int steady, int sharing) {

    /** A new replica has cold code and caches, and may not have its share of the traffic. */
    static final Duration WARM_UP = Duration.ofMinutes(1);

    /** Replicas that already run are attached within this time of the first. */
    private static final long ATTACH_MILLIS = 30_000;

    /** After this long, further replicas are taken to stay. */
    private static final long MAX_OVERLAP_MILLIS = Duration.ofMinutes(5).toMillis();

    /** A watch that is just as long as the span has its first sample this soon in it. */
    private static final long SLACK_MILLIS = 3_000;

    /**
     * Times are epoch milliseconds.
     *
     * @param history of the running and the ended replicas, from a warm-up before {@code from}
     * @param stated how many the deployment asks for, or {@link Integer#MAX_VALUE}
     */
    static ReplicaHistory of(Map<PoolId, List<Sample>> history, List<PoolId> running, int stated, long from, long now) {
        long first = history.values().stream()
                .filter(all -> !all.isEmpty())
                .mapToLong(all -> all.getFirst().time())
                .min()
                .orElse(now);
        long attached = first <= from + SLACK_MILLIS
                ? Math.min(from + SLACK_MILLIS, first + ATTACH_MILLIS)
                : first + ATTACH_MILLIS;
        long before = Math.max(attached, now - MAX_OVERLAP_MILLIS);

        var samples = new LinkedHashMap<PoolId, List<Sample>>();
        int warmingUp = 0;
        int ranBefore = 0;
        for (var replica : history.entrySet()) {
            List<Sample> all = replica.getValue();
            boolean runs = running.contains(replica.getKey());
            long start = all.isEmpty() ? now : all.getFirst().time();
            long warm = start <= attached ? from : Math.max(from, start + WARM_UP.toMillis());
            samples.put(
                    replica.getKey(),
                    all.stream().filter(sample -> sample.time() >= warm).toList());
            if (runs && warm > now) {
                warmingUp++;
            }
            if (start <= before && (runs || (!all.isEmpty() && all.getLast().time() >= before))) {
                ranBefore++;
            }
        }
        // The version before may have used its connections differently.
        if (running.stream().anyMatch(replica -> isLong(samples.getOrDefault(replica, List.of())))) {
            samples.keySet().retainAll(running);
        }
        int sharing = ranBefore == 0 ? running.size() : Math.min(ranBefore, running.size());
        return new ReplicaHistory(samples, warmingUp, Math.min(sharing, stated), sharing);
    }

    private static boolean isLong(List<Sample> samples) {
        return !samples.isEmpty()
                && samples.getLast().time() - samples.getFirst().time() >= WARM_UP.toMillis();
    }
}
