package dev.poolscope.source.jmx;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;

/** The pools that an application publishes as MBeans. */
public final class JmxSource extends RemoteSource {
    private static final int MAX_POOLS = 1_000;
    private static final String DBCP = "org.apache.commons.dbcp2";
    private static final ObjectName HIKARI = JmxLink.name("com.zaxxer.hikari:*");

    private final JmxLink link;
    private volatile Map<String, JmxPool> pools = Map.of();
    private volatile Map<String, LibraryPool> others = Map.of();

    public JmxSource(String name, JmxLink link) {
        super(name, SourceKind.JMX);
        this.link = link;
    }

    @Override
    public List<PoolReading> poll() {
        pools = link.call(this::find);
        Set<String> domains = link.call(beans -> Set.of(beans.getDomains()));
        others = link.call(beans -> findOthers(beans, domains));
        boolean dbcpUnread = domains.contains(DBCP)
                && others.values().stream().noneMatch(pool -> pool.library() == PoolLibrary.DBCP2);
        setGaps(
                dbcpUnread
                        ? Stream.of(
                                "It has a data source of Commons DBCP 2 whose pool has not started, or has no jmxName.")
                        : Stream.empty());
        if (pools.size() + others.size() > MAX_POOLS) {
            throw new TargetException(Fault.Kind.OTHER, link.label() + " has more than 1,000 pools.");
        } else if (pools.isEmpty() && others.isEmpty() && !dbcpUnread) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    "No pool is published in " + link.label() + "; one of HikariCP appears once it has started with"
                            + " registerMbeans=true (in Spring Boot, spring.datasource.hikari.register-mbeans).");
        }
        var readings = new ArrayList<PoolReading>();
        pools.values()
                .forEach(pool -> readIfOpen(beans -> pool.read(name(), beans)).ifPresent(readings::add));
        others.forEach((name, pool) ->
                readIfOpen(beans -> pool.read(new PoolId(name(), name), beans)).ifPresent(readings::add));
        return readings;
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        LibraryPool other = others.get(pool);
        if (other != null) {
            return new Capability.Missing<>("Over plain JMX a pool of "
                    + other.library().label() + " is only read; attach the agent with pid:N or -javaagent.");
        }
        JmxPool found = pools.get(pool);
        return found == null
                ? new Capability.Missing<>(name() + " has no pool named " + pool + ".")
                : Capability.of(
                        feature,
                        found,
                        "Plain JMX shows no single connections; attach the agent with pid:N or -javaagent.");
    }

    @Override
    public void close() {
        link.close();
    }

    private Map<String, JmxPool> find(MBeanServerConnection beans) throws IOException, JMException {
        var found = new TreeMap<String, JmxPool>();
        for (ObjectName bean : beans.queryNames(HIKARI, null)) {
            JmxPool.at(bean, link).ifPresent(pool -> found.put(pool.name(), pool));
        }
        return found;
    }

    /** By a name that no other pool has. A pool is kept from poll to poll, since it remembers its counters. */
    private Map<String, LibraryPool> findOthers(MBeanServerConnection beans, Set<String> domains)
            throws IOException, JMException {
        Map<ObjectName, LibraryPool> known =
                others.values().stream().collect(Collectors.toMap(LibraryPool::bean, pool -> pool));
        var found = new LinkedHashMap<String, LibraryPool>();
        for (LibraryBeans kind : LibraryBeans.ALL) {
            for (ObjectName bean : kind.poolsIn(beans, domains)) {
                LibraryPool pool = known.getOrDefault(bean, new LibraryPool(kind, bean));
                String name = pool.name(beans);
                for (int copy = 2; pools.containsKey(name) || found.containsKey(name); copy++) {
                    name = pool.name(beans) + " (" + copy + ")";
                }
                found.put(name, pool);
            }
        }
        return found;
    }

    private Optional<PoolReading> readIfOpen(JmxLink.Call<PoolReading> read) {
        return link.call(beans -> {
            try {
                return Optional.of(read.on(beans));
            } catch (InstanceNotFoundException closedMeanwhile) {
                return Optional.empty();
            }
        });
    }
}
