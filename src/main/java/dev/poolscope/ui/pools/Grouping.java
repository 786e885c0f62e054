package dev.poolscope.ui.pools;

import dev.poolscope.pool.PoolInfo;
import java.util.Objects;
import java.util.regex.Pattern;

/** How the pool table is divided. */
enum Grouping {
    NONE("No groups"),
    SERVER("Group by server"),
    SOURCE("Group by source"),
    PREFIX("Group by name prefix");

    private static final Pattern LAST_PART = Pattern.compile("([-_.:/][^-_.:/]*|\\d+)$");

    private final String label;

    Grouping(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    String groupOf(PoolInfo pool) {
        return switch (this) {
            case NONE -> "";
            case SERVER -> Objects.requireNonNullElse(pool.server(), "Server unknown");
            case SOURCE -> pool.id().source();
            case PREFIX -> LAST_PART.matcher(pool.id().name()).replaceFirst("");
        };
    }
}
