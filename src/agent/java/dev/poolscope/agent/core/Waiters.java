package dev.poolscope.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** The callers queued for one pool, and since when. */
final class Waiters {
    private static final int MAX_TRACKED = 10_000;
    private static final int MAX_LISTED = 200;
    private static final long PARK_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Predicate<Thread> isWaiting;
    private final IntSupplier queued;
    private final long attachedAt = System.nanoTime();
    private final Map<Thread, Long> since = new ConcurrentHashMap<>();

    /** Callers from before the attach whose threads Java does not list. */
    private int unlisted;

    Waiters(Predicate<Thread> isWaiting, IntSupplier queued) {
        this.queued = queued;
        this.isWaiting = isWaiting;
    }

    void adoptExisting(Reflection reflection) {
        int waiting = queued.getAsInt();
        if (waiting == 0) {
            return;
        }
        for (Thread thread : Threads.all(reflection)) {
            if (isWaiting.test(thread) && since.size() < MAX_TRACKED) {
                since.putIfAbsent(thread, attachedAt);
            }
        }
        unlisted = waiting;
        countUnlisted();
    }

    /** Every later waiter is tracked, so this number only falls. */
    private void countUnlisted() {
        if (unlisted > 0) {
            unlisted = Math.min(unlisted, queued.getAsInt() - parked().size());
        }
    }

    void add() {
        if (since.size() < MAX_TRACKED) {
            since.put(Thread.currentThread(), System.nanoTime());
        }
    }

    void adopt(Thread waiter) {
        if (since.size() < MAX_TRACKED) {
            since.putIfAbsent(waiter, System.nanoTime());
        }
    }

    void remove() {
        if (!since.isEmpty()) {
            since.remove(Thread.currentThread());
        }
    }

    int count() {
        return since.size();
    }

    /** Drops callers whose wait ended with no report, as an interrupted one does. */
    void maintain() {
        long now = System.nanoTime();
        for (Map.Entry<Thread, Long> waiter : new ArrayList<>(since.entrySet())) {
            Thread thread = waiter.getKey();
            if (now - waiter.getValue() > PARK_GRACE_NANOS
                    && thread.getState() != Thread.State.RUNNABLE
                    && !isWaiting.test(thread)) {
                since.remove(thread, waiter.getValue());
            }
        }
    }

    /** Zero when nobody waits. */
    long oldest() {
        long now = System.nanoTime();
        countUnlisted();
        if (unlisted > 0) {
            return now - attachedAt;
        }
        long oldest = 0;
        for (Map.Entry<Thread, Long> waiter : parked()) {
            oldest = Math.max(oldest, now - waiter.getValue());
        }
        return oldest;
    }

    List<Json> describe(boolean withStacks) {
        List<Json> waiters = new ArrayList<>();
        List<Map.Entry<Thread, Long>> parked = parked();
        parked.sort(Map.Entry.comparingByValue());
        for (Map.Entry<Thread, Long> waiter : parked.subList(0, Math.min(parked.size(), MAX_LISTED))) {
            waiters.add(new Json()
                    .put("caller", Threads.describe(waiter.getKey(), withStacks))
                    .putMillis("waitedMs", System.nanoTime() - waiter.getValue()));
        }
        return waiters;
    }

    private List<Map.Entry<Thread, Long>> parked() {
        List<Map.Entry<Thread, Long>> parked = new ArrayList<>();
        for (Map.Entry<Thread, Long> waiter : since.entrySet()) {
            if (isWaiting.test(waiter.getKey())) {
                parked.add(waiter);
            }
        }
        return parked;
    }
}
