package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.core.PoolCounts;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One pool of a {@link ProbedLibrary}: the few things that differ between libraries. An entry is the library's own
 * object for one connection. The application's threads call the counts at each borrow, so those read fields where the
 * library's getters lock. A maximum of {@link Integer#MAX_VALUE} is no limit.
 */
public abstract class ProbedPool implements PoolCounts {
    protected static final String CACHES_STATEMENTS =
            "This pool caches its prepared statements, so a capture would not see them run.";

    protected final Object pool;
    protected final Members members;

    protected ProbedPool(Object pool, LibraryCopy copy) {
        this.pool = pool;
        members = new Members(copy.reflection());
    }

    /** Null unless the application chose it. A generated name would differ between replicas. */
    protected abstract @Nullable String name();

    protected abstract boolean isClosed();

    /** False while it is still starting. */
    protected boolean isRunning() {
        return !isClosed();
    }

    /** Under the library's own names, and without any that may hold a password. */
    protected abstract Json settings();

    protected abstract Login login();

    protected @Nullable String schema() {
        return null;
    }

    /** A sentence for the user; null if the pool can do that safely. */
    protected @Nullable String whyNot(PoolAction action) {
        return null;
    }

    /** The entry behind a borrow method's result or a return method's argument; null if there is none. */
    protected @Nullable Object entryOf(Object lent) {
        return lent;
    }

    /** For a library that does not list its borrowed entries. It runs once, and only for a pool that can be read. */
    protected void findEarlierBorrows() {}

    /** See {@link Probe#lend}. */
    protected void noteLent(Object entry) {}

    /** On the returning thread, before the library sees the entry. */
    protected void noteReturn(Object entry) {}

    /** Whether a borrow method threw this because no connection became free. */
    protected abstract boolean isTimeout(Throwable thrown);

    /** Whether a thread that is parked on this object waits for the pool. Finds callers from before the attach. */
    protected boolean isWaitedOn(Object blocker) {
        return false;
    }

    /** The same for a library whose callers do not park. */
    protected boolean isWaiting(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && isWaitedOn(blocker);
    }

    /** For a library that connects on a thread of its own, so that no caller gets the driver's error. */
    protected @Nullable Throwable connectionFailure() {
        return null;
    }

    /** A copy, of idle and borrowed entries alike. */
    protected abstract Collection<?> entries();

    protected abstract boolean isInUse(Object entry);

    /** Where the library shows a return that the probes do not: on a thread of its own, or from before the attach. */
    protected boolean isReturning(Object entry) {
        return false;
    }

    protected abstract boolean isRemoved(Object entry);

    /** What the entry wraps: the driver's connection or, after {@link #lend}, a tap. Null if there is none. */
    protected abstract @Nullable Connection connection(Object entry);

    /** Makes the entry wrap this instead. */
    protected abstract void lend(Object entry, Connection connection);

    /** Whether applications can cast what the pool lends to the driver's interfaces, which a tap then needs too. */
    protected boolean lendsDriverInterfaces() {
        return false;
    }

    /** A value that differs from one borrow of the entry to the next. */
    protected abstract long lastReturn(Object entry);

    /** The wall time by which the entry's current borrow had begun; 0 if the library keeps no record. */
    protected long borrowedBy(Object entry) {
        return 0;
    }

    /** Only stores the numbers. Surplus connections are then closed, and callers served, through the methods below. */
    protected abstract void setSize(int maximum, int minimumIdle);

    /** Whether some versions close a surplus connection themselves as it is returned. */
    protected boolean mayShrinkItself() {
        return false;
    }

    /** Lets one waiting caller have one more connection, if the pool has room. It may connect, on its own thread. */
    protected abstract void addConnection();

    /** Closes an idle entry if the condition holds while nobody can borrow it. Returns whether it did. */
    protected abstract boolean closeIdleIf(Object entry, BooleanSupplier condition);

    /** Frees the place of an entry that is in use. Its connection has been aborted. */
    protected abstract void evict(Object entry);

    /**
     * On the returning thread: ends the transaction as a return would, and closes the entry. Returns false if it has
     * only marked the entry, and the library's return method is to do the rest.
     */
    protected abstract boolean closeOnReturn(Object entry);

    /** On detach, for a library that would otherwise keep the surplus of an unfinished shrink. */
    protected void leaveResizeToLibrary() {}

    /** The library's own way to replace all connections. One that has none says so in {@link #whyNot}. */
    protected void softEvict() {
        throw new IllegalStateException(whyNot(PoolAction.SOFT_EVICT));
    }

    /** Adds the settings that {@code keys} names, separated by spaces, through the owner's getters. */
    protected final Json read(Json settings, @Nullable Object owner, String keys) {
        for (String key : keys.split(" ", -1)) {
            String property = key.substring(0, 1).toUpperCase(Locale.ROOT) + key.substring(1);
            Object value = members.ask(owner, "get" + property);
            settings.put(key, Login.firstOf(value, value == null ? members.ask(owner, "is" + property) : null));
        }
        return settings;
    }

    /** A data source that the pool wraps knows better than the pool's own URL. */
    protected final Login login(
            @Nullable Object wrapped,
            @Nullable Object ownUrl,
            @Nullable Object ownUser,
            @Nullable Object password,
            @Nullable Properties driver) {
        String url =
                Login.firstOf(Login.firstOf(members.ask(wrapped, "getUrl"), members.ask(wrapped, "getURL")), ownUrl);
        String user = Login.firstOf(
                Login.firstOf(ownUser, driver == null ? null : driver.get("user")),
                Login.firstOf(members.ask(wrapped, "getUser"), members.ask(wrapped, "getUsername")));
        boolean overridesUrl = wrapped != null && ownUser != null;
        return new Login(
                url,
                url == null || overridesUrl ? user : Login.userOf(url, user),
                Login.firstOf(password, null),
                driver);
    }

    protected static boolean holding(Lock lock, BooleanSupplier work) {
        lock.lock();
        try {
            return work.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }

    /** Before a close, which on Oracle would commit. */
    protected final void rollBack(Object entry) {
        Connection connection = connection(entry);
        try {
            if (connection != null && !connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException broken) {
            // Then the server rolls back.
        }
    }

    /** A limit on idle connections moves with the maximum, unless it was set below it. */
    protected final int maxIdleFor(int maxIdle, int maximum, int minimumIdle) {
        return maxIdle >= maximum() ? maximum : Math.max(minimumIdle, Math.min(maxIdle, maximum));
    }
}
