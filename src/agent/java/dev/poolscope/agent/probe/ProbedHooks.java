package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.PoolEntries;
import dev.poolscope.agent.core.PoolHooks;
import dev.poolscope.agent.core.PoolListener;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns what the probes see of one pool into reports to the core. */
final class ProbedHooks implements PoolHooks {
    /** A borrow of an idle connection does not show that new ones can be opened again. */
    private static final long FAILURE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final int MAX_CAUSES = 20;

    private final ProbedPool pool;
    private final ProbedEntries entries;
    private final Dispatcher dispatcher;
    private final List<String> packages;

    /** The threads that are in a borrow method. */
    private final Set<Thread> callers = ConcurrentHashMap.newKeySet();

    private volatile @Nullable PoolListener listener;
    private volatile @Nullable Throwable failure;
    private volatile @Nullable Throwable connectionFailure;
    private volatile long failedAt;

    ProbedHooks(ProbedPool pool, ProbedEntries entries, Dispatcher dispatcher, List<String> packages) {
        this.pool = pool;
        this.entries = entries;
        this.dispatcher = dispatcher;
        this.packages = packages;
    }

    @Override
    public void install(PoolListener listener) {
        this.listener = listener;
        dispatcher.add(pool.pool, this);
    }

    /** The pool stays with the dispatcher, which would otherwise take it for a new one at each borrow. */
    @Override
    public void remove() {
        listener = null;
    }

    @Override
    public boolean isInstalled() {
        return true;
    }

    @Override
    public @Nullable Throwable failure() {
        return failure;
    }

    @Override
    public PoolEntries entries() {
        return entries;
    }

    @Override
    public boolean missesBorrows() {
        return true;
    }

    @Override
    public boolean isWaiting(Thread thread) {
        if (callers.contains(thread)) {
            return thread.getState() != Thread.State.RUNNABLE;
        }
        return pool.isWaiting(thread);
    }

    /** These libraries keep nothing by thread, so there is no ground for calling one a likely holder. */
    @Override
    public boolean mayHold(Thread thread) {
        return false;
    }

    /** Those who saw a free connection and lost it to another caller. */
    @Override
    public Collection<Thread> unreportedWaiters() {
        List<Thread> parked = new ArrayList<>();
        if (pool.waiting() > 0) {
            parked.addAll(callers);
            parked.removeIf(thread -> !isWaiting(thread));
        }
        return parked;
    }

    @Override
    public boolean isEntryPoint(String className) {
        for (String each : packages) {
            if (className.startsWith(each)) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Throwable connectionFailure() {
        return connectionFailure;
    }

    /** Null for a nested call. */
    @Nullable
    Call onBorrow() {
        PoolListener current = listener;
        if (current == null || !callers.add(Thread.currentThread())) {
            return null;
        }
        Call call = new Call(current);
        if (pool.active() >= pool.maximum()) {
            current.onWait(false);
        }
        return call;
    }

    /** See {@link Event#RETURN}. A nested call gets no token. */
    @Nullable
    Object onReturn(Object lent) {
        PoolListener current = listener;
        Object entry = current == null ? null : pool.entryOf(lent);
        if (current == null || entry == null) {
            return null;
        }
        boolean outermost = entries.beginReturn(entry);
        current.onReturn(entry);
        if (!entries.closesOnReturn(entry)) {
            return outermost ? this : null;
        } else if (outermost) {
            onReturned();
        }
        return false;
    }

    void onReturned() {
        entries.endReturn();
    }

    /** Without a listener, nothing would drop the entry again once it is closed. */
    void onLend(Object entry) {
        if (listener != null) {
            pool.noteLent(entry);
        }
    }

    void fail(Throwable thrown) {
        listener = null;
        failure = thrown;
    }

    /** One call of a borrow method. */
    final class Call {
        private final PoolListener reportTo;
        private final long start = System.nanoTime();

        Call(PoolListener reportTo) {
            this.reportTo = reportTo;
        }

        ProbedHooks hooks() {
            return ProbedHooks.this;
        }

        void borrowed(@Nullable Object lent) {
            long now = System.nanoTime();
            callers.remove(Thread.currentThread());
            Object entry = lent == null ? null : pool.entryOf(lent);
            if (entry == null) {
                reportTo.onGiveUp();
            } else if (listener != null) {
                reportTo.onBorrow(entry, now, now - start);
            }
            if (connectionFailure != null && now - failedAt > FAILURE_NANOS) {
                connectionFailure = null;
            }
        }

        void failed(Throwable thrown) {
            long now = System.nanoTime();
            callers.remove(Thread.currentThread());
            if (pool.isTimeout(thrown)) {
                reportTo.onTimeout(now - start);
                return;
            }
            reportTo.onGiveUp();
            Throwable cause = thrown;
            for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
                // The pools' own errors have no state; a driver's has.
                if (cause instanceof SQLException && ((SQLException) cause).getSQLState() != null) {
                    failedAt = now;
                    connectionFailure = cause;
                    return;
                }
                cause = cause.getCause();
            }
        }
    }
}
