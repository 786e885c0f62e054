package dev.poolscope.source.metrics;

import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the targets that Prometheus fails to scrape and that may have pools. Their series just vanish. */
final class DownTargets {
    static final int MAX_TARGETS = 1_000;
    private static final int MAX_NAMED = 5;

    private final PromQuery query;
    private final List<String> groupBy;
    private Set<Map<String, String>> lastDown = Set.of();
    private Set<Map<String, String>> hadPools = Set.of();

    DownTargets(PromQuery query, List<String> groupBy) {
        this.query = query;
        this.groupBy = Stream.concat(Stream.of("job"), groupBy.stream()).toList();
    }

    /** The reason for a gap, if a target in {@code down} lately had a pool or is a replica of one that has. */
    Optional<String> gap(Set<Map<String, String>> down, List<ScrapedPool> pools) {
        if (down.size() > MAX_TARGETS) {
            return Optional.of(
                    "Prometheus cannot scrape over 1,000 targets, so pools may be missing; give a selector.");
        }
        // Looking back costs the server more, so it is asked only when the set changes.
        if (!down.equals(lastDown)) {
            hadPools = down.isEmpty() ? Set.of() : query.downTargetsThatHadPools();
            lastDown = down;
        }
        List<String> names = down.stream()
                .filter(target -> hadPools.contains(target) || pools.stream().anyMatch(pool -> isReplica(target, pool)))
                .map(target -> target.get("job") + "@" + target.get("instance"))
                .sorted()
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of("Prometheus cannot scrape "
                        + Words.some(names, MAX_NAMED)
                        + " (up is 0), so pools are missing; repair the scrape, or leave it out with the selector.");
    }

    /** A label that the application adds itself is not on its target, so only those that the target has can differ. */
    private boolean isReplica(Map<String, String> target, ScrapedPool pool) {
        return groupBy.stream()
                .filter(target::containsKey)
                .allMatch(label ->
                        Objects.equals(target.get(label), pool.key().labels().get(label)));
    }
}
