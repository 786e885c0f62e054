package dev.poolscope.agent.ucp;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.ProbedPool;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One UniversalConnectionPool. Its entries are UniversalPooledConnections. */
final class UcpPool extends ProbedPool {
    private static final String SETTINGS = "maxPoolSize minPoolSize initialPoolSize minIdle maxConnectionReuseTime"
            + " inactiveConnectionTimeout timeoutCheckInterval validateConnectionOnBorrow secondsToTrustIdleConnection"
            + " SQLForValidateConnection abandonedConnectionTimeout timeToLiveConnectionTimeout";
    private static final int ALL_IN_USE = 45_064;

    /** UCP's clock is only moved on from time to time. */
    private static final long CLOCK_LAG_MILLIS = 1_000;

    private final Object core;

    UcpPool(Object pool, LibraryCopy copy) {
        super(pool, copy);
        core = members.get(pool, "core");
    }

    @Override
    public int active() {
        return members.count(pool, "getBorrowedConnectionsCount");
    }

    @Override
    public int total() {
        return members.count(pool, "getTotalConnectionsCount");
    }

    /** UCP counts every borrow under way, also one that has its connection and is validating it. */
    @Override
    public int waiting() {
        return active() < total() ? 0 : members.count(pool, "getPendingRequestsCount");
    }

    @Override
    public int maximum() {
        return members.count(pool, "getMaxPoolSize");
    }

    @Override
    public int minimumIdle() {
        return members.count(pool, "getMinPoolSize");
    }

    @Override
    protected @Nullable String name() {
        String name = (String) members.ask(pool, "getName");
        return name == null || name.startsWith("UniversalConnectionPool") || name.startsWith("oracle.ucp.")
                ? null
                : name;
    }

    @Override
    protected boolean isClosed() {
        return members.is(pool, "isLifecycleStopped") || members.is(pool, "isLifecycleFailed");
    }

    @Override
    protected boolean isRunning() {
        return members.is(pool, "isLifecycleRunning");
    }

    @Override
    protected Json settings() {
        // The older getter gives whole seconds.
        Object wait = members.ask(pool, "getConnectionWaitDuration");
        return read(new Json(), pool, SETTINGS)
                .put(
                        "connectionWaitTimeout",
                        Login.firstOf(wait, wait == null ? members.ask(pool, "getConnectionWaitTimeout") : null));
    }

    @Override
    protected Login login() {
        Object factory = members.ask(pool, "getConnectionFactoryAdapter");
        Object request = members.ask(pool, "getConnectionRetrievalInfo");
        return login(
                members.find(factory, "m_dataSource m_xaDataSource m_connectionPoolDataSource"),
                members.ask(factory, "getUrl"),
                members.ask(request, "getUser"),
                members.ask(members.ask(request, "getPassword"), "get"),
                (Properties) members.find(factory, "m_connectionFactoryProperties"));
    }

    @Override
    protected @Nullable String whyNot(PoolAction action) {
        String factory =
                members.call(pool, "getConnectionFactoryAdapter").getClass().getSimpleName();
        boolean plain =
                !members.is(pool, "isOraclePool") && (factory.startsWith("Driver") || factory.startsWith("DataSource"));
        return action == PoolAction.CAPTURE && !plain
                ? "UCP works directly on the objects of Oracle's driver and of XA data sources, so a capture cannot"
                        + " stand between them."
                : null;
    }

    @Override
    protected boolean isTimeout(Throwable thrown) {
        return Integer.valueOf(ALL_IN_USE).equals(members.ask(thrown, "getErrorCode"));
    }

    @Override
    protected Collection<?> entries() {
        List<Object> entries = new ArrayList<>();
        Iterator<?> each = iterator();
        try {
            each.forEachRemaining(connection -> entries.add(members.call(connection, "getDelegate")));
        } finally {
            members.run(each, "release");
        }
        return entries;
    }

    @Override
    protected boolean isInUse(Object entry) {
        return !members.is(entry, "isAvailable") && !isRemoved(entry);
    }

    @Override
    protected boolean isRemoved(Object entry) {
        return members.is(control(entry), "closed");
    }

    /** Asking an XAConnection for its connection would close the one that its holder has. */
    @Override
    protected @Nullable Connection connection(Object entry) {
        Object physical = members.find(entry, "m_connection");
        return (Connection) (physical instanceof Connection ? physical : members.find(physical, "physicalConn con"));
    }

    @Override
    protected void lend(Object entry, Connection connection) {
        members.set(entry, "m_connection", connection);
    }

    @Override
    protected boolean lendsDriverInterfaces() {
        return true;
    }

    @Override
    protected long lastReturn(Object entry) {
        return (Long) members.call(entry, "getAvailableStartTime") + members.count(entry, "getConnectionReuseCounter");
    }

    @Override
    protected long borrowedBy(Object entry) {
        return (Long) members.call(entry, "getBorrowedStartTime") + CLOCK_LAG_MILLIS;
    }

    /** UCP refuses every borrow while a minimum or the initial size is above the maximum, so the order matters. */
    @Override
    protected void setSize(int maximum, int minimumIdle) {
        if (maximum > maximum()) {
            members.run(pool, "setMaxPoolSize", maximum);
        }
        members.run(pool, "setMinPoolSize", minimumIdle);
        for (String limit : Arrays.asList("InitialPoolSize", "MinIdle")) {
            Object value = members.ask(pool, "get" + limit);
            if (value != null && (Integer) value > maximum) {
                members.run(pool, "set" + limit, maximum);
            }
        }
        members.run(pool, "setMaxPoolSize", maximum);
    }

    @Override
    protected void addConnection() {
        members.run(core, "growAvailable", members.call(pool, "getConnectionRetrievalInfo"));
    }

    @Override
    protected boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        boolean taken = false;
        Iterator<?> each = iterator();
        try {
            // Nobody can borrow the entry that an iterator is on.
            while (!taken && each.hasNext()) {
                taken = each.next().equals(control(entry))
                        && members.is(entry, "isAvailable")
                        && condition.getAsBoolean();
                if (taken) {
                    members.run(control(entry), "makeUnavailable");
                }
            }
        } finally {
            members.run(each, "release");
        }
        if (taken) {
            evict(entry);
        }
        return taken;
    }

    @Override
    protected void evict(Object entry) {
        if ((Boolean) members.call(core, "retrieve", control(entry))) {
            members.run(control(entry), "close");
        }
    }

    @Override
    protected boolean closeOnReturn(Object entry) {
        if (isInUse(entry)) {
            try {
                // Here UCP commits, if it is set to.
                members.run(control(entry), "onReturn");
            } catch (IllegalStateException broken) {
                // It is closed anyway.
            }
            rollBack(entry);
            evict(entry);
        }
        return true;
    }

    @Override
    protected void softEvict() {
        for (Object entry : entries()) {
            if (!closeIdleIf(entry, () -> true)) {
                members.run(control(entry), "markCloseOnReturn");
            }
        }
    }

    private Object control(Object entry) {
        return members.call(entry, "getDelegator");
    }

    private Iterator<?> iterator() {
        return (Iterator<?>) members.call(members.get(core, "waitFreePool"), "poolIterator", false);
    }
}
