package dev.poolscope.ui.pools;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Which rows of the pool table are selected, as rows come and go. */
final class RowSelection {
    private Set<PoolRow> chosen = Set.of();
    /** The first samples show which pool is worst, so the top row stays selected until the user chooses. */
    private int ticksToFollow = 6;

    boolean contains(PoolRow row) {
        return chosen.contains(row);
    }

    void set(Collection<PoolRow> rows) {
        stopFollowing();
        chosen = Set.copyOf(rows);
    }

    void tick() {
        ticksToFollow = Math.max(0, ticksToFollow - 1);
    }

    void stopFollowing() {
        ticksToFollow = 0;
    }

    /** A selected replica that has ended or is folded away leaves its service selected; failing that, the first pool is. */
    void keepWithin(List<PoolRow> rows) {
        Set<PoolRow> shown = Set.copyOf(rows);
        Set<PoolRow> left = chosen.stream().filter(shown::contains).collect(Collectors.toSet());
        chosen = left.isEmpty()
                ? chosen.stream()
                        .flatMap(row -> row.parent().stream())
                        .filter(shown::contains)
                        .collect(Collectors.toSet())
                : left;
        if (ticksToFollow > 0 || chosen.isEmpty()) {
            chosen = rows.stream().filter(row -> !row.isGroup()).limit(1).collect(Collectors.toSet());
        }
    }
}
