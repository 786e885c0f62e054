package dev.poolscope.agent.core;

import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.TreeSet;

/** Notices pools that the agent has no adapter for, by a class that each library loads only when a pool starts. */
final class OtherLibraries {
    /** By the end of the name, since Tomcat and others carry relocated copies. */
    private static final String[][] MARKER_CLASSES = {
        {".dbcp.PoolableConnection", "Commons DBCP 1"},
        {".jca.adapters.jdbc.BaseWrapperManagedConnection", "WildFly's IronJacamar"}
    };

    private final Instrumentation instrumentation;
    private final Set<String> found = new TreeSet<>();
    private long classesSearched;

    OtherLibraries(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    /** Costs nothing unless a class has been loaded since the last search. */
    void search() {
        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        if (loaded == classesSearched) {
            return;
        }
        classesSearched = loaded;
        found.clear();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            for (String[] marker : MARKER_CLASSES) {
                if (type.getClassLoader() != null && type.getName().endsWith(marker[0])) {
                    found.add(marker[1]);
                }
            }
        }
    }

    Set<String> names() {
        return found;
    }
}
