package dev.poolscope.pool;

import org.jspecify.annotations.Nullable;

/**
 * Where a pool runs.
 *
 * @param service the workspace's source, or the application that Prometheus's labels name
 * @param instance the pod, container, process or address; null for a service's pool, which runs in all of them
 * @param host the machine that {@code localhost} in its URL means; null for this one
 * @param process equal for two sources that read one process; null if unknown
 * @param servicePool the service's pool that this one is a replica of, or is; null for a pool that stands alone
 */
public record Origin(
        String service,
        @Nullable String instance,
        @Nullable PoolId servicePool,
        @Nullable String host,
        @Nullable String process) {
    public Origin(String service, @Nullable String instance, @Nullable PoolId servicePool) {
        this(service, instance, servicePool, null, null);
    }

    /** As a source gives it. The monitor adds the instance. */
    public static Origin of(PoolId pool) {
        return new Origin(pool.source(), null, null);
    }

    public boolean isReplica() {
        return servicePool != null && instance != null;
    }

    public boolean isService() {
        return servicePool != null && instance == null;
    }
}
