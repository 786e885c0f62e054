package dev.poolscope.agent.hikari;

import dev.poolscope.agent.core.PoolEntries;
import dev.poolscope.agent.core.PoolHooks;
import dev.poolscope.agent.core.PoolListener;
import dev.poolscope.agent.core.Reflection;
import dev.poolscope.agent.core.ThreadLocals;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Two hooks: the pool's metrics tracker sees borrows, returns and timeouts, and the bag's listener sees waits. */
final class HikariHooks implements PoolHooks {
    private final Bag bag;
    private final Resizer resizer;
    private final Hook metricsHook;
    private final Hook queueHook;
    private final Suspension suspension;
    private final ThreadLocals threadLocals;

    /** The thread-local in which the bag lists what each thread has returned. */
    private final @Nullable Object returnedKey;

    /** What a thread is parked on while it waits for this pool. */
    private final Object blocker;

    HikariHooks(HikariApi hikari, Bag bag, Resizer resizer, Reflection reflection) throws ReflectiveOperationException {
        Object pool = hikari.pool();
        suspension = hikari.suspension;
        threadLocals = new ThreadLocals(reflection);
        returnedKey = returnedKey(bag.concurrentBag(), reflection);
        this.bag = bag;
        this.resizer = resizer;
        Object concurrentBag = bag.concurrentBag();
        blocker = reflection.read(reflection.read(concurrentBag, "handoffQueue"), "transferer");
        metricsHook = new Hook(pool, reflection.field(pool.getClass(), "metricsTracker"));
        metricsHook.require("recordBorrowStats", 2);
        metricsHook.require("recordConnectionUsage", 1);
        metricsHook.require("recordBorrowTimeoutStats", 1);
        queueHook = new Hook(concurrentBag, reflection.field(concurrentBag.getClass(), "listener"));
        queueHook.require("addBagItem", 1);
    }

    @Override
    public void install(PoolListener listener) throws IllegalAccessException {
        // The bag asks for another connection on the caller's thread, just before that caller blocks.
        queueHook.install((method, arguments) -> listener.onWait(true));
        metricsHook.install((method, arguments) -> report(method, arguments, listener));
    }

    @Override
    public void remove() {
        metricsHook.remove();
        queueHook.remove();
    }

    @Override
    public boolean isInstalled() {
        return metricsHook.isInstalled();
    }

    @Override
    public @Nullable Throwable failure() {
        return metricsHook.failure() == null ? queueHook.failure() : metricsHook.failure();
    }

    @Override
    public PoolEntries entries() {
        return bag;
    }

    @Override
    public boolean isWaiting(Thread thread) {
        return blocker.equals(LockSupport.getBlocker(thread)) || suspension.blocks(thread);
    }

    /** A thread's first borrow makes its list, a return adds to it, and the next borrow takes that out again. */
    @Override
    public boolean mayHold(Thread thread) {
        Object returned = returnedKey == null ? null : threadLocals.of(thread).get(returnedKey);
        return returned instanceof List && ((List<?>) returned).isEmpty();
    }

    @Override
    public Collection<Thread> unreportedWaiters() {
        return suspension.callers();
    }

    @Override
    public boolean isEntryPoint(String className) {
        return className.endsWith(".HikariPool")
                || className.endsWith(".HikariDataSource")
                || className.endsWith(".pool.PoolEntry");
    }

    /** Found by its type, since its name changes between versions. */
    private static @Nullable Object returnedKey(Object bag, Reflection reflection) throws ReflectiveOperationException {
        for (Field field : bag.getClass().getDeclaredFields()) {
            if (field.getType() == ThreadLocal.class) {
                return reflection.read(bag, field.getName());
            }
        }
        return null;
    }

    private void report(String method, Object[] arguments, PoolListener listener) {
        switch (method) {
            case "recordBorrowStats":
                long now = System.nanoTime();
                listener.onBorrow(arguments[0], now, bag.nanosSince((Long) arguments[1], now));
                break;
            case "recordConnectionUsage":
                listener.onReturn(arguments[0]);
                resizer.retireIfSurplus(arguments[0]);
                break;
            case "recordBorrowTimeoutStats":
                listener.onTimeout(bag.nanosSince((Long) arguments[0], System.nanoTime()));
                break;
            default:
                break;
        }
    }
}
