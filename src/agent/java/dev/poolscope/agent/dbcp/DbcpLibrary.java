package dev.poolscope.agent.dbcp;

import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Members;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.util.Arrays;
import java.util.List;

/** Commons DBCP 2. Its pools are GenericObjectPools, which nothing lists and which other libraries use too. */
public final class DbcpLibrary extends ProbedLibrary {
    private static final String POOL = ".pool2.impl.GenericObjectPool";

    public DbcpLibrary() {
        super("Commons DBCP 2", POOL, ".dbcp2.PoolableConnection");
    }

    @Override
    protected List<Probe> probes() {
        return Arrays.asList(
                Probe.borrow(POOL, "borrowObject").withParameters(1),
                Probe.giveBack(POOL, "returnObject invalidateObject").withParameters(1),
                Probe.start(POOL, "addObject"));
    }

    @Override
    protected List<Probe> tapProbes() {
        String exits = "unwrap isWrapperFor getInnermostDelegate";
        return Arrays.asList(
                Probe.readsPastTaps(".dbcp2.DelegatingConnection", exits + " getDelegate"),
                Probe.readsPastTaps(".dbcp2.DelegatingStatement", exits),
                Probe.readsPastTaps(".dbcp2.DelegatingResultSet", exits + " getDelegate"));
    }

    @Override
    protected List<String> packages() {
        return Arrays.asList(".dbcp2.", ".pool2.");
    }

    @Override
    protected boolean poolsConnections(Object pool, Members members) {
        Object factory = members.find(pool, "factory");
        for (Class<?> type = factory == null ? null : factory.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().endsWith(".dbcp2.PoolableConnectionFactory")) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected ProbedPool adapt(Object pool, LibraryCopy copy) throws ReflectiveOperationException {
        return new DbcpPool(pool, copy);
    }
}
