package dev.poolscope.agent.core;

import org.jspecify.annotations.Nullable;

/**
 * One pool, in terms that every library shares. The core calls it from one thread at a time. An action that the pool
 * refuses throws an {@link IllegalStateException} whose message is for the user.
 */
public interface PoolAdapter {
    /** The library's own pool object. */
    Object pool();

    /** The library's name, as users know it. */
    String library();

    String name();

    /** False while it is still starting, and once it is closed. */
    boolean isRunning();

    boolean isClosed();

    boolean isSuspended();

    PoolCounts counts();

    /** Under the library's own names, and without any that may hold a password. */
    Json settings();

    Login login();

    @Nullable
    String schema();

    /** A sentence for the user; null if the pool can do that safely. */
    default @Nullable String whyNot(PoolAction action) {
        return null;
    }

    /** Why the pool cannot open a connection that it needs now; null if nothing is wrong. */
    @Nullable
    Throwable connectionFailure();

    /** Prepares hooks without installing them. Throws if this version of the library is not as expected. */
    PoolHooks createHooks() throws ReflectiveOperationException;

    /** Whether a shrink closes only the surplus connections. */
    boolean shrinksGently();

    /** The core has checked that the two numbers make a valid size. */
    void resize(int maximum, int minimumIdle);

    /** Called at each maintenance round. Returns true while a resize is unfinished, to be called again sooner. */
    boolean continueResize();

    /** Closes the idle connections now, and the borrowed ones when they are returned. */
    void softEvict();

    /** The last call: leaves any unfinished work to the library. */
    void detach();
}
