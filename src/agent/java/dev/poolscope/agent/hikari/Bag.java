package dev.poolscope.agent.hikari;

import dev.poolscope.agent.core.PoolEntries;
import dev.poolscope.agent.core.Reflection;
import dev.poolscope.agent.core.Taps;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.TapPatch;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A pool's private ConcurrentBag of connections. Unchanged from 3.4 to 7.1. */
final class Bag implements PoolEntries {
    private static final int IN_USE = 1;
    private static final int REMOVED = -1;

    private final Object pool;
    private final Object bag;
    private final Reflection reflection;
    private final Method values;
    private final Method reserve;
    private final Method unreserve;
    private final Method closeConnection;
    private final Method markEvicted;
    private final Method isMarkedEvicted;
    private final Field state;
    private final Field connection;
    private final Field lastBorrowed;
    private final Field lastAccessed;
    private final boolean countsMillis;

    Bag(Object pool, Reflection reflection) throws ReflectiveOperationException {
        this.pool = pool;
        this.reflection = reflection;
        bag = reflection.read(pool, "connectionBag");
        values = reflection.method(bag.getClass(), "values", 0);
        reserve = reflection.method(bag.getClass(), "reserve", 1);
        unreserve = reflection.method(bag.getClass(), "unreserve", 1);
        closeConnection = reflection.method(pool.getClass(), "closeConnection", 2);
        Class<?> entry = closeConnection.getParameterTypes()[0];
        markEvicted = reflection.method(entry, "markEvicted", 0);
        isMarkedEvicted = reflection.method(entry, "isMarkedEvicted", 0);
        state = reflection.field(entry, "state");
        connection = reflection.field(entry, "connection");
        lastBorrowed = reflection.field(entry, "lastBorrowed");
        lastAccessed = reflection.field(entry, "lastAccessed");
        String clockName = bag.getClass().getName().replace("ConcurrentBag", "ClockSource");
        Class<?> clock = Class.forName(clockName, true, bag.getClass().getClassLoader());
        countsMillis = reflection.method(clock, "toNanos", 1).invoke(null, 1L).equals(1_000_000L);
    }

    Object concurrentBag() {
        return bag;
    }

    @Override
    public List<?> entries() {
        return (List<?>) Reflection.call(values, bag);
    }

    @Override
    public boolean isInUse(Object entry) {
        return Reflection.get(state, entry).equals(IN_USE);
    }

    @Override
    public boolean isRemoved(Object entry) {
        return Reflection.get(state, entry).equals(REMOVED) || Reflection.get(connection, entry) == null;
    }

    @Override
    public void retire(Object entry) {
        Reflection.call(markEvicted, entry);
    }

    @Override
    public boolean isRetiring(Object entry) {
        return (Boolean) Reflection.call(isMarkedEvicted, entry);
    }

    /** Keeps an idle entry from being borrowed; false if it is not idle. */
    boolean reserve(Object entry) {
        return (Boolean) Reflection.call(reserve, bag, entry);
    }

    @Override
    public boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        if (!reserve(entry)) {
            return false;
        }
        if (!condition.getAsBoolean()) {
            Reflection.call(unreserve, bag, entry);
            return false;
        }
        close(entry, "retired");
        return true;
    }

    @Override
    public void evict(Object entry) {
        close(entry, "force-closed");
    }

    /** For an entry that is reserved or in use. */
    void close(Object entry, String reason) {
        retire(entry);
        Reflection.call(closeConnection, pool, entry, "(" + reason + " by Poolscope)");
    }

    @Override
    public @Nullable Connection rawConnection(Object entry) {
        return Taps.rawConnection(Reflection.get(connection, entry));
    }

    /** HikariCP reports a borrow just before it wraps this field for the caller. */
    @Override
    public void lend(Object entry, Connection lent) {
        try {
            connection.set(entry, lent);
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied.toString());
        }
    }

    @Override
    public Runnable prepareForTaps() {
        List<Probe> probes = new ArrayList<>();
        for (String proxy : Arrays.asList("ProxyConnection", "ProxyStatement", "ProxyResultSet")) {
            probes.add(Probe.readsPastTaps(proxy, "unwrap"));
        }
        return TapPatch.apply(new LibraryCopy(reflection, pool.getClass(), "HikariPool"), probes);
    }

    @Override
    public long lastReturn(Object entry) {
        return (Long) Reflection.get(lastAccessed, entry);
    }

    /** HikariCP records the time of a borrow only in a pool with metrics. */
    @Override
    public long recordedHoldNanos(Object entry, long now) {
        long borrowed = (Long) Reflection.get(lastBorrowed, entry);
        long returned = lastReturn(entry);
        return borrowed != 0 && borrowed - returned > 0 ? nanosSince(borrowed, now) : -1;
    }

    /** HikariCP's clock is {@link System#nanoTime} except on macOS, where it is the wall clock. */
    long nanosSince(long hikariTime, long now) {
        return countsMillis ? (System.currentTimeMillis() - hikariTime) * 1_000_000 : now - hikariTime;
    }
}
