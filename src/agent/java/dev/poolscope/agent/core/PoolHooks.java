package dev.poolscope.agent.core;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What an adapter puts into a pool to see its borrows. Installed once, and removed once. */
public interface PoolHooks {
    void install(PoolListener listener) throws ReflectiveOperationException;

    void remove();

    /** False once the application has displaced the hooks. The core then installs new ones. */
    boolean isInstalled();

    /** What the listener threw, if anything. It must never reach the application, and ends the reports. */
    @Nullable
    Throwable failure();

    PoolEntries entries();

    /** Whether the pool can lend a connection without a report, as to a caller that waited from before the attach. */
    default boolean missesBorrows() {
        return false;
    }

    /** Whether that thread is blocked on this pool right now. */
    boolean isWaiting(Thread thread);

    /** False if the library's own records show that this thread has no connection of the pool. */
    boolean mayHold(Thread thread);

    /** Blocked callers for which the hooks may have reported no wait, such as those of a suspended pool. */
    Collection<Thread> unreportedWaiters();

    /** Whether applications borrow or return through this class. A stack taken there is shown from its caller on. */
    boolean isEntryPoint(String className);
}
