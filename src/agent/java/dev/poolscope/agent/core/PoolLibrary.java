package dev.poolscope.agent.core;

import java.util.Collection;
import java.util.Collections;

/** One pool library that the agent supports. */
public interface PoolLibrary {
    /** The library's pool objects in this process. Called about once a second. */
    Collection<Object> findPools();

    /** Wraps one result of {@link #findPools} without changing it. */
    PoolAdapter adapt(Object pool);

    /** Whether a search would find a new pool right now. */
    default boolean hasNews() {
        return false;
    }

    /** The names of libraries with a pool that the last search could not find or read. */
    default Collection<String> unread() {
        return Collections.emptyList();
    }

    /** The last client has gone: undoes whatever finding pools has changed. */
    default void release() {}
}
