package dev.poolscope.agent.core;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One connection and its current borrow. The thread that holds the connection writes the borrow. */
final class TrackedConnection {
    final Object entry;

    /** When it was first seen, or null if it is older than the hooks. */
    @Nullable
    Long createdAt;

    /** Goes up at every borrow and return, and is odd while borrowed. Writing it publishes the fields below. */
    final AtomicLong sequence;

    long borrowedAt;
    long waitNanos;

    /** False if the borrow began before the hooks, at some time before {@link #borrowedAt}. */
    boolean startKnown;

    @Nullable
    Thread holder;

    @Nullable
    Throwable site;

    /** The borrow whose stack the sampler is taking. If it ends meanwhile, its holder leaves {@link #returnSite}. */
    volatile long sampledBorrow;

    @Nullable
    Throwable returnSite;

    /** Null until the first look, and for a driver that cannot be read. */
    volatile @Nullable DriverWatch driver;

    boolean driverSought;

    /** The idle sequence number under which the pool was seen to have lent it, and since when. */
    long unreported = -1;

    long unreportedSince;

    private @Nullable Object raw;
    final BorrowView view = new BorrowView();

    TrackedConnection(Object entry, @Nullable Long createdAt, long sequence) {
        this.entry = entry;
        this.createdAt = createdAt;
        this.sequence = new AtomicLong(sequence);
    }

    /** Some pools reconnect an entry in place of making a new one. */
    @SuppressWarnings("ReferenceEquality")
    void follow(@Nullable Object connection) {
        if (connection != null && connection != raw) {
            if (raw != null) {
                createdAt = System.nanoTime();
                driver = null;
                driverSought = false;
            }
            raw = connection;
        }
    }

    static boolean isBorrowed(long sequence) {
        return (sequence & 1) == 1;
    }
}
