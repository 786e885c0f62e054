package dev.poolscope.source.hosted;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.ConcurrentBag.IConcurrentBagEntry;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.util.BareDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One HikariCP pool, from its start to its last connection. A restart puts a new generation in its place. */
final class Generation implements HikariInternals.Listener {
    /** With refuseWhenFull, how often a waiting caller checks whether the pool has become full. */
    private static final long REFUSAL_CHECK_MILLIS = 20;

    final Dialer dialer;
    final HikariPool pool;
    final HikariInternals internals;
    final MeteredConnections slots;
    final Sizer sizer;

    /** Each waiting thread, with the time at which it first asked. */
    final Map<Thread, Long> waiters = new ConcurrentHashMap<>();

    private final String name;
    private final Meter meter;
    private final Runnable onTimeout;
    private volatile long timeoutMillis;
    private volatile boolean refusesWhenFull;
    private volatile boolean draining;

    /** Logs in once, and throws if that fails. The pool stays at one connection until it is given a size. */
    Generation(PoolDefinition definition, Engine.Shared shared, Meter meter, Runnable onTimeout) {
        this.name = definition.name();
        this.meter = meter;
        this.onTimeout = onTimeout;
        dialer = new Dialer(definition, shared);
        slots = new MeteredConnections(meter);
        HikariConfig config = HikariConfigs.of(definition, shared, opener(dialer, slots));
        // HikariCP sizes its work queues once, by this, and silently drops what does not fit.
        config.setMaximumPoolSize(Setting.LARGEST_POOL);
        config.setMinimumIdle(Math.min(1, config.getMinimumIdle()));
        try {
            pool = new HikariPool(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw dialer.explain(Objects.requireNonNullElse(e.getCause(), e));
        }
        config.setMaximumPoolSize(1);
        internals = new HikariInternals(pool);
        sizer = new Sizer(pool, internals, waiters::size);
        follow(definition.settings());
        internals.listen(this);
    }

    private static BareDataSource opener(Dialer dialer, MeteredConnections slots) {
        return () -> {
            MeteredConnection slot = dialer.open();
            slots.add(slot);
            return slot.physical;
        };
    }

    /** Applies the settings that can change without a restart, except the size. */
    void follow(PoolSettings settings) {
        timeoutMillis = settings.duration(Setting.CONNECTION_TIMEOUT).toMillis();
        refusesWhenFull = settings.flag(Setting.REFUSE_WHEN_FULL);
        pool.config.setIdleTimeout(settings.duration(Setting.IDLE_TIMEOUT).toMillis());
    }

    /** Takes no new callers from now on; those that hold or wait are still served. */
    void drain() {
        draining = true;
    }

    /** Returns null if this generation no longer takes callers. */
    @Nullable
    Connection borrow() throws SQLException {
        if (waiters.isEmpty() && meter.active() < pool.getTotalConnections()) {
            try {
                return pool.getConnection(0);
            } catch (SQLTransientConnectionException lostTheRace) {
                // Someone else took the idle connection, or it was dead.
            }
        }
        return queue();
    }

    private @Nullable Connection queue() throws SQLException {
        Thread caller = Thread.currentThread();
        long askedAt = waiters.computeIfAbsent(caller, _ -> System.nanoTime());
        try {
            // Read after joining the queue: a draining pool closes only while its queue is empty.
            return draining ? null : await(askedAt);
        } finally {
            waiters.remove(caller);
        }
    }

    private Connection await(long askedAt) throws SQLException {
        while (true) {
            boolean refuses = refusesWhenFull;
            if (refuses && isFull()) {
                meter.refused();
                throw new SQLTransientConnectionException(
                        name + ": connection limit reached (" + sizer.maximum() + " in use)", "08004");
            }
            meter.queued(waiters.size());
            long left = Math.max(0, timeoutMillis - (System.nanoTime() - askedAt) / 1_000_000);
            long slice = refuses ? Math.min(left, REFUSAL_CHECK_MILLIS) : left;
            try {
                return pool.getConnection(slice);
            } catch (SQLTransientConnectionException e) {
                if (slice == left) {
                    meter.timedOut(System.nanoTime() - askedAt);
                    onTimeout.run();
                    throw e;
                }
            }
        }
    }

    private boolean isFull() {
        return pool.getActiveConnections() >= sizer.maximum();
    }

    @Override
    public void lent(IConcurrentBagEntry entry, long askedAt) {
        MeteredConnection slot = slots.of(entry);
        if (slot != null) {
            long now = System.nanoTime();
            Long queuedAt = waiters.isEmpty() ? null : waiters.remove(Thread.currentThread());
            slot.lend(now, meter.sites.capture(meter.active()));
            slot.waitedNanos = now - (queuedAt == null ? askedAt : queuedAt);
            meter.borrowed(slot.timings, slot.waitedNanos);
        }
    }

    @Override
    public void returned(IConcurrentBagEntry entry, long returnedAt) {
        MeteredConnection slot = slots.of(entry);
        if (slot != null) {
            long held = slot.heldNanos(returnedAt);
            slot.noteReturnSite();
            if (slot.endBorrow()) {
                meter.returned(slot.timings, held);
                meter.trace.add(returnedAt, slot.waitedNanos, held);
            }
        }
        sizer.retireIfSurplus(entry);
    }

    @Override
    public void gaveUp(long askedAt) {
        // The first try may have spent seconds checking a dead connection, which belongs to the wait.
        waiters.putIfAbsent(Thread.currentThread(), askedAt);
    }

    /** Aborts the connections that are still borrowed. */
    void close() {
        try {
            pool.shutdown();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        slots.close();
    }
}
