package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.jdbc.DriverWatch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.Connection;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.TransactionState;
import org.postgresql.core.v3.QueryExecutorImpl;
import org.postgresql.util.LruCache;

/** Follows the statements of one pgjdbc connection by reading the driver's fields, since its getters take its lock. */
final class PostgresWatch implements DriverWatch {
    private static final VarHandle LOCK = field(QueryExecutorBase.class.getName(), "lock");
    private static final VarHandle TRANSACTION = field(QueryExecutorBase.class.getName(), "transactionState");
    private static final VarHandle STATEMENTS = field(QueryExecutorBase.class.getName(), "statementCache");
    private static final VarHandle CACHE = field(LruCache.class.getName(), "cache");
    private static final VarHandle PENDING = field(QueryExecutorImpl.class.getName(), "pendingExecuteQueue");
    private static final VarHandle SYNC = field(QueryExecutorImpl.class.getName(), "sync");
    private static final VarHandle QUERY = field("org.postgresql.core.v3.ExecuteRequest", "query");

    /** The driver's count of one statement's executions as a borrow started. */
    private record Baseline(CachedQuery counter, long borrow, int count) {}

    private final QueryExecutorImpl executor;

    /** How many different executions of each statement the looks have met in this borrow. */
    private final Map<String, Integer> seen = new HashMap<>();

    private long borrow;
    private @Nullable Object lastExecution;
    private @Nullable String sql;
    private int executions;

    /** A query that was seen running, whose counter the next borrower is to look up. */
    private volatile @Nullable Query wanted;

    private volatile @Nullable Baseline baseline;

    private PostgresWatch(QueryExecutorImpl executor) {
        this.executor = executor;
    }

    /** Null for another driver. */
    static @Nullable PostgresWatch of(Connection connection) {
        return connection instanceof BaseConnection postgres
                        && postgres.getQueryExecutor() instanceof QueryExecutorImpl executor
                ? new PostgresWatch(executor)
                : null;
    }

    /** Looks miss quick statements, so the driver's own count is noted as a borrow starts. */
    @Override
    public void onBorrow(long sequence) {
        Query query = wanted;
        Baseline last = baseline;
        CachedQuery counter = query == null ? null : lookUp(query);
        if (counter == null && last != null) {
            counter = last.counter;
        }
        if (counter != null) {
            baseline = new Baseline(counter, sequence, counter.getExecuteCount());
        }
    }

    @Override
    public State look(long sequence) {
        if (sequence != borrow) {
            borrow = sequence;
            seen.clear();
            sql = null;
            executions = 0;
        }
        Object execution = execution();
        boolean busy = execution != null || ((ReentrantLock) LOCK.get(executor)).isLocked();
        if (execution != null) {
            var query = (Query) QUERY.get(execution);
            String text = query.getNativeSql();
            if (seen.size() >= MAX_STATEMENTS && !seen.containsKey(text)) {
                seen.values().removeIf(count -> count == 1);
            }
            int met = seen.getOrDefault(text, 0) + (execution.equals(lastExecution) ? 0 : 1);
            if (seen.size() < MAX_STATEMENTS || seen.containsKey(text)) {
                seen.put(text, met);
            }
            sql = text.substring(0, Math.min(text.length(), MAX_SQL_LENGTH));
            executions = Math.max(Math.max(1, met), counted(query, sequence));
        } else if (busy) {
            // It is sending a statement, which need not be the one seen last.
            sql = null;
            executions = 0;
        }
        lastExecution = execution;
        return new State(busy, TRANSACTION.get(executor) != TransactionState.IDLE, sql, executions);
    }

    /** New for each execution, and null between them. An implicit BEGIN precedes it, and a SYNC follows. */
    private @Nullable Object execution() {
        try {
            for (Object request : ((Deque<?>) PENDING.get(executor)).reversed()) {
                if (!QUERY.get(request).equals(SYNC.get(executor))) {
                    return request;
                }
            }
            return null;
        } catch (RuntimeException changedMeanwhile) {
            return null;
        }
    }

    private int counted(Query query, long sequence) {
        Baseline start = baseline;
        if (start == null || !start.counter.query.equals(query)) {
            wanted = query;
            return 0;
        }
        return start.borrow == sequence ? start.counter.getExecuteCount() - start.count : 0;
    }

    private @Nullable CachedQuery lookUp(Query query) {
        wanted = null;
        try {
            for (Object entry : ((Map<?, ?>) CACHE.get(STATEMENTS.get(executor))).values()) {
                if (entry instanceof CachedQuery cached && cached.query.equals(query)) {
                    return cached;
                }
            }
            return null;
        } catch (ConcurrentModificationException closedLateByAnotherThread) {
            return null;
        }
    }

    private static VarHandle field(String className, String name) {
        try {
            Class<?> owner = Class.forName(className);
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .unreflectVarHandle(owner.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the pgjdbc version that Poolscope was built for", e);
        }
    }
}
