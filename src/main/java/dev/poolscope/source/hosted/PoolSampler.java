package dev.poolscope.source.hosted;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.BorrowSample.Transaction;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.jdbc.DriverWatch;
import dev.poolscope.source.SampleBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One pool's part in a tick of the {@link Sampler}, on whose thread it runs. */
final class PoolSampler {
    private static final long SUSPECT_AFTER_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int MAX_SHARED_STACKS = 128;

    private record Look(
            MeteredConnection slot, long borrow, Thread holder, long heldNanos, DriverWatch.@Nullable State driver) {}

    final SampleBuffer samples = new SampleBuffer();
    private final PoolId pool;
    private final Lifecycle lifecycle;
    private final Meter meter;
    private final Map<List<StackTraceElement>, List<String>> sharedStacks = new HashMap<>();

    PoolSampler(PoolId pool, Lifecycle lifecycle, Meter meter) {
        this.pool = pool;
        this.lifecycle = lifecycle;
        this.meter = meter;
    }

    boolean hasBorrows() {
        return meter.active() > 0;
    }

    /** Looks at every open borrow, and samples up to {@code quota}, which share the weight of all. */
    void tick(long now, long elapsed, int quota) {
        List<Look> open = hasBorrows() ? look(now) : List.of();
        meter.sites.allow(now, youngestSuspect(open, now, false) < youngestSuspect(open, now, true));
        int count = Math.min(quota, open.size());
        double offset = ThreadLocalRandom.current().nextDouble();
        var chosen = new ArrayList<Look>();
        for (int i = 0; i < count; i++) {
            // Evenly spaced from a random start: each borrow has the same chance, and none is picked twice.
            Look look = open.get(Math.min(open.size() - 1, (int) ((i + offset) * open.size() / count)));
            look.slot.sampledBorrow = look.borrow;
            chosen.add(look);
        }
        chosen.forEach(look -> samples.add(sample(look, elapsed / 1e6 * open.size() / count)));
    }

    private List<Look> look(long now) {
        var open = new ArrayList<Look>();
        for (Generation generation : lifecycle.all()) {
            for (MeteredConnection slot : generation.slots.all()) {
                long borrow = slot.borrow();
                Thread holder = slot.holder();
                if (MeteredConnection.isLent(borrow) && holder != null) {
                    DriverWatch.State driver = slot.driver == null ? null : slot.driver.look(borrow);
                    if (driver != null && driver.busy()) {
                        slot.lastInDriver = now;
                        slot.abandonedBorrow = 0;
                    }
                    open.add(new Look(slot, borrow, holder, slot.heldNanos(now), driver));
                }
            }
        }
        return open;
    }

    /** The age of the youngest borrow that looks leaked, among those with a site or those without. */
    private static long youngestSuspect(List<Look> open, long now, boolean traced) {
        long youngest = Long.MAX_VALUE;
        for (Look look : open) {
            if (Math.min(look.heldNanos, now - look.slot.lastInDriver) > SUSPECT_AFTER_NANOS
                    && (look.slot.site() != null) == traced) {
                youngest = Math.min(youngest, look.heldNanos);
            }
        }
        return youngest;
    }

    private BorrowSample sample(Look look, double weightMs) {
        MeteredConnection slot = look.slot;
        DriverWatch.State driver = look.driver;
        List<StackTraceElement> stack = slot.abandonedBorrow == look.borrow ? List.of() : Stacks.of(look.holder);
        Throwable site = slot.site();
        boolean gone = !look.holder.isAlive() || Stacks.isIdle(stack);
        if (slot.borrow() != look.borrow) {
            // The stack may be from after the return. Dropping the sample would undercount short borrows.
            stack = Stacks.ofSite(slot.returnSite);
        } else if (slot.abandonedBorrow == look.borrow || gone) {
            slot.abandonedBorrow = driver != null && driver.busy() ? 0 : look.borrow;
            stack = Stacks.ofSite(site);
        }
        slot.sampledBorrow = 0;
        slot.returnSite = null;
        boolean abandoned = slot.abandonedBorrow == look.borrow;
        boolean inDriver = driver == null ? !abandoned && Stacks.isInDriver(stack) : driver.busy();
        if (inDriver) {
            slot.lastInDriver = System.nanoTime();
        }
        boolean unused = !abandoned
                && Math.min(look.heldNanos, System.nanoTime() - slot.lastInDriver)
                        > BorrowSample.UNUSED_AFTER.toNanos();
        if (sharedStacks.size() >= MAX_SHARED_STACKS) {
            sharedStacks.clear();
        }
        return new BorrowSample(
                new BorrowRef(pool, slot.id, look.borrow),
                System.currentTimeMillis(),
                weightMs,
                look.heldNanos / 1e6,
                Certainty.PROVEN,
                sharedStacks.computeIfAbsent(stack, Stacks::text),
                unused ? sharedStacks.computeIfAbsent(Stacks.ofSite(site), Stacks::text) : List.of(),
                abandoned,
                inDriver,
                driver == null ? Transaction.UNKNOWN : driver.inTransaction() ? Transaction.OPEN : Transaction.NONE,
                driver == null ? null : driver.sql(),
                driver == null ? 0 : driver.executions());
    }
}
