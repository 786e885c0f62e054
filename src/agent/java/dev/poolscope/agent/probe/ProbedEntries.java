package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.PoolEntries;
import dev.poolscope.agent.core.Taps;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Retires, evicts and resizes, in the same way for every probed library. */
final class ProbedEntries implements PoolEntries {
    /** A connection that was being opened during a resize arrives after it. */
    private static final long SETTLE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long URGENT_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long HEAD_START_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long EVICT_MILLIS = 2_000;

    private final ProbedLibrary library;
    private final LibraryCopy copy;
    private final ProbedPool pool;
    private final Set<Object> retiring = ConcurrentHashMap.newKeySet();

    /** Their holders may still return them, which not every library survives unharmed. */
    private final EvictedEntries evicted = new EvictedEntries();

    /** The threads that are in a return method, with their entries. */
    private final Map<Thread, Object> returning = new ConcurrentHashMap<>();

    private final AtomicBoolean choosing = new AtomicBoolean();
    private final AtomicInteger closing = new AtomicInteger();
    private volatile boolean draining;

    /** Few libraries tell their waiting callers when we make room. */
    private volatile long roomMadeAt = System.nanoTime() - SETTLE_NANOS;

    private long servedAt = roomMadeAt;
    private @Nullable Thread adder;
    private volatile long resizedAt;

    ProbedEntries(ProbedLibrary library, LibraryCopy copy, ProbedPool pool) {
        this.library = library;
        this.copy = copy;
        this.pool = pool;
    }

    @Override
    public List<?> entries() {
        return new ArrayList<>(pool.entries());
    }

    @Override
    public boolean isInUse(Object entry) {
        return pool.isInUse(entry);
    }

    @Override
    public boolean isReturning(Object entry) {
        return returning.containsValue(entry) || pool.isReturning(entry);
    }

    @Override
    public boolean isRemoved(Object entry) {
        return pool.isRemoved(entry);
    }

    @Override
    public @Nullable Connection rawConnection(Object entry) {
        return Taps.rawConnection(pool.connection(entry));
    }

    @Override
    public void lend(Object entry, Connection connection) {
        pool.lend(entry, connection);
    }

    @Override
    public boolean lendsDriverInterfaces() {
        return pool.lendsDriverInterfaces();
    }

    @Override
    public Runnable prepareForTaps() {
        return TapPatch.apply(copy, library.tapProbes());
    }

    @Override
    public long lastReturn(Object entry) {
        return pool.lastReturn(entry);
    }

    @Override
    public long recordedHoldNanos(Object entry, long now) {
        return -1;
    }

    @Override
    public long leastHoldNanos(Object entry) {
        long by = pool.borrowedBy(entry);
        return by <= 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(Math.max(0, System.currentTimeMillis() - by));
    }

    @Override
    public void retire(Object entry) {
        retiring.add(entry);
    }

    @Override
    public boolean isRetiring(Object entry) {
        return retiring.contains(entry);
    }

    @Override
    public boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        // A return may hold the entry's lock for as long as the server is silent.
        boolean closed = !pool.isInUse(entry) && pool.closeIdleIf(entry, condition);
        if (closed) {
            madeRoom();
        }
        return closed;
    }

    /** An abort never commits, as a close does on Oracle. A driver may still block, so it gets a thread. */
    @Override
    public void evict(Object entry) {
        Thread evictor = inBackground(() -> {
            try {
                Connection raw = rawConnection(entry);
                if (raw != null) {
                    raw.abort(Runnable::run);
                }
            } catch (SQLException | RuntimeException | LinkageError unsupported) {
                // The library closes it next.
            }
            pool.evict(entry);
            // One that a transaction manager still has keeps its place, which only its return can free.
            if (pool.isRemoved(entry)) {
                evicted.add(entry);
            }
            madeRoom();
        });
        try {
            evictor.join(EVICT_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        serveCallers();
    }

    /** Returns false for a nested call. */
    boolean beginReturn(Object entry) {
        pool.noteReturn(entry);
        return returning.putIfAbsent(Thread.currentThread(), entry) == null;
    }

    void endReturn() {
        returning.remove(Thread.currentThread());
    }

    /** On the returning thread. Returns whether the library's return method must not see the entry. */
    boolean closesOnReturn(Object entry) {
        if (evicted.remove(entry)) {
            return true;
        }
        // If the library and we both chose at once, too many would close.
        if (draining && !(pool.mayShrinkItself() && System.nanoTime() - resizedAt < HEAD_START_NANOS)) {
            retireIfSurplus(entry);
        }
        if (retiring.isEmpty() || !retiring.contains(entry)) {
            return false;
        }
        closing.incrementAndGet();
        try {
            return pool.closeOnReturn(entry);
        } finally {
            closing.decrementAndGet();
            madeRoom();
        }
    }

    void startResize() {
        resizedAt = System.nanoTime();
        draining = true;
        madeRoom();
        continueResize();
    }

    /** Returns whether it wants to be called again soon. */
    boolean continueResize() {
        forgetClosed();
        long since = System.nanoTime() - resizedAt;
        if (draining) {
            for (Object entry : pool.entries()) {
                if (pool.total() > pool.maximum() && !pool.isInUse(entry)) {
                    retireIfSurplus(entry);
                }
                if (retiring.contains(entry) && closeIdleIf(entry, () -> true)) {
                    forgetClosed();
                }
            }
            draining = pool.total() > pool.maximum() || since < SETTLE_NANOS;
        }
        serveCallers();
        return draining && since < URGENT_NANOS;
    }

    private void madeRoom() {
        roomMadeAt = System.nanoTime();
    }

    /** Tries for a while, since a pool declines while it believes that it is opening a connection itself. */
    private void serveCallers() {
        long now = System.nanoTime();
        if (now - roomMadeAt < SETTLE_NANOS
                && now - servedAt > RETRY_NANOS
                && (adder == null || !adder.isAlive())
                && needsConnection()) {
            servedAt = now;
            adder = inBackground(() -> {
                for (int left = pool.waiting(); left > 0 && needsConnection(); left--) {
                    pool.addConnection();
                }
            });
        }
    }

    private boolean needsConnection() {
        return pool.waiting() > 0 && pool.total() < pool.maximum() && !pool.isClosed();
    }

    /** Returning threads call it, so it gives up rather than wait for another. */
    private void retireIfSurplus(Object entry) {
        if (draining && pool.total() > pool.maximum() && choosing.compareAndSet(false, true)) {
            try {
                // Read first, so that a close in between can only make the surplus look smaller.
                int leaving = retiring.size();
                if (pool.total() - leaving > pool.maximum()) {
                    retiring.add(entry);
                }
            } finally {
                choosing.set(false);
            }
        }
    }

    /** A pool marks an entry as closed before it stops counting it. Forgetting it then would close one too many. */
    private void forgetClosed() {
        List<Object> closed = new ArrayList<>(retiring);
        closed.removeIf(entry -> !pool.isRemoved(entry));
        if (!closed.isEmpty() && closing.get() == 0) {
            closed.removeAll(pool.entries());
            closed.forEach(retiring::remove);
        }
    }

    /** So that a server which does not answer stops neither the agent nor the application. */
    private Thread inBackground(Runnable work) {
        Thread thread = new Thread(work, "poolscope-agent-pool");
        thread.setDaemon(true);
        thread.setContextClassLoader(pool.pool.getClass().getClassLoader());
        // The pool's callers meet the same failure, and some applications exit on any uncaught exception.
        thread.setUncaughtExceptionHandler((failed, thrown) -> {});
        thread.start();
        return thread;
    }
}
