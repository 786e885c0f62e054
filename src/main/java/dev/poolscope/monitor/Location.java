package dev.poolscope.monitor;

import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where one source's pools run.
 *
 * @param service null unless the source is a replica
 * @param host see {@link Origin#host}
 * @param process see {@link Origin#process}
 */
record Location(
        @Nullable String service,
        String instance,
        @Nullable String host,
        @Nullable String process) {
    /** A Prometheus server, or a collector's page, has said itself which instance a pool is in. */
    Origin originOf(PoolInfo pool) {
        Origin given = pool.origin();
        String name = Objects.requireNonNullElse(given.instance(), instance);
        return service == null
                ? new Origin(given.service(), name, given.servicePool(), host, process)
                : new Origin(
                        given.isReplica() ? given.service() : service,
                        name,
                        new PoolId(service, pool.serviceId().name()),
                        host,
                        process);
    }
}
