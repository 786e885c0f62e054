package dev.poolscope.agent.core;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Reads what one pgjdbc connection is doing from its fields. */
final class PostgresDriver implements DriverProbe {
    private final Object executor;
    private final Object sync;
    private final Field transactionState;
    private final Deque<?> pendingExecutions;
    private final Field requestQuery;
    private final Method nativeSql;
    private final Map<?, ?> statementCache;
    private final Field cachedQuery;
    private final Field executeCount;
    private final Method lockOwner;

    /** Null before pgjdbc 42.6, which uses {@code synchronized}. */
    private final @Nullable ReentrantLock lock;

    private PostgresDriver(Object executor, Reflection reflection) throws ReflectiveOperationException {
        this.executor = executor;
        ClassLoader loader = executor.getClass().getClassLoader();
        transactionState = reflection.field(executor.getClass(), "transactionState");
        sync = reflection.read(executor, "sync");
        pendingExecutions = (Deque<?>) reflection.read(executor, "pendingExecuteQueue");
        requestQuery = reflection.field(Class.forName("org.postgresql.core.v3.ExecuteRequest", false, loader), "query");
        nativeSql = reflection.method(requestQuery.getType(), "getNativeSql", 0);
        statementCache = (Map<?, ?>) reflection.read(reflection.read(executor, "statementCache"), "cache");
        Class<?> cached = Class.forName("org.postgresql.core.CachedQuery", false, loader);
        cachedQuery = reflection.field(cached, "query");
        executeCount = reflection.field(cached, "executeCount");
        lockOwner = reflection.method(ReentrantLock.class, "getOwner", 0);
        lock = lockOf(executor, reflection);
    }

    /** Null for another driver, or a version with other private fields. */
    static @Nullable PostgresDriver of(Connection connection, Reflection reflection) {
        try {
            return new PostgresDriver(reflection.read(unwrap(connection), "queryExecutor"), reflection);
        } catch (ReflectiveOperationException | SQLException | RuntimeException | LinkageError unreadable) {
            return null;
        }
    }

    static Object unwrap(Connection connection) throws ClassNotFoundException, SQLException {
        ClassLoader loader = connection.getClass().getClassLoader();
        Class<?> type = Class.forName("org.postgresql.PGConnection", false, loader);
        if (!type.isInstance(connection) && MySqlDriver.isOwn(connection)) {
            throw new SQLException("Not pgjdbc");
        }
        return connection.unwrap(type);
    }

    @Override
    public boolean inTransaction() {
        return !((Enum<?>) Reflection.get(transactionState, executor)).name().equals("IDLE");
    }

    @Override
    public @Nullable Thread user() {
        return lock != null && lock.isLocked() ? (Thread) Reflection.call(lockOwner, lock) : null;
    }

    /** An object that is new for each execution; null between them. An implicit BEGIN precedes it, and a SYNC follows. */
    @Override
    public @Nullable Object execution() {
        try {
            for (Iterator<?> requests = pendingExecutions.descendingIterator(); requests.hasNext(); ) {
                Object request = requests.next();
                if (!queryOf(request).equals(sync)) {
                    return request;
                }
            }
            return null;
        } catch (RuntimeException changedMeanwhile) {
            return null;
        }
    }

    @Override
    public Object queryOf(Object execution) {
        return Reflection.get(requestQuery, execution);
    }

    @Override
    public String sqlOf(Object query) {
        return (String) Reflection.call(nativeSql, query);
    }

    /** The prepared statement's cache entry, which counts its executions. Only the holder may read the cache. */
    @Override
    public @Nullable Object counterOf(Object query) {
        for (Object entry : statementCache.values()) {
            if (query.equals(Reflection.get(cachedQuery, entry))) {
                return entry;
            }
        }
        return null;
    }

    @Override
    public int count(Object counter) {
        return (Integer) Reflection.get(executeCount, counter);
    }

    private static @Nullable ReentrantLock lockOf(Object executor, Reflection reflection) {
        try {
            return (ReentrantLock) reflection.read(executor, "lock");
        } catch (ReflectiveOperationException | ClassCastException older) {
            return null;
        }
    }
}
