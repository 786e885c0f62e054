package dev.poolscope.agent.dbcp;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.ProbedPool;
import java.lang.reflect.Constructor;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The GenericObjectPool behind a BasicDataSource or PoolingDataSource. Its entries are PooledObjects. */
final class DbcpPool extends ProbedPool {
    private static final String POOL_SETTINGS = "maxTotal minIdle maxIdle maxWaitMillis minEvictableIdleTimeMillis"
            + " softMinEvictableIdleTimeMillis timeBetweenEvictionRunsMillis numTestsPerEvictionRun testWhileIdle"
            + " testOnBorrow removeAbandonedOnBorrow removeAbandonedOnMaintenance";
    private static final String CONNECTION = "connection _conn";

    private final LibraryCopy copy;
    private final Object factory;
    private final Object idle;
    private final Map<?, ?> all;
    private final Constructor<?> key;
    private @Nullable List<Object> owners;

    DbcpPool(Object pool, LibraryCopy copy) throws ReflectiveOperationException {
        super(pool, copy);
        this.copy = copy;
        factory = members.get(pool, "factory");
        idle = members.get(pool, "idleObjects");
        all = (Map<?, ?>) members.get(pool, "allObjects");
        key = copy.type(".pool2.impl.BaseGenericObjectPool$IdentityWrapper").getDeclaredConstructor(Object.class);
        key.setAccessible(true);
    }

    @Override
    public int active() {
        return Math.max(0, all.size() - (Integer) members.get(idle, "count"));
    }

    @Override
    public int total() {
        return all.size();
    }

    @Override
    public int waiting() {
        return members.count(pool, "getNumWaiters");
    }

    @Override
    public int maximum() {
        int maximum = members.count(pool, "getMaxTotal");
        return maximum < 0 ? Integer.MAX_VALUE : maximum;
    }

    @Override
    public int minimumIdle() {
        return Math.max(0, members.count(pool, "getMinIdle"));
    }

    /** Tomcat gives each resource's name as part of an MBean's. */
    @Override
    protected @Nullable String name() {
        ObjectName mbean = (ObjectName) members.find(factory, "dataSourceJmxObjectName dataSourceJmxName");
        String name = mbean == null ? null : mbean.getKeyProperty("name");
        return name != null && name.startsWith("\"") ? ObjectName.unquote(name) : name;
    }

    @Override
    protected boolean isClosed() {
        return members.is(pool, "isClosed");
    }

    @Override
    protected Json settings() {
        Object lifetime = members.find(factory, "maxConnDuration maxConnLifetimeMillis");
        return read(
                        new Json(),
                        pool,
                        POOL_SETTINGS + (members.is(pool, "isAbandonedConfig") ? " removeAbandonedTimeout" : ""))
                .put(
                        "maxConnLifetimeMillis",
                        text(lifetime instanceof Duration ? ((Duration) lifetime).toMillis() : lifetime))
                .put("validationQuery", text(members.find(factory, "validationQuery _validationQuery")))
                .put("defaultAutoCommit", text(members.find(factory, "defaultAutoCommit _defaultAutoCommit")))
                .put("defaultReadOnly", text(members.find(factory, "defaultReadOnly _defaultReadOnly")));
    }

    @Override
    protected Login login() {
        Object source = members.find(factory, "connectionFactory _connFactory");
        return login(
                members.find(source, "dataSource _source xaDataSource"),
                members.find(source, "connectionString connectionUri _connectUri"),
                members.find(source, "userName _uname username"),
                password(members.find(source, "userPassword _passwd password")),
                (Properties) members.find(source, "properties _props"));
    }

    @Override
    protected @Nullable String schema() {
        return text(members.find(factory, "defaultSchema"));
    }

    @Override
    protected @Nullable String whyNot(PoolAction action) {
        if (action == PoolAction.SOFT_EVICT) {
            return "DBCP has no way to mark a borrowed connection for closing.";
        }
        return action == PoolAction.CAPTURE && Boolean.TRUE.equals(members.find(factory, "poolStatements"))
                ? CACHES_STATEMENTS
                : null;
    }

    @Override
    protected @Nullable Object entryOf(Object lent) {
        try {
            return all.get(key.newInstance(lent));
        } catch (ReflectiveOperationException denied) {
            throw new IllegalStateException(denied.toString(), denied);
        }
    }

    /** A new connection that cannot be activated or validated gives the same exception, but for its text. */
    @Override
    protected boolean isTimeout(Throwable thrown) {
        return thrown instanceof NoSuchElementException
                && !String.valueOf(thrown.getMessage()).startsWith("Unable to");
    }

    @Override
    protected boolean isWaitedOn(Object blocker) {
        return blocker.equals(members.find(idle, "notEmpty"));
    }

    @Override
    protected Collection<?> entries() {
        return new ArrayList<>(all.values());
    }

    @Override
    protected boolean isInUse(Object entry) {
        return state(entry).equals("ALLOCATED") || isReturning(entry);
    }

    @Override
    protected boolean isReturning(Object entry) {
        return state(entry).equals("RETURNING");
    }

    @Override
    protected boolean isRemoved(Object entry) {
        return state(entry).equals("INVALID");
    }

    /** With pooled statements, one more of DBCP's own connections is in between. */
    @Override
    protected @Nullable Connection connection(Object entry) {
        return (Connection) members.ask(wrapper(entry), "getInnermostDelegateInternal");
    }

    @Override
    protected void lend(Object entry, Connection connection) {
        members.set(wrapper(entry), CONNECTION, connection);
    }

    /** A statement's getDelegate is public, but DBCP runs statements through it too, so it must give the tap. */
    @Override
    protected boolean lendsDriverInterfaces() {
        return true;
    }

    @Override
    protected long lastReturn(Object entry) {
        return (Long) members.get(entry, "borrowedCount");
    }

    @Override
    protected long borrowedBy(Object entry) {
        return (Long) members.call(entry, "getLastBorrowTime");
    }

    /** A BasicDataSource keeps copies, which its metrics show and a restart applies. */
    @Override
    protected void setSize(int maximum, int minimumIdle) {
        int before = members.count(pool, "getMaxIdle");
        int maxIdle = before < 0 ? before : maxIdleFor(before, maximum, minimumIdle);
        members.run(pool, "setMaxIdle", maxIdle);
        members.run(pool, "setMaxTotal", maximum);
        members.run(pool, "setMinIdle", minimumIdle);
        if (owners == null) {
            owners = new ArrayList<>(copy.instancesOf(".dbcp2.BasicDataSource"));
            owners.removeIf(source -> !pool.equals(members.find(source, "connectionPool")));
        }
        for (Object source : owners) {
            members.set(source, "maxIdle", maxIdle);
            members.set(source, "maxTotal", maximum);
            members.set(source, "minIdle", minimumIdle);
        }
    }

    @Override
    protected void addConnection() {
        members.run(pool, "addObject");
    }

    @Override
    protected boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        // The evictor's own way to keep an idle entry from being borrowed.
        if (!members.is(entry, "startEvictionTest")) {
            return false;
        } else if (!condition.getAsBoolean()) {
            members.run(entry, "endEvictionTest", idle);
            return false;
        }
        destroy(entry);
        return true;
    }

    @Override
    protected void evict(Object entry) {
        destroy(entry);
    }

    @Override
    protected boolean closeOnReturn(Object entry) {
        if (!isInUse(entry)) {
            return false;
        }
        try {
            // Here DBCP commits, if it is set not to roll back.
            members.run(factory, "passivateObject", entry);
        } catch (IllegalStateException broken) {
            // It is closed anyway.
        }
        rollBack(entry);
        destroy(entry);
        return true;
    }

    /** The public invalidateObject would also open a connection, on this thread. */
    private void destroy(Object entry) {
        try {
            synchronized (entry) {
                if (isRemoved(entry)) {
                    return;
                }
                members.run(entry, "invalidate");
            }
            try {
                members.run(pool, "destroy", entry, members.get(copy.type(".pool2.DestroyMode"), "NORMAL"));
            } catch (ClassNotFoundException beforeVersion29) {
                members.run(pool, "destroy", entry);
            }
        } catch (IllegalStateException failed) {
            // The pool has let go of it by the time that a close fails.
            if (all.containsValue(entry)) {
                throw failed;
            }
        }
    }

    private Object wrapper(Object entry) {
        return members.get(entry, "object");
    }

    /** The getter takes a monitor, which a return holds while it talks to the server. */
    private String state(Object entry) {
        return ((Enum<?>) members.get(entry, "state")).name();
    }

    private static @Nullable Object password(@Nullable Object stored) {
        return stored instanceof char[] ? new String((char[]) stored) : stored;
    }

    private static @Nullable String text(@Nullable Object value) {
        return Login.firstOf(value, null);
    }
}
