package dev.poolscope.agent.core;

import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** The pools being watched, by name. */
final class Pools {
    private static final int MAX_POOLS = 1_000;
    private static final long DISCOVERY_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long MAX_DISCOVERY_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Reflection reflection;
    private final List<PoolLibrary> libraries;
    private final OtherLibraries others;
    private final Identities identities = new Identities();
    private final Map<String, WatchedPool> watched = new TreeMap<>();
    private long lastDiscovery = System.nanoTime();
    private long threadsAtSearchBefore;
    private long threadsAtLastSearch;
    private boolean tooMany;

    Pools(List<PoolLibrary> libraries, Reflection reflection, OtherLibraries others) {
        this.others = others;
        this.reflection = reflection;
        this.libraries = libraries;
    }

    Collection<WatchedPool> all() {
        return watched.values();
    }

    /** Throws past the limit, since a partial list would make a server's budget look as if it fitted. */
    Collection<WatchedPool> allOrThrow() {
        if (tooMany) {
            throw new IllegalStateException(
                    "The application has more than 1,000 pools, which is the most that the agent watches.");
        }
        return all();
    }

    String[] otherLibraries() {
        Set<String> names = new TreeSet<>(others.names());
        for (PoolLibrary library : libraries) {
            names.addAll(library.unread());
        }
        return names.toArray(new String[0]);
    }

    WatchedPool named(String name) {
        WatchedPool pool = watched.get(name);
        if (pool == null) {
            throw new IllegalStateException("The application has no running pool named " + name + ".");
        }
        return pool;
    }

    void discover() {
        lastDiscovery = System.nanoTime();
        // One search more after a change, since a pool is not yet running when its first thread starts.
        threadsAtSearchBefore = threadsAtLastSearch;
        threadsAtLastSearch = threadsStarted();
        others.search();
        IdentityHashMap<Object, PoolLibrary> found = new IdentityHashMap<>();
        for (PoolLibrary library : libraries) {
            for (Object pool : library.findPools()) {
                found.put(pool, library);
            }
        }
        for (WatchedPool pool : watched.values()) {
            found.remove(pool.adapter().pool());
        }
        tooMany = watched.size() + found.size() > MAX_POOLS;
        if (!tooMany) {
            found.forEach((pool, library) -> watch(library.adapt(pool)));
        }
    }

    /** Finds new pools, drops closed ones and maintains the rest. Returns whether a resize is under way. */
    boolean maintain() {
        long sinceDiscovery = System.nanoTime() - lastDiscovery;
        // A search visits every thread. A new pool nearly always starts one, so without that it can wait.
        if (sinceDiscovery > MAX_DISCOVERY_PERIOD_NANOS
                || hasNews()
                || (sinceDiscovery > DISCOVERY_PERIOD_NANOS && threadsStarted() != threadsAtSearchBefore)) {
            discover();
        }
        boolean resizing = false;
        for (Iterator<WatchedPool> each = watched.values().iterator(); each.hasNext(); ) {
            WatchedPool pool = each.next();
            if (pool.adapter().isClosed()) {
                each.remove();
                pool.release();
            } else {
                resizing |= pool.maintain();
            }
        }
        return resizing;
    }

    void releaseAll() {
        for (WatchedPool pool : watched.values()) {
            pool.release();
        }
        watched.clear();
        for (PoolLibrary library : libraries) {
            library.release();
        }
    }

    private boolean hasNews() {
        for (PoolLibrary library : libraries) {
            if (library.hasNews()) {
                return true;
            }
        }
        return false;
    }

    private static long threadsStarted() {
        return ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    }

    private void watch(PoolAdapter adapter) {
        if (adapter.isRunning()) {
            String name = identities.nameOf(adapter, watched.keySet());
            watched.put(name, new WatchedPool(name, adapter, reflection, identities));
        }
    }
}
