package dev.poolscope.agent.core;

import java.util.concurrent.atomic.AtomicInteger;

/** Measures the borrows, returns, waits and timeouts that one pool's hooks report. */
final class PoolMeter implements PoolListener {
    private final PoolCounts counts;
    private final PoolHooks hooks;
    private final Reflection reflection;
    private final Borrows borrows;
    private final Waiters waiters;
    private final CaptureSlot capture;
    private final BorrowSites sites = new BorrowSites();
    private final Histogram acquisitions = new Histogram();
    private final Histogram usages = new Histogram();
    private final Histogram timeouts = new Histogram();
    private final TraceQueue trace = new TraceQueue();
    private final AtomicInteger peakActive = new AtomicInteger();
    private final AtomicInteger peakWaiting = new AtomicInteger();
    private final PoolSampler sampler;
    private long lastDrain = System.nanoTime();

    PoolMeter(String name, PoolCounts counts, PoolHooks hooks, Reflection reflection, Identities identities) {
        this.counts = counts;
        this.hooks = hooks;
        capture = new CaptureSlot(hooks.entries());
        this.reflection = reflection;
        borrows = new Borrows(hooks, identities, new SessionClaims(reflection));
        waiters = new Waiters(hooks::isWaiting, counts::waiting);
        sampler = new PoolSampler(name, borrows, sites, hooks, reflection, identities);
    }

    void start() throws ReflectiveOperationException {
        hooks.install(this);
        borrows.adoptExisting();
        waiters.adoptExisting(reflection);
        new EarlierHolders(hooks, reflection).find(borrows);
    }

    void maintain() {
        capture.maintain();
        borrows.maintain();
        hooks.unreportedWaiters().forEach(waiters::adopt);
        waiters.maintain();
    }

    PoolHooks hooks() {
        return hooks;
    }

    Borrows borrows() {
        return borrows;
    }

    CaptureSlot capture() {
        return capture;
    }

    Waiters waiters() {
        return waiters;
    }

    PoolSampler sampler() {
        return sampler;
    }

    /** Ends the current interval and starts the next. */
    Interval drain() {
        long start = lastDrain;
        lastDrain = System.nanoTime();
        int active = counts.active();
        // An interrupted caller stays among the waiters for a moment.
        int waiting = Math.min(waiters.count(), counts.waiting());
        return new Interval(
                lastDrain - start,
                acquisitions.drain(),
                timeouts.drain(),
                usages.drain(),
                Math.max(active, peakActive.getAndSet(active)),
                Math.max(waiting, peakWaiting.getAndSet(waiting)),
                trace.drain(start, lastDrain));
    }

    @Override
    public void onGiveUp() {
        waiters.remove();
    }

    @Override
    public void onWait(boolean counted) {
        waiters.add();
        int waiting = waiters.count();
        if (waiting > peakWaiting.get()) {
            peakWaiting.accumulateAndGet(Math.min(waiting, counts.waiting() + (counted ? 0 : 1)), Math::max);
        }
    }

    @Override
    public void onBorrow(Object entry, long now, long waitNanos) {
        waiters.remove();
        acquisitions.record(waitNanos);
        capture.onBorrow(entry, now);
        // Our count is cheap but may be too high, so the pool's own count confirms a new peak.
        if (borrows.recordBorrow(entry, now, waitNanos, sites.capture(borrows.count())) > peakActive.get()) {
            peakActive.accumulateAndGet(counts.active(), Math::max);
        }
    }

    @Override
    public void onReturn(Object entry) {
        capture.onReturn(entry);
        long held = borrows.recordReturn(entry, System.nanoTime(), trace);
        if (held >= 0) {
            usages.record(held);
        }
    }

    @Override
    public void onTimeout(long waitNanos) {
        waiters.remove();
        timeouts.record(waitNanos);
        trace.add(System.nanoTime(), waitNanos, Trace.TIMED_OUT);
    }
}
