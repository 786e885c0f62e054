package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.PoolAdapter;
import dev.poolscope.agent.core.PoolLibrary;
import dev.poolscope.agent.core.Reflection;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** Finds the copies of the described libraries that have pools. An application with none loads no other class here. */
public final class ProbedLibraries implements PoolLibrary {
    private final Reflection reflection;
    private final String[][] descriptions;
    private final Map<String, ProbedLibrary> described = new HashMap<>();
    private final List<LibraryInUse> inUse = new ArrayList<>();
    private final IdentityHashMap<Object, PoolAdapter> adapters = new IdentityHashMap<>();
    private long classesSearched;

    /** Each description is a part of the library's package names, and the name of its {@link ProbedLibrary}. */
    public ProbedLibraries(Reflection reflection, String[][] descriptions) {
        this.reflection = reflection;
        this.descriptions = descriptions;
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
            for (String[] description : descriptions) {
                if (!name.contains(description[0])) {
                    continue;
                }
                ProbedLibrary library = load(description[1]);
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

    private ProbedLibrary load(String description) {
        ProbedLibrary library = described.get(description);
        if (library == null) {
            try {
                library = Class.forName(description)
                        .asSubclass(ProbedLibrary.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException notInTheJar) {
                throw new IllegalStateException(notInTheJar);
            }
            described.put(description, library);
        }
        return library;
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
