package dev.poolscope.pool;

import org.jspecify.annotations.Nullable;

/**
 * Where a pool ran and how it stood when a sample was taken. Null is unknown.
 *
 * @param servicePool as in {@link Origin}; a recording keeps it for the pool, and not with each sample
 */
public record PoolStatus(
        PoolId pool,
        @Nullable String service,
        @Nullable String instance,
        @Nullable String server,
        @Nullable PoolState state,
        @Nullable PoolId servicePool) {
    public PoolStatus(
            PoolId pool,
            @Nullable String service,
            @Nullable String instance,
            @Nullable String server,
            @Nullable PoolState state) {
        this(pool, service, instance, server, state, null);
    }

    public static PoolStatus of(PoolReading reading) {
        Origin origin = reading.info().origin();
        return new PoolStatus(
                reading.id(),
                origin.service(),
                origin.instance(),
                reading.info().server(),
                reading.state(),
                origin.servicePool());
    }

    public static PoolStatus unknown(PoolId pool) {
        return new PoolStatus(pool, null, null, null, null);
    }

    public PoolStatus withState(@Nullable PoolState other) {
        return other == state ? this : new PoolStatus(pool, service, instance, server, other, servicePool);
    }
}
