package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.PoolAdapter;
import dev.poolscope.agent.core.Reflection;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One copy of a library: its probes and its pools. It keeps nothing alive but the pools that are being watched. */
final class LibraryInUse {
    private final ProbedLibrary library;
    private final WeakReference<Class<?>> marker;
    private final String markerName;
    private final Reflection reflection;
    private final Dispatcher dispatcher = new Dispatcher(this::poolsConnections, this::poolOfEntry);

    /** Kept between attaches, since a pool that only a borrow has revealed may be idle at the next. */
    private final Set<Object> known = Collections.newSetFromMap(new WeakHashMap<>());

    private final IdentityHashMap<Object, ProbedAdapter> adapters = new IdentityHashMap<>();
    private volatile Members members;
    private @Nullable Runnable unpatch;
    private @Nullable Throwable unpatched;
    private boolean started;
    private boolean everFound;
    private @Nullable Throwable unreadable;

    LibraryInUse(ProbedLibrary library, Class<?> marker, String markerName, Reflection reflection) {
        this.library = library;
        this.marker = new WeakReference<>(marker);
        this.markerName = markerName;
        this.reflection = reflection;
        members = new Members(reflection);
    }

    /** One search serves all the libraries that keep no list of their pools. */
    static void searchHeap(List<LibraryInUse> copies, Class<?>[] loaded, Reflection reflection) {
        Map<LibraryInUse, Class<?>> wanted = new HashMap<>();
        for (LibraryInUse each : copies) {
            try {
                LibraryCopy copy = each.copy();
                if (each.library.listedPools(copy, each.members) == null) {
                    wanted.put(each, copy.type(each.library.poolClass));
                }
            } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownVersion) {
                // It stays a library whose pools were not found.
            }
        }
        if (!wanted.isEmpty()) {
            for (Object pool : new HeapSearch(reflection, wanted.values()).from(loaded)) {
                wanted.forEach((each, type) -> {
                    if (type.isInstance(pool) && each.poolsConnections(pool)) {
                        each.known.add(pool);
                    }
                });
            }
        }
    }

    boolean has(ProbedLibrary other, Class<?> member) {
        Class<?> own = marker.get();
        return own != null
                && library.equals(other)
                && Objects.equals(own.getClassLoader(), member.getClassLoader())
                && member.getName().startsWith(own.getName().replace(markerName, ""));
    }

    boolean isUnloaded() {
        return marker.get() == null;
    }

    /** Returns false if it was started already. */
    boolean start() {
        if (started) {
            return false;
        }
        started = true;
        try {
            unpatch = Patch.apply(copy(), "Probes", library.probes(), dispatcher.handlers());
            unpatched = null;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownVersion) {
            unpatched = unknownVersion;
        }
        return true;
    }

    void stop() {
        if (unpatch != null) {
            unpatch.run();
        }
        unpatch = null;
        started = false;
        dispatcher.clear();
        adapters.clear();
        members = new Members(reflection);
    }

    boolean hasNews() {
        return dispatcher.hasNoticed();
    }

    /** The library's name and the cause, if it has a pool that could not be read, or has had one that was never found. */
    @Nullable
    String unread() {
        if (!started || isUnloaded() || (unreadable == null && everFound)) {
            return null;
        } else if (unreadable == null) {
            return library.label + " (not found until it next lends a connection)";
        }
        // Only the agent's own messages are known to hold no password.
        boolean ours = unreadable.getClass() == IllegalStateException.class;
        return library.label + " ("
                + (ours ? unreadable.getMessage() : unreadable.getClass().getSimpleName()) + ")";
    }

    void findPools(Map<Object, PoolAdapter> found) {
        unreadable = null;
        try {
            LibraryCopy copy = copy();
            known.addAll(dispatcher.takeNoticed());
            Collection<?> listed = library.listedPools(copy, members);
            if (listed != null) {
                known.addAll(listed);
            }
            for (Object pool : new ArrayList<>(known)) {
                everFound = true;
                adapt(pool, copy);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownVersion) {
            unreadable = unknownVersion;
        }
        found.putAll(adapters);
        if (adapters.isEmpty()) {
            // Its cache holds classes, which would keep an undeployed application in memory.
            members = new Members(reflection);
        }
    }

    private void adapt(Object pool, LibraryCopy copy) {
        try {
            ProbedAdapter adapter = adapters.get(pool);
            if (adapter == null) {
                adapter = new ProbedAdapter(library, copy, library.adapt(pool, copy), dispatcher, unpatched);
                if (!adapter.isClosed()) {
                    if (!adapter.isRunning()) {
                        return;
                    }
                    adapter.check();
                    adapters.put(pool, adapter);
                    dispatcher.add(pool, null);
                }
            }
            if (adapter.isClosed()) {
                known.remove(pool);
                adapters.remove(pool);
                dispatcher.remove(pool);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownVersion) {
            unreadable = unknownVersion;
            dispatcher.add(pool, null);
        }
    }

    private Object poolOfEntry(Object entry) {
        return library.poolOfEntry(entry, members);
    }

    private boolean poolsConnections(Object pool) {
        return library.poolsConnections(pool, members);
    }

    private LibraryCopy copy() throws ClassNotFoundException {
        Class<?> member = marker.get();
        if (member == null) {
            throw new ClassNotFoundException(markerName);
        }
        return new LibraryCopy(reflection, member, markerName);
    }
}
