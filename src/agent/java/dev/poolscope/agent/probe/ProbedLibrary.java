package dev.poolscope.agent.probe;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a pool library. Classes and packages are given by the end of their names, so that a relocated copy is
 * found too.
 */
public abstract class ProbedLibrary {
    final String label;
    final String poolClass;
    final String[] markers;

    /** Each of the {@code markers} is a class that the library loads only when it has a pool. */
    protected ProbedLibrary(String label, String poolClass, String... markers) {
        this.label = label;
        this.poolClass = poolClass;
        this.markers = markers;
    }

    /** Where the pool lends and takes back. These are in force while a client is attached. */
    protected abstract List<Probe> probes();

    /** Where it gives out what it wraps. These are in force during a capture. */
    protected abstract List<Probe> tapProbes();

    /** The packages that lie between an application's call and the probes. */
    protected abstract List<String> packages();

    /** The pools, if the library keeps a list of all of them. Null has them searched for in the heap. */
    protected @Nullable Collection<?> listedPools(LibraryCopy copy, Members members)
            throws ReflectiveOperationException {
        return null;
    }

    /** For a pool class that also pools other things. The application's threads call it. */
    protected boolean poolsConnections(Object pool, Members members) {
        return true;
    }

    /** For a library with a {@link Probe#lend}. The application's threads call it. */
    protected Object poolOfEntry(Object entry, Members members) {
        throw new UnsupportedOperationException();
    }

    /** Wraps an instance of the pool class without changing it. */
    protected abstract ProbedPool adapt(Object pool, LibraryCopy copy) throws ReflectiveOperationException;
}
