package dev.poolscope.ui.pools;

import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolState;
import java.util.List;
import java.util.Locale;

/** What is typed above the pool table. Every word has to occur in a pool's name, source, replica, server or state. */
record PoolFilter(String typed, List<String> words) {
    static PoolFilter of(String typed) {
        return new PoolFilter(
                typed,
                typed.isBlank()
                        ? List.of()
                        : List.of(typed.strip().toLowerCase(Locale.ROOT).split("\\s+")));
    }

    boolean matches(PoolRow row) {
        if (words.isEmpty()) {
            return true;
        }
        PoolInfo info = row.reading().info();
        String text = Totals.sentence(
                info.id().name(),
                info.id().source(),
                info.origin().instance(),
                info.server(),
                row.stateLabel(),
                row.rank() == PoolState.HEALTHY ? null : row.rank().label());
        return words.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
    }
}
