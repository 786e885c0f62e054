package dev.poolscope.agent.core;

import java.sql.Connection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A pool's connections. An entry is the library's own object for one of them; the core uses it only as a map key. */
public interface PoolEntries {
    /** A copy, of idle and borrowed entries alike. */
    List<?> entries();

    boolean isInUse(Object entry);

    /** Whether it has been given back, and is in use only because the library is still resetting or testing it. */
    default boolean isReturning(Object entry) {
        return false;
    }

    boolean isRemoved(Object entry);

    /** The driver's own connection; null once it is closed. */
    @Nullable
    Connection rawConnection(Object entry);

    /** Makes the library hand this out for the entry: a tap as a borrow starts, or the driver's own connection. */
    void lend(Object entry, Connection connection);

    /** Whether applications can cast what the pool lends to the driver's interfaces, which a tap then needs too. */
    default boolean lendsDriverInterfaces() {
        return false;
    }

    /** Makes sure that applications still reach the driver's objects behind a tap. Returns what undoes that. */
    Runnable prepareForTaps();

    /** A value that changes at every return, with or without hooks. */
    long lastReturn(Object entry);

    /** How long the current borrow has lasted by the library's own record; -1 if it keeps none. */
    long recordedHoldNanos(Object entry, long now);

    /** How long it has lasted at least, where the library's record is not exact. */
    default long leastHoldNanos(Object entry) {
        return 0;
    }

    /** Makes sure that the entry is never borrowed again, and is closed once it is idle. */
    void retire(Object entry);

    boolean isRetiring(Object entry);

    /** Closes an idle entry if the condition holds while nobody can borrow it. Returns whether it did. */
    boolean closeIdleIf(Object entry, BooleanSupplier condition);

    /** Closes an entry that is in use, and frees its place in the pool. */
    void evict(Object entry);
}
