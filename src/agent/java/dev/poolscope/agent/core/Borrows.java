package dev.poolscope.agent.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tracks who holds each connection of one pool. A close names the borrow, so it never hits a later one. */
final class Borrows {
    /** A pool validates a connection between taking it and lending it. */
    private static final long REPORT_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final PoolEntries pool;
    private final Predicate<String> isEntryPoint;
    private final Identities identities;
    private final SessionClaims claims;
    private final long firstSequence;
    private final boolean missesBorrows;
    private final Map<Object, TrackedConnection> connections = new ConcurrentHashMap<>();
    private final AtomicInteger borrowed = new AtomicInteger();
    private volatile boolean adopted;

    Borrows(PoolHooks hooks, Identities identities, SessionClaims claims) {
        pool = hooks.entries();
        isEntryPoint = hooks::isEntryPoint;
        missesBorrows = hooks.missesBorrows();
        this.identities = identities;
        this.claims = claims;
        firstSequence = identities.firstSequence();
    }

    /** Tracks the connections from before the attach. Call it after installing the hooks, so that none is missed. */
    void adoptExisting() {
        for (Object entry : pool.entries()) {
            boolean inUse = isHeld(entry);
            long sequence = identities.resumedSequence(
                    entry, inUse, pool.lastReturn(entry), inUse ? firstSequence + 1 : firstSequence);
            TrackedConnection tracked = new TrackedConnection(entry, null, sequence);
            long now = System.nanoTime();
            long held = pool.recordedHoldNanos(entry, now);
            tracked.startKnown = held >= 0;
            tracked.borrowedAt = now - (held < 0 && inUse ? pool.leastHoldNanos(entry) : Math.max(0, held));
            if (connections.putIfAbsent(entry, tracked) == null && inUse) {
                borrowed.incrementAndGet();
            }
        }
        adopted = true;
    }

    /** Returns how many are borrowed now. Connections that broke while borrowed count until the next maintenance. */
    int recordBorrow(Object entry, long now, long waitNanos, @Nullable Throwable site) {
        TrackedConnection tracked = track(entry);
        tracked.borrowedAt = now;
        tracked.waitNanos = waitNanos;
        tracked.startKnown = true;
        tracked.holder = Thread.currentThread();
        tracked.site = site;
        long sequence = tracked.sequence.get();
        DriverWatch driver = tracked.driver;
        if (driver != null) {
            driver.onBorrow((sequence + 1) | 1);
        }
        tracked.sequence.lazySet((sequence + 1) | 1);
        return TrackedConnection.isBorrowed(sequence) ? borrowed.get() : borrowed.incrementAndGet();
    }

    /** Returns how long it was held, or -1 if the start of the borrow is not known. */
    long recordReturn(Object entry, long now, TraceQueue trace) {
        TrackedConnection tracked = track(entry);
        long sequence = tracked.sequence.get();
        if (!TrackedConnection.isBorrowed(sequence)) {
            return -1;
        }
        if (tracked.sampledBorrow == sequence) {
            tracked.returnSite = new Throwable();
        }
        // A full fence: either retire() sees this return, or the pool sees the retirement before the next borrow.
        tracked.sequence.set(sequence + 1);
        tracked.holder = null;
        tracked.site = null;
        borrowed.decrementAndGet();
        if (!tracked.startKnown) {
            return -1;
        }
        trace.add(now, tracked.waitNanos, now - tracked.borrowedAt);
        return now - tracked.borrowedAt;
    }

    /** Drops closed connections, tracks new ones, and closes retired ones that the library leaves idle. */
    void maintain() {
        for (TrackedConnection tracked : new ArrayList<>(connections.values())) {
            long sequence = tracked.sequence.get();
            if (pool.isRemoved(tracked.entry)) {
                connections.remove(tracked.entry);
                borrowed.addAndGet(TrackedConnection.isBorrowed(sequence) ? -1 : 0);
            } else if (TrackedConnection.isBorrowed(sequence)
                    && !pool.isInUse(tracked.entry)
                    && tracked.sequence.compareAndSet(sequence, sequence + 1)) {
                // It was being returned while the hooks were installed, so they missed the return.
                borrowed.decrementAndGet();
            }
        }
        for (Object entry : pool.entries()) {
            TrackedConnection tracked = track(entry);
            tracked.follow(pool.rawConnection(entry));
            adoptIfUnreported(tracked);
            if (pool.isRetiring(entry)) {
                pool.closeIdleIf(entry, () -> true);
            }
        }
    }

    /** A caller that waited from before the attach still runs the library's unchanged code, and reports nothing. */
    private void adoptIfUnreported(TrackedConnection tracked) {
        long sequence = tracked.sequence.get();
        long now = System.nanoTime();
        if (!missesBorrows || TrackedConnection.isBorrowed(sequence) || !isHeld(tracked.entry)) {
            tracked.unreported = -1;
        } else if (tracked.unreported != sequence) {
            tracked.unreported = sequence;
            tracked.unreportedSince = now;
        } else if (now - tracked.unreportedSince > REPORT_GRACE_NANOS) {
            tracked.startKnown = false;
            tracked.borrowedAt = tracked.unreportedSince;
            if (tracked.sequence.compareAndSet(sequence, sequence + 1)) {
                borrowed.incrementAndGet();
            }
        }
    }

    /** In this order: one that is in use after its return has ended has been lent again. */
    private boolean isHeld(Object entry) {
        return !pool.isReturning(entry) && pool.isInUse(entry);
    }

    Collection<TrackedConnection> all() {
        return connections.values();
    }

    int count() {
        return borrowed.get();
    }

    /** Whether the hooks saw that thread borrow a connection that it still has. */
    boolean isBorrower(Thread thread) {
        return connections.values().stream().anyMatch(tracked -> thread.equals(tracked.holder));
    }

    /** Zero when nothing is borrowed. */
    long oldestBorrow() {
        long now = System.nanoTime();
        long oldest = 0;
        for (TrackedConnection tracked : connections.values()) {
            if (TrackedConnection.isBorrowed(tracked.sequence.get())) {
                oldest = Math.max(oldest, now - tracked.borrowedAt);
            }
        }
        return oldest;
    }

    List<Json> describe(boolean withStacks) {
        List<Json> rows = new ArrayList<>();
        for (Object entry : pool.entries()) {
            rows.add(describe(track(entry), withStacks));
        }
        return rows;
    }

    boolean retire(String id, long sequence) {
        TrackedConnection tracked = find(id, sequence);
        if (tracked == null) {
            return false;
        } else if (TrackedConnection.isBorrowed(sequence)) {
            pool.retire(tracked.entry);
            // A borrow may have been adopted just as it ended, and a return under way does not see the retirement.
            return (tracked.startKnown || isHeld(tracked.entry)) && tracked.sequence.get() == sequence;
        }
        return pool.closeIdleIf(tracked.entry, () -> tracked.sequence.get() == sequence);
    }

    void evict(String id, long sequence) {
        TrackedConnection tracked = find(id, sequence);
        if (tracked != null && pool.isRetiring(tracked.entry) && pool.isInUse(tracked.entry)) {
            pool.evict(tracked.entry);
        }
        maintain();
    }

    private @Nullable TrackedConnection find(String id, long sequence) {
        for (Object entry : pool.entries()) {
            if (identities.idOf(entry).equals(id) && track(entry).sequence.get() == sequence) {
                return track(entry);
            }
        }
        return null;
    }

    private TrackedConnection track(Object entry) {
        TrackedConnection tracked = connections.get(entry);
        if (tracked != null) {
            return tracked;
        }
        TrackedConnection fresh = new TrackedConnection(entry, adopted ? System.nanoTime() : null, firstSequence);
        TrackedConnection raced = connections.putIfAbsent(entry, fresh);
        return raced == null ? fresh : raced;
    }

    private Json describe(TrackedConnection tracked, boolean withStack) {
        long sequence = tracked.sequence.get();
        identities.listed(tracked, sequence, pool.lastReturn(tracked.entry));
        long borrowedAt = tracked.borrowedAt;
        boolean startKnown = tracked.startKnown;
        Thread borrower = tracked.holder;
        boolean sampled = tracked.view.borrow == sequence;
        Thread holder = sampled ? tracked.view.holder : borrower;
        Throwable site = tracked.site;
        long now = System.nanoTime();
        Json connection = new Json()
                .put("id", identities.idOf(tracked.entry))
                .put("borrow", sequence)
                .put("retiring", pool.isRetiring(tracked.entry))
                .put(
                        "heldAtLeast",
                        TrackedConnection.isBorrowed(sequence)
                                && (!startKnown || (borrower == null && tracked.sequence.get() == sequence)))
                .put("borrowSite", Stacks.text(Stacks.ofSite(site, isEntryPoint)))
                .put("claim", claims.of(pool.rawConnection(tracked.entry)));
        if (tracked.createdAt != null) {
            connection.putMillis("ageMs", now - tracked.createdAt);
        }
        if (TrackedConnection.isBorrowed(sequence)) {
            connection.putMillis("heldMs", now - borrowedAt);
            connection.put("holder", holder == null ? null : Threads.describe(holder, withStack));
            connection.put("likely", sampled && tracked.view.likely);
        }
        return connection;
    }
}
