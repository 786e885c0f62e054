package dev.poolscope.pool;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values to be written into an application's configuration.
 *
 * @param library null if it is not known
 * @param values under the library's own keys, in order
 * @param dataSource the name under which Quarkus configures the pool; null for its default one, or if not known
 */
public record PoolConfig(
        @Nullable PoolLibrary library,
        Map<String, String> values,
        @Nullable String dataSource) {
    /** What gives a pool with these settings that size at its next start. */
    public static PoolConfig sized(@Nullable PoolLibrary library, PoolSettings before, PoolSize size) {
        return new PoolConfig(
                library,
                library == null
                        ? LibraryDescription.values("maximum", size.maximum(), "minimum", size.minimumIdle())
                        : library.description().sized(before, size),
                before.own().get(AgroalDescription.DATA_SOURCE));
    }
}
