package dev.poolscope.testing;

import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.SourceKind;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** For each library, settings under which it leaves an idle connection alone for hours. */
    public static final Map<PoolLibrary, String> UNTENDED = Map.of(
            PoolLibrary.UCP,
                    "minPoolSize=2 maxConnectionReuseTime=0 inactiveConnectionTimeout=60 timeoutCheckInterval=30",
            PoolLibrary.TOMCAT,
                    "minIdle=10 maxAge=0 testWhileIdle=false timeBetweenEvictionRunsMillis=5000 validationInterval=3000 minEvictableIdleTimeMillis=60000",
            PoolLibrary.DBCP2,
                    "maxTotal=8 maxIdle=8 maxConnLifetimeMillis=-1 timeBetweenEvictionRunsMillis=-1 testWhileIdle=false numTestsPerEvictionRun=3 minEvictableIdleTimeMillis=1800000",
            PoolLibrary.AGROAL,
                    "min-size=2 max-lifetime=0 background-validation-interval=0 idle-removal-interval=300000",
            PoolLibrary.C3P0,
                    "minPoolSize=3 maxConnectionAge=0 maxIdleTime=0 idleConnectionTestPeriod=0 maxIdleTimeExcessConnections=0",
            PoolLibrary.DRUID,
                    "minIdle=2 phyTimeoutMillis=-1 keepAlive=false keepAliveBetweenTimeMillis=120000 timeBetweenEvictionRunsMillis=60000 minEvictableIdleTimeMillis=1800000 maxEvictableIdleTimeMillis=25200000");

    /** An attached pool with settings such as {@code "maxActive=8 maxWait=-1"}. */
    public static PoolInfo of(PoolLibrary library, String settings) {
        Map<String, String> values = Stream.of(settings.strip().split(" "))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return new PoolInfo(
                        new PoolId("app", "orders"),
                        SourceKind.AGENT,
                        null,
                        null,
                        null,
                        library.description().read(values),
                        Map.of(),
                        Map.of())
                .withLibrary(library);
    }
}
