package dev.poolscope.source.hosted;

import com.zaxxer.hikari.util.ConcurrentBag.IConcurrentBagEntry;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.jdbc.DriverWatch;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One physical connection and its current borrow. */
final class MeteredConnection {
    final String id;
    final Connection physical;
    final TimingBuffer timings = new TimingBuffer();

    final @Nullable DriverWatch driver;

    /** The borrow whose stack the sampler is taking. If it ends meanwhile, its holder leaves {@link #returnSite}. */
    volatile long sampledBorrow;

    @Nullable
    Throwable returnSite;

    /** How long the current holder waited for it. */
    long waitedNanos;

    // Only the sampler uses these two.
    long abandonedBorrow;
    long lastInDriver = System.nanoTime();

    private final @Nullable SessionClaim claim;
    private final long openedAt = System.nanoTime();

    /** A sequence number that is odd while the connection is borrowed. Writing it publishes the fields below. */
    private final AtomicLong borrow = new AtomicLong();

    private @Nullable Thread holder;
    private @Nullable Throwable site;
    private long lentAt;

    MeteredConnection(String id, Connection physical, @Nullable SessionClaim claim, @Nullable DriverWatch driver) {
        this.id = id;
        this.physical = physical;
        this.claim = claim;
        this.driver = driver;
    }

    void lend(long now, @Nullable Throwable borrowSite) {
        Thread caller = Thread.currentThread();
        // Storing a reference costs a garbage collector's barrier, and these two seldom change.
        if (!caller.equals(holder)) {
            holder = caller;
        }
        if (site != null || borrowSite != null) {
            site = borrowSite;
        }
        lentAt = now;
        if (driver != null) {
            driver.onBorrow(borrow.getPlain() + 1);
        }
        borrow.setRelease(borrow.getPlain() + 1);
    }

    void noteReturnSite() {
        if (sampledBorrow == borrow.get()) {
            returnSite = new Throwable();
        }
    }

    @Nullable
    Thread holder() {
        return holder;
    }

    @Nullable
    Throwable site() {
        return site;
    }

    /** True for exactly one of a return and an eviction that race. */
    boolean endBorrow() {
        long current = borrow.get();
        return isLent(current) && borrow.compareAndSet(current, current + 1);
    }

    long borrow() {
        return borrow.get();
    }

    static boolean isLent(long borrow) {
        return (borrow & 1) == 1;
    }

    /** Zero while idle. */
    long heldNanos(long now) {
        return isLent(borrow.get()) ? Math.max(0, now - lentAt) : 0;
    }

    PooledConnection describe(PoolId pool, IConcurrentBagEntry entry, long now, boolean withStacks) {
        long current = borrow.get();
        Thread thread = holder;
        Throwable borrowSite = site;
        boolean lent = isLent(current);
        return new PooledConnection(
                new BorrowRef(pool, id, current),
                lent,
                Math.max(0, now - openedAt) / 1e6,
                lent ? Math.max(0, now - lentAt) / 1e6 : Double.NaN,
                false,
                HikariInternals.isRetiring(entry),
                lent && thread != null ? Stacks.caller(thread, withStacks) : null,
                lent ? Stacks.text(Stacks.ofSite(borrowSite)) : List.of(),
                claim);
    }
}
