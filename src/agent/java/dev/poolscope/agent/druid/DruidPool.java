package dev.poolscope.agent.druid;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.ProbedPool;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One DruidDataSource. Its entries are holders, and it lends and takes back a wrapper around one. */
final class DruidPool extends ProbedPool {
    private static final String SETTINGS = "maxActive minIdle initialSize maxWait maxWaitThreadCount phyTimeoutMillis"
            + " minEvictableIdleTimeMillis maxEvictableIdleTimeMillis timeBetweenEvictionRunsMillis keepAlive"
            + " keepAliveBetweenTimeMillis testWhileIdle testOnBorrow validationQuery removeAbandoned"
            + " removeAbandonedTimeoutMillis defaultAutoCommit defaultReadOnly";

    /** Each must hold the whole pool. The first is copied over the others without the lock, so it grows first. */
    private static final String[] ARRAYS = {"nullConnections", "connections", "evictConnections", "keepAliveConnections"
    };

    private static final Object UNSEEN = new Object();

    /** The latest wrapper of each holder. Druid itself keeps only the idle holders. */
    private final Map<Object, Object> wrappers = new ConcurrentHashMap<>();

    private final Supplier<Collection<?>> reachable;

    /** {@code reachable} searches the heap for wrappers. */
    DruidPool(Object pool, LibraryCopy copy, Supplier<Collection<?>> reachable) {
        super(pool, copy);
        this.reachable = reachable;
    }

    /** Takes note of the open borrows among the reachable wrappers, and of those that removeAbandoned has Druid keep. */
    @Override
    protected void findEarlierBorrows() {
        if (active() == 0) {
            return;
        }
        List<Object> candidates = new ArrayList<>(reachable.get());
        locked("activeConnectionLock", () -> candidates.addAll(watchedForLeaks().keySet()));
        for (Object wrapper : candidates) {
            if (pool.equals(members.find(members.find(wrapper, "holder"), "dataSource"))) {
                entryOf(wrapper);
            }
        }
    }

    @Override
    public int active() {
        return number("activeCount");
    }

    @Override
    public int total() {
        int[] total = {active() + number("poolingCount")};
        if (total[0] > maximum()) {
            // A connection that is returned between the two reads counts twice, and would pass for a surplus.
            locked("lock", () -> {
                total[0] = active() + number("poolingCount");
                return true;
            });
        }
        return total[0];
    }

    @Override
    public int waiting() {
        return number("notEmptyWaitThreadCount");
    }

    @Override
    public int maximum() {
        return number("maxActive");
    }

    @Override
    public int minimumIdle() {
        return number("minIdle");
    }

    @Override
    protected @Nullable String name() {
        return (String) members.find(pool, "name");
    }

    @Override
    protected boolean isClosed() {
        return (Boolean) members.get(pool, "closed");
    }

    @Override
    protected boolean isRunning() {
        return (Boolean) members.get(pool, "inited") && !isClosed();
    }

    @Override
    protected Json settings() {
        return read(new Json(), pool, SETTINGS);
    }

    @Override
    protected Login login() {
        return login(
                null,
                members.find(pool, "jdbcUrl"),
                members.find(pool, "username"),
                members.find(pool, "password"),
                (Properties) members.find(pool, "connectProperties"));
    }

    @Override
    protected @Nullable String whyNot(PoolAction feature) {
        if (feature == PoolAction.SOFT_EVICT) {
            return "Druid cannot replace its connections without a restart, which fails its waiting callers.";
        } else if (feature != PoolAction.CAPTURE) {
            return null;
        } else if (!((Collection<?>) members.get(pool, "filters")).isEmpty()) {
            return "This pool has filters, such as stat or wall, which hand the driver's own objects to the application;"
                    + " a capture would have to replace those.";
        }
        return (Boolean) members.get(pool, "poolPreparedStatements") ? CACHES_STATEMENTS : null;
    }

    /** Druid forgets it at its next success. */
    @Override
    protected @Nullable Throwable connectionFailure() {
        return total() < maximum() ? (Throwable) members.find(pool, "createError") : null;
    }

    @Override
    protected @Nullable Object entryOf(Object lent) {
        Object entry = members.find(lent, "holder");
        if (entry != null) {
            wrappers.put(entry, lent);
        }
        return entry;
    }

    @Override
    protected void noteLent(Object entry) {
        wrappers.putIfAbsent(entry, UNSEEN);
    }

    /** The refusal of a caller beyond maxWaitThreadCount has no class of its own. */
    @Override
    protected boolean isTimeout(Throwable thrown) {
        return thrown.getClass().getName().endsWith(".GetConnectionTimeoutException")
                || String.valueOf(thrown.getMessage()).startsWith("maxWaitThreadCount");
    }

    @Override
    protected boolean isWaitedOn(Object blocker) {
        return blocker.equals(members.find(pool, "notEmpty"));
    }

    @Override
    protected Collection<?> entries() {
        Collection<Object> entries = new LinkedHashSet<>();
        locked("lock", () -> {
            entries.addAll(idle());
            wrappers.keySet().removeIf(entry -> !isInUse(entry) && !entries.contains(entry));
            return entries.addAll(wrappers.keySet());
        });
        return entries;
    }

    @Override
    protected boolean isInUse(Object entry) {
        return (Boolean) members.get(entry, "active");
    }

    @Override
    protected boolean isRemoved(Object entry) {
        return !locked("lock", () -> isInUse(entry) || idle().contains(entry));
    }

    /** With filters, the holder has their proxy. */
    @Override
    protected @Nullable Connection connection(Object entry) {
        Object held = members.get(entry, "conn");
        return (Connection)
                (held.getClass().getName().endsWith(".ConnectionProxyImpl") ? members.find(held, "connection") : held);
    }

    @Override
    protected void lend(Object entry, Connection connection) {
        Object wrapper = wrappers.get(entry);
        if (wrapper != null && members.find(wrapper, "conn") != null) {
            members.set(wrapper, "conn", connection);
        }
    }

    @Override
    protected long lastReturn(Object entry) {
        return (Long) members.get(entry, "useCount");
    }

    @Override
    protected long borrowedBy(Object entry) {
        Object wrapper = wrappers.get(entry);
        return wrapper == null || members.find(wrapper, "holder") == null
                ? 0
                : (Long) members.get(wrapper, "connectedTimeMillis");
    }

    /** setMaxActive empties arrays that the evictor may be reading, which would end its thread. */
    @Override
    protected void setSize(int maximum, int minimumIdle) {
        locked("lock", () -> {
            for (String name : ARRAYS) {
                Object[] array = (Object[]) members.find(pool, name);
                if (array != null && array.length < maximum) {
                    members.set(pool, name, Arrays.copyOf(array, maximum));
                }
            }
            members.set(pool, "maxActive", maximum);
            members.set(pool, "minIdle", minimumIdle);
            return true;
        });
    }

    @Override
    protected boolean mayShrinkItself() {
        return true;
    }

    @Override
    protected void addConnection() {
        locked("lock", () -> {
            members.run(pool, "emptySignal");
            return true;
        });
    }

    @Override
    protected boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        boolean taken = locked("lock", () -> {
            List<Object> idle = idle();
            int index = idle.indexOf(entry);
            if (index < 0 || !condition.getAsBoolean()) {
                return false;
            }
            Collections.rotate(idle.subList(index, idle.size()), -1);
            idle.set(idle.size() - 1, null);
            members.set(pool, "poolingCount", idle.size() - 1);
            return true;
        });
        if (taken) {
            members.run(pool, "discardConnection", entry);
        }
        return taken;
    }

    /** It frees the place only once, so the holder's own return does no harm. */
    @Override
    protected void evict(Object entry) {
        Object wrapper = wrappers.get(entry);
        if (wrapper != null && !wrapper.equals(UNSEEN)) {
            locked("activeConnectionLock", () -> {
                members.set(wrapper, "traceEnable", false);
                return watchedForLeaks().remove(wrapper) != null;
            });
        }
        members.run(pool, "discardConnection", entry);
    }

    @Override
    protected boolean closeOnReturn(Object entry) {
        try {
            rollBack(entry);
        } finally {
            evict(entry);
        }
        return true;
    }

    private Map<?, ?> watchedForLeaks() {
        return (Map<?, ?>) members.get(pool, "activeConnections");
    }

    /** A view of the pool's own array, for the holder of its lock. */
    private List<Object> idle() {
        return Arrays.asList((Object[]) members.get(pool, "connections")).subList(0, number("poolingCount"));
    }

    private boolean locked(String name, BooleanSupplier work) {
        return holding((Lock) members.get(pool, name), work);
    }

    private int number(String field) {
        return (Integer) members.get(pool, field);
    }
}
