package dev.poolscope.testing;

import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.SourceKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class PoolInfos {
    private PoolInfos() {}

    /** A pool with the default settings, of which nothing else is known. */
    public static PoolInfo bare(PoolId id, SourceKind kind) {
        return new PoolInfo(id, kind, null, null, null, PoolSettings.DEFAULTS, Map.of(), Map.of());
    }

    /** Makes it a replica of its source's pool of that name, unless the name is null. */
    public static PoolInfo replicaOf(@Nullable String servicePool, PoolInfo pool) {
        PoolId id = pool.id();
        return servicePool == null
                ? pool
                : pool.withOrigin(new Origin(id.source(), id.name(), new PoolId(id.source(), servicePool)));
    }
}
