package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.PoolAdapter;
import dev.poolscope.agent.core.PoolLibrary;
import dev.poolscope.agent.core.Reflection;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** Finds the copies of the described libraries that have pools. Until there is one, no other class here is loaded. */
public final class ProbedLibraries implements PoolLibrary {
    private final Reflection reflection;
    private final ProbedLibrary[] libraries;
    private final List<LibraryInUse> inUse = new ArrayList<>();
    private final IdentityHashMap<Object, PoolAdapter> adapters = new IdentityHashMap<>();
    private long classesSearched;

    public ProbedLibraries(Reflection reflection, ProbedLibrary... libraries) {
        this.reflection = reflection;
        this.libraries = libraries;
    }

    @Override
    public Collection<Object> findPools() {
        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        if (loaded != classesSearched) {
            classesSearched = loaded;
            findCopies();
        }
        adapters.clear();
        for (LibraryInUse copy : inUse) {
            copy.findPools(adapters);
        }
        return new ArrayList<>(adapters.keySet());
    }

    @Override
    public PoolAdapter adapt(Object pool) {
        return Objects.requireNonNull(adapters.get(pool));
    }

    @Override
    public boolean hasNews() {
        for (LibraryInUse copy : inUse) {
            if (copy.hasNews()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Collection<String> unread() {
        Collection<String> labels = new TreeSet<>();
        for (LibraryInUse copy : inUse) {
            String unread = copy.unread();
            if (unread != null) {
                labels.add(unread);
            }
        }
        return labels;
    }

    @Override
    public void release() {
        for (LibraryInUse copy : inUse) {
            copy.stop();
        }
        adapters.clear();
        classesSearched = 0;
    }

    private void findCopies() {
        List<LibraryInUse> started = new ArrayList<>();
        Class<?>[] classes = reflection.instrumentation().getAllLoadedClasses();
        for (Class<?> type : classes) {
            String name = type.getClassLoader() == null || type.isArray() ? "" : type.getName();
            for (ProbedLibrary library : libraries) {
                for (String marker : library.markers) {
                    if (name.endsWith(marker)) {
                        LibraryInUse copy = copyOf(library, type, marker);
                        if (copy.start()) {
                            started.add(copy);
                        }
                    }
                }
            }
        }
        if (!started.isEmpty()) {
            LibraryInUse.searchHeap(started, classes, reflection);
        }
    }

    private LibraryInUse copyOf(ProbedLibrary library, Class<?> type, String marker) {
        for (int i = inUse.size() - 1; i >= 0; i--) {
            if (inUse.get(i).isUnloaded()) {
                inUse.remove(i).stop();
            } else if (inUse.get(i).has(library, type)) {
                return inUse.get(i);
            }
        }
        inUse.add(new LibraryInUse(library, type, marker, reflection));
        return inUse.get(inUse.size() - 1);
    }
}
