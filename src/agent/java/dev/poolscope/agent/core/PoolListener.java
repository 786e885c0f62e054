package dev.poolscope.agent.core;

/** What an adapter reports to the core, on the application's thread that caused it. No method blocks. */
public interface PoolListener {
    /** The thread is about to block, since no connection is idle. {@code counted}: the library counts it already. */
    void onWait(boolean counted);

    /** A borrow has failed, but not by a timeout. */
    void onGiveUp();

    /** {@code now} is {@link System#nanoTime}, which the adapter has usually read already. */
    void onBorrow(Object entry, long now, long waitNanos);

    /** Must come before the pool can give the entry to another thread. */
    void onReturn(Object entry);

    void onTimeout(long waitNanos);
}
