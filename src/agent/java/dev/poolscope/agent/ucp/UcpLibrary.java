package dev.poolscope.agent.ucp;

import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Members;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Oracle UCP, from 19. Its manager lists every pool. */
public final class UcpLibrary extends ProbedLibrary {
    private static final String POOL = ".ucp.common.UniversalConnectionPoolImpl";

    public UcpLibrary() {
        super("Oracle UCP", POOL, ".ucp.jdbc.JDBCUniversalPooledConnection");
    }

    @Override
    protected List<Probe> probes() {
        return Arrays.asList(
                Probe.borrow(POOL, "borrowConnection"), Probe.giveBack(POOL, "returnConnection closeConnection"));
    }

    @Override
    protected List<Probe> tapProbes() {
        return Arrays.asList(
                Probe.readsPastTaps(".ucp.jdbc.proxy.other.ConnectionProxy", "unwrap isWrapperFor"),
                Probe.readsPastTaps(".ucp.jdbc.proxy.other.StatementProxy", "unwrap isWrapperFor"),
                Probe.readsPastTaps(".ucp.jdbc.proxy.other.ResultSetProxy", "unwrap isWrapperFor"));
    }

    @Override
    protected List<String> packages() {
        return Collections.singletonList(".ucp.");
    }

    @Override
    protected Collection<?> listedPools(LibraryCopy copy, Members members) throws ClassNotFoundException {
        Object manager =
                members.find(copy.type(".ucp.admin.UniversalConnectionPoolManagerImpl"), "poolManagerInstance");
        List<Object> pools = new ArrayList<>();
        if (manager != null) {
            for (String name : (String[]) members.call(manager, "getConnectionPoolNames")) {
                try {
                    pools.add(members.call(manager, "getConnectionPool", name));
                } catch (IllegalStateException destroyedMeanwhile) {
                    // Then it is no pool any more.
                }
            }
        }
        return pools;
    }

    @Override
    protected ProbedPool adapt(Object pool, LibraryCopy copy) {
        return new UcpPool(pool, copy);
    }
}
