package dev.poolscope.agent.c3p0;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.ProbedPool;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One C3P0PooledConnectionPool. Its entries are PooledConnections. c3p0's own setters throw the pool away and start
 * another beside the borrowed connections, so a resize writes the sizes into the running one.
 */
final class C3p0Pool extends ProbedPool {
    /** It tries again every second by default, and never forgets its last failure. */
    private static final long FAILURE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final String[][] SECONDS = {
        {"maxConnectionAge", "max_resource_age"},
        {"maxIdleTime", "max_idle_time"},
        {"maxIdleTimeExcessConnections", "excess_max_idle_time"},
        {"idleConnectionTestPeriod", "check_idle_resources_delay"},
        {"unreturnedConnectionTimeout", "destroy_unreturned_resc_time"}
    };

    private final @Nullable String name;
    private final Object resources;
    private final Object manager;
    private final Map<?, ?> managed;
    private final Collection<?> unused;
    private final Collection<?> waiters;
    /** When the borrow began that each entry last came back from. */
    private final Map<Object, Long> returnedBorrows = new ConcurrentHashMap<>();

    private @Nullable Object lastFailure;
    private long failedAt = System.nanoTime() - FAILURE_NANOS;

    C3p0Pool(Object pool, LibraryCopy copy, @Nullable String name) {
        super(pool, copy);
        this.name = name;
        resources = members.get(pool, "rp");
        manager = members.get(resources, "mgr");
        managed = (Map<?, ?>) members.get(resources, "managed");
        unused = (Collection<?>) members.get(resources, "unused");
        waiters = (Collection<?>) members.get(resources, "acquireWaiters");
        lastFailure = members.find(resources, "lastAcquisitionFailiure");
    }

    @Override
    public int active() {
        return Math.max(0, managed.size() - unused.size());
    }

    @Override
    public int total() {
        return managed.size();
    }

    @Override
    public int waiting() {
        return waiters.size();
    }

    @Override
    public int maximum() {
        return number("max");
    }

    @Override
    public int minimumIdle() {
        return number("min");
    }

    @Override
    protected @Nullable String name() {
        return name;
    }

    @Override
    protected boolean isClosed() {
        return (Boolean) members.get(resources, "broken");
    }

    /** From the pool itself, since a login may override the data source's. */
    @Override
    protected Json settings() {
        Json settings = new Json()
                .put("maxPoolSize", String.valueOf(maximum()))
                .put("minPoolSize", String.valueOf(minimumIdle()))
                .put("initialPoolSize", String.valueOf(number("start")))
                .put("acquireIncrement", String.valueOf(number("inc")))
                .put("checkoutTimeout", Login.firstOf(members.find(pool, "checkoutTimeout"), null))
                .put("testConnectionOnCheckout", given("testConnectionOnCheckout"))
                .put("testConnectionOnCheckin", given("testConnectionOnCheckin"))
                .put("preferredTestQuery", given("testQuery"));
        for (String[] setting : SECONDS) {
            settings.put(setting[0], String.valueOf((Long) members.get(resources, setting[1]) / 1_000));
        }
        return settings;
    }

    @Override
    protected Login login() {
        Object source = members.find(manager, "val$cpds");
        Object nested = members.find(source, "nestedDataSource");
        Object login = members.find(manager, "val$auth");
        Object url = members.find(nested, "jdbcUrl");
        return login(
                url != null ? null : nested != null ? nested : source,
                url,
                members.ask(login, "getUser"),
                members.ask(login, "getPassword"),
                url == null ? null : (Properties) members.find(nested, "properties"));
    }

    @Override
    protected @Nullable String whyNot(PoolAction feature) {
        boolean foreign = !(Boolean) members.get(pool, "c3p0PooledConnections");
        if (feature == PoolAction.SOFT_EVICT) {
            return "c3p0 replaces its connections by opening new ones beside the borrowed, which can double its sessions.";
        } else if (foreign && feature != PoolAction.RESIZE) {
            return "This pool holds the driver's own PooledConnections, whose connections the agent cannot reach.";
        }
        return feature == PoolAction.CAPTURE && members.find(pool, "scache") != null ? CACHES_STATEMENTS : null;
    }

    @Override
    protected @Nullable Throwable connectionFailure() {
        Object failure = members.find(resources, "lastAcquisitionFailiure");
        if (failure != null && !failure.equals(lastFailure)) {
            lastFailure = failure;
            failedAt = System.nanoTime();
        }
        return System.nanoTime() - failedAt < FAILURE_NANOS && total() < number("target_pool_size")
                ? (Throwable) failure
                : null;
    }

    @Override
    protected boolean isTimeout(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return cause != null && cause.getClass().getName().endsWith(".resourcepool.TimeoutException");
    }

    @Override
    protected boolean isWaiting(Thread thread) {
        return !waiters.isEmpty() && locked(() -> waiters.contains(thread));
    }

    @Override
    protected Collection<?> entries() {
        List<Object> entries = new ArrayList<>();
        locked(() -> {
            returnedBorrows.keySet().retainAll(managed.keySet());
            return entries.addAll(managed.keySet());
        });
        return entries;
    }

    @Override
    protected boolean isInUse(Object entry) {
        return borrowedBy(entry) > 0;
    }

    /** It tests a returned connection on a helper thread, and only then forgets the time of its borrow. */
    @Override
    protected boolean isReturning(Object entry) {
        return Long.valueOf(borrowedBy(entry)).equals(returnedBorrows.get(entry));
    }

    /** Without the lock, the card can be missed while the map grows. */
    @Override
    protected void noteReturn(Object entry) {
        Object card = managed.get(entry);
        returnedBorrows.put(entry, card == null ? borrowedBy(entry) : (Long) members.get(card, "checkout_time"));
    }

    @Override
    protected boolean isRemoved(Object entry) {
        return !locked(() -> managed.containsKey(entry));
    }

    @Override
    protected @Nullable Connection connection(Object entry) {
        return (Connection) members.find(entry, "physicalConnection physicalConn");
    }

    @Override
    protected void lend(Object entry, Connection connection) {
        members.set(entry, "physicalConnection", connection);
    }

    @Override
    protected long lastReturn(Object entry) {
        return time(entry, "last_checkin_time");
    }

    @Override
    protected long borrowedBy(Object entry) {
        return time(entry, "checkout_time");
    }

    @Override
    protected void setSize(int maximum, int minimumIdle) {
        // What the data source reports, and starts its next pool with.
        Object source = members.find(manager, "val$cpds");
        if (source != null && Integer.valueOf(maximum()).equals(members.find(source, "maxPoolSize"))) {
            members.set(source, "maxPoolSize", maximum);
            members.set(source, "minPoolSize", minimumIdle);
        }
        locked(() -> {
            members.set(resources, "max", maximum);
            members.set(resources, "min", minimumIdle);
            return aimAt(minimumIdle);
        });
    }

    @Override
    protected void addConnection() {
        locked(() -> aimAt(total() + waiting()));
    }

    @Override
    protected boolean closeIdleIf(Object entry, BooleanSupplier condition) {
        Collection<?> beingTested = (Collection<?>) members.get(resources, "idleCheckResources");
        return locked(() -> unused.contains(entry)
                && !beingTested.contains(entry)
                && condition.getAsBoolean()
                && remove("removeResource", entry));
    }

    /** With no time of borrow, it does not log the connection as overdue. A later return is ignored. */
    @Override
    protected void evict(Object entry) {
        locked(() -> {
            Object card = managed.get(entry);
            if (card != null) {
                members.set(card, "checkout_time", -1L);
            }
            return remove("removeResource", entry);
        });
    }

    /** Its proxy has ended the transaction already, and the pool closes an excluded connection as it takes it back. */
    @Override
    protected boolean closeOnReturn(Object entry) {
        locked(() -> !unused.contains(entry) && remove("excludeResource", entry));
        return false;
    }

    /** c3p0 then stops counting the surplus, and closes each as it is returned. */
    @Override
    protected void leaveResizeToLibrary() {
        locked(() -> number("target_pool_size") > maximum() && setTarget(maximum()));
    }

    private boolean remove(String method, Object entry) {
        if (!managed.containsKey(entry)) {
            return false;
        }
        members.run(resources, method, entry);
        return aimAt(0);
    }

    /** The target comes down only as connections close, since c3p0 would otherwise stop counting borrowed ones. */
    private boolean aimAt(int wanted) {
        return setTarget(Math.min(
                Math.max(number("target_pool_size"), Math.min(wanted, maximum())), Math.max(total(), maximum())));
    }

    private boolean setTarget(int size) {
        members.set(resources, "target_pool_size", size);
        members.run(resources, "_recheckResizePool");
        return true;
    }

    private long time(Object entry, String field) {
        long[] time = {-1};
        locked(() -> {
            Object card = managed.get(entry);
            time[0] = card == null ? -1 : (Long) members.get(card, field);
            return true;
        });
        return time[0];
    }

    /** Some versions have a lock in place of the pool's monitor. */
    private boolean locked(BooleanSupplier work) {
        Lock lock = (Lock) members.find(resources, "lockMain");
        if (lock == null) {
            synchronized (resources) {
                return work.getAsBoolean();
            }
        }
        return holding(lock, work);
    }

    private int number(String field) {
        return (Integer) members.get(resources, field);
    }

    /** An argument of the pool's constructor, which only its inner class has kept. */
    private @Nullable String given(String argument) {
        return Login.firstOf(members.find(manager, "val$" + argument), null);
    }
}
