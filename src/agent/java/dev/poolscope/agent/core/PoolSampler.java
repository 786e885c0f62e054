package dev.poolscope.agent.core;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One pool's part in a tick of the {@link Sampler}: {@link #choose}, then {@link #complete} with the stacks. */
final class PoolSampler {
    private static final long SUSPECT_AFTER_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long UNUSED_AFTER_NANOS = TimeUnit.SECONDS.toNanos(4);

    private final String name;
    private final Borrows borrows;
    private final BorrowSites sites;
    private final PoolHooks hooks;
    private final Reflection reflection;
    private final Identities identities;
    private final List<BorrowSample> chosen = new ArrayList<>();

    PoolSampler(
            String name,
            Borrows borrows,
            BorrowSites sites,
            PoolHooks hooks,
            Reflection reflection,
            Identities identities) {
        this.name = name;
        this.borrows = borrows;
        this.sites = sites;
        this.hooks = hooks;
        this.reflection = reflection;
        this.identities = identities;
    }

    boolean hasBorrows() {
        return borrows.count() > 0;
    }

    /** Looks at every open borrow, and picks up to {@code quota}, which share the weight of all. */
    void choose(long now, long elapsed, int quota, List<BorrowSample> samples) {
        List<TrackedConnection> open = new ArrayList<>();
        long youngestTraced = Long.MAX_VALUE;
        long youngestUntraced = Long.MAX_VALUE;
        for (TrackedConnection tracked : borrows.all()) {
            if (look(tracked, now)) {
                open.add(tracked);
                if (now - tracked.view.lastInDriver > SUSPECT_AFTER_NANOS) {
                    if (tracked.site == null) {
                        youngestUntraced = Math.min(youngestUntraced, now - tracked.borrowedAt);
                    } else {
                        youngestTraced = Math.min(youngestTraced, now - tracked.borrowedAt);
                    }
                }
            }
        }
        sites.allow(now, youngestUntraced < youngestTraced);
        int count = Math.min(quota, open.size());
        double offset = ThreadLocalRandom.current().nextDouble();
        for (int i = 0; i < count; i++) {
            // Evenly spaced from a random start: each borrow has the same chance, and none is picked twice.
            int index = Math.min(open.size() - 1, (int) ((i + offset) * open.size() / count));
            chosen.add(begin(open.get(index), now, elapsed * open.size() / count));
        }
        samples.addAll(chosen);
    }

    void complete(Map<Thread, StackTraceElement[]> stacks) {
        for (BorrowSample sample : chosen) {
            TrackedConnection tracked = sample.connection;
            BorrowView view = tracked.view;
            view.stack = stacks.getOrDefault(sample.holder, view.stack);
            Throwable site = tracked.site;
            if (tracked.sequence.get() != sample.borrow) {
                // The stack may be from after the return. Dropping the sample would undercount short borrows.
                sample.stack = Stacks.ofSite(tracked.returnSite, hooks::isEntryPoint);
            } else if (sample.holder != null) {
                judgeHolder(sample, sample.holder, view, site);
            }
            tracked.sampledBorrow = 0;
            tracked.returnSite = null;
            if ((tracked.driver == null || !tracked.driver.showsEveryCall())
                    && Stacks.isInDriver(sample.stack)
                    && !sample.abandoned) {
                sample.inDriver = true;
                view.lastInDriver = System.nanoTime();
            }
        }
        chosen.clear();
    }

    private void judgeHolder(BorrowSample sample, Thread holder, BorrowView view, @Nullable Throwable site) {
        boolean gone = !holder.isAlive() || Stacks.isIdle(view.stack);
        if (view.likely && (gone || hooks.isWaiting(holder) || !hooks.mayHold(holder) || borrows.isBorrower(holder))) {
            view.heldBy(null, false);
            sample.holder = null;
            return;
        }
        view.abandoned |= gone && !sample.inDriver;
        sample.abandoned = view.abandoned;
        sample.stack = view.abandoned ? Stacks.ofSite(site, hooks::isEntryPoint) : view.stack;
        if (!view.abandoned && System.nanoTime() - view.lastInDriver > UNUSED_AFTER_NANOS) {
            sample.unusedSite = Stacks.ofSite(site, hooks::isEntryPoint);
        }
    }

    /** Returns whether it is borrowed. */
    private boolean look(TrackedConnection tracked, long now) {
        long sequence = tracked.sequence.get();
        BorrowView view = tracked.view;
        if (!TrackedConnection.isBorrowed(sequence)) {
            view.heldBy(null, false);
            return false;
        } else if (view.borrow != sequence) {
            view.start(sequence, tracked.holder, tracked.borrowedAt);
        }
        DriverWatch driver = driverOf(tracked);
        if (driver != null) {
            driver.look(sequence);
            Thread user = driver.user();
            if (user != null && (view.likely || view.abandoned || !user.equals(view.holder))) {
                view.heldBy(user, false);
            }
            view.lastInDriver = driver.isBusy() ? now : view.lastInDriver;
        }
        return true;
    }

    private @Nullable DriverWatch driverOf(TrackedConnection tracked) {
        if (!tracked.driverSought) {
            tracked.driverSought = true;
            Connection raw = hooks.entries().rawConnection(tracked.entry);
            DriverProbe driver = raw == null ? null : DriverProbe.of(raw, reflection);
            tracked.driver = driver == null ? null : new DriverWatch(driver);
        }
        return tracked.driver;
    }

    private BorrowSample begin(TrackedConnection tracked, long now, long weight) {
        BorrowView view = tracked.view;
        tracked.sampledBorrow = view.borrow;
        BorrowSample sample = new BorrowSample(tracked, view.borrow);
        sample.pool = name;
        sample.connectionId = identities.idOf(tracked.entry);
        sample.weightNanos = weight;
        sample.heldNanos = Math.max(0, now - tracked.borrowedAt);
        sample.holder = view.holder;
        sample.likely = view.likely;
        sample.abandoned = view.abandoned;
        DriverWatch driver = tracked.driver;
        if (driver != null) {
            driver.writeTo(sample);
        }
        return sample;
    }
}
