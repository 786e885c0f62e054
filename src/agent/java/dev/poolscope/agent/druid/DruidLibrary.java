package dev.poolscope.agent.druid;

import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Members;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Alibaba's Druid. */
public final class DruidLibrary extends ProbedLibrary {
    private static final String PACKAGE = ".druid.pool.";
    private static final String POOL = PACKAGE + "DruidDataSource";
    private static final String REGISTRY = ".druid.stat.DruidDataSourceStatManager";

    private final Set<Object> reachable = Collections.newSetFromMap(new WeakHashMap<>());

    /** Each discovery has a copy of its own, so one search serves all of its pools, and no later attach. */
    private WeakReference<LibraryCopy> searched = new WeakReference<>(null);

    public DruidLibrary() {
        super("Druid", POOL, REGISTRY);
    }

    @Override
    protected List<Probe> probes() {
        return Arrays.asList(
                Probe.borrow(POOL, "getConnectionDirect"),
                Probe.lend(PACKAGE + "DruidConnectionHolder", "incrementUseCount"),
                Probe.giveBack(POOL, "recycle"));
    }

    @Override
    protected List<Probe> tapProbes() {
        return Arrays.asList(
                Probe.readsPastTaps(PACKAGE + "PoolableWrapper", "unwrap isWrapperFor"),
                Probe.readsPastTaps(PACKAGE + "DruidPooledConnection", "getConnection"),
                Probe.readsPastTaps(PACKAGE + "DruidPooledStatement", "getStatement"),
                Probe.readsPastTaps(
                        PACKAGE + "DruidPooledPreparedStatement", "getRawPreparedStatement getRawStatement"),
                Probe.readsPastTaps(PACKAGE + "DruidPooledResultSet", "getRawResultSet"));
    }

    @Override
    protected List<String> packages() {
        return Arrays.asList(PACKAGE, ".druid.filter.");
    }

    @Override
    protected Collection<?> listedPools(LibraryCopy copy, Members members) throws ClassNotFoundException {
        Map<?, ?> sources = (Map<?, ?>) members.find(copy.type(REGISTRY), "dataSources");
        List<Object> pools = new ArrayList<>();
        for (Object source : sources == null ? new Object[0] : sources.keySet().toArray()) {
            if (copy.type(POOL).isInstance(source)) {
                pools.add(source);
            }
        }
        return pools;
    }

    @Override
    protected Object poolOfEntry(Object entry, Members members) {
        return members.get(entry, "dataSource");
    }

    @Override
    protected ProbedPool adapt(Object pool, LibraryCopy copy) {
        return new DruidPool(pool, copy, () -> wrappersIn(copy));
    }

    /** Druid only counts its borrowed connections, so those from before the attach are looked for in the heap. */
    private Collection<?> wrappersIn(LibraryCopy copy) {
        if (!copy.equals(searched.get())) {
            reachable.clear();
            reachable.addAll(copy.instancesOf(PACKAGE + "DruidPooledConnection"));
            searched = new WeakReference<>(copy);
        }
        return reachable;
    }
}
