package dev.poolscope.agent.c3p0;

import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Members;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;

/** c3p0. A data source has one pool for each login that has used it. */
public final class C3p0Library extends ProbedLibrary {
    private static final String IMPL = ".mchange.v2.c3p0.impl.";
    private static final String POOL = IMPL + "C3P0PooledConnectionPool";

    public C3p0Library() {
        super("c3p0", POOL, ".mchange.v2.resourcepool.BasicResourcePool");
    }

    @Override
    protected List<Probe> probes() {
        return Arrays.asList(
                Probe.borrow(POOL, "checkoutPooledConnection"), Probe.giveBack(POOL, "checkinPooledConnection"));
    }

    @Override
    protected List<Probe> tapProbes() {
        String methods = "unwrap isWrapperForInner rawConnectionOperation rawStatementOperation";
        return Arrays.asList(
                Probe.readsPastTaps(IMPL + "NewProxyConnection " + IMPL + "AbstractNewProxyConnection", methods),
                Probe.readsPastTaps(IMPL + "NewProxyStatement", methods),
                Probe.readsPastTaps(IMPL + "NewProxyPreparedStatement", methods),
                Probe.readsPastTaps(IMPL + "NewProxyCallableStatement", methods),
                Probe.readsPastTaps(IMPL + "NewProxyResultSet", methods));
    }

    @Override
    protected List<String> packages() {
        return Collections.singletonList(".mchange.v2.");
    }

    @Override
    protected Collection<?> listedPools(LibraryCopy copy, Members members) throws ClassNotFoundException {
        List<Object> pools = new ArrayList<>();
        for (Object manager : managers(copy, members)) {
            pools.addAll(poolsOf(manager, members));
        }
        return pools;
    }

    @Override
    protected ProbedPool adapt(Object pool, LibraryCopy copy) throws ClassNotFoundException {
        Members members = new Members(copy.reflection());
        for (Object manager : managers(copy, members)) {
            if (poolsOf(manager, members).contains(pool)) {
                Object name = members.find(manager, "parentDataSourceName");
                boolean chosen = name != null && !name.equals(members.find(manager, "parentDataSourceIdentityToken"));
                return new C3p0Pool(pool, copy, chosen ? (String) name : null);
            }
        }
        return new C3p0Pool(pool, copy, null);
    }

    /** Through the field, since the getter would start a data source that has not been used. */
    private static List<Object> managers(LibraryCopy copy, Members members) throws ClassNotFoundException {
        List<Object> managers = new ArrayList<>();
        for (Object source :
                (Collection<?>) members.call(copy.type(".mchange.v2.c3p0.C3P0Registry"), "getPooledDataSources")) {
            Object manager = members.find(source, "poolManager");
            if (manager != null) {
                managers.add(manager);
            }
        }
        return managers;
    }

    /** Without the manager's lock, which is held while a new pool connects. */
    private static List<?> poolsOf(Object manager, Members members) {
        Map<?, ?> pools = (Map<?, ?>) members.find(manager, "authsToPools");
        try {
            return pools == null ? Collections.emptyList() : new ArrayList<>(pools.values());
        } catch (ConcurrentModificationException | IndexOutOfBoundsException seenAtNextSearch) {
            return Collections.emptyList();
        }
    }
}
