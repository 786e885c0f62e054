package dev.poolscope.agent.ucp;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolFeature;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Members;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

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
        return Collections.singletonList(Probe.readsPastTaps(".ucp.jdbc.proxy.other.ConnectionProxy", "unwrap isWrapperFor"));
    }

    @Override
    protected List<String> packages() {
        return Collections.singletonList(".ucp.");
    }

    @Override
    protected Collection<?> listedPools(LibraryCopy copy, Members members) throws ClassNotFoundException {
        Object manager = members.find(copy.type(".ucp.admin.UniversalConnectionPoolManagerImpl"), "poolManagerInstance");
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
