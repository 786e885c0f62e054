package dev.poolscope.agent.probe;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Force-closed entries that their holders may still return. They are held weakly, since a leaked one never comes back. */
final class EvictedEntries {
    private final Set<Object> entries = Collections.newSetFromMap(new WeakHashMap<>());

    /** Spares every return the lock while there is none. */
    private volatile boolean any;

    synchronized void add(Object entry) {
        entries.add(entry);
        any = true;
    }

    boolean remove(Object entry) {
        if (!any) {
            return false;
        }
        synchronized (this) {
            boolean removed = entries.remove(entry);
            any = !entries.isEmpty();
            return removed;
        }
    }
}
