package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Reflection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One copy of a library in the application: its class loader, and the package that it may have been moved to. */
public final class LibraryCopy {
    private final Reflection reflection;
    private final @Nullable ClassLoader loader;
    private final String prefix;

    /** {@code suffix} is the end of that class's name, as the library's description spells it. */
    public LibraryCopy(Reflection reflection, Class<?> member, String suffix) {
        this.reflection = reflection;
        loader = member.getClassLoader();
        prefix = member.getName().substring(0, member.getName().length() - suffix.length());
    }

    /** {@code suffixes} are the ends of a class's names in different versions, separated by spaces. */
    public Class<?> type(String suffixes) throws ClassNotFoundException {
        int space = suffixes.indexOf(' ');
        if (space < 0) {
            return Class.forName(prefix + suffixes, false, loader);
        }
        try {
            return type(suffixes.substring(0, space));
        } catch (ClassNotFoundException inAnotherVersion) {
            return type(suffixes.substring(space + 1));
        }
    }

    /** Searches the heap, which can take seconds. */
    public List<Object> instancesOf(String suffix) {
        try {
            return new HeapSearch(reflection, Collections.singleton(type(suffix)))
                    .from(reflection.instrumentation().getAllLoadedClasses());
        } catch (ClassNotFoundException | LinkageError absent) {
            return Collections.emptyList();
        }
    }

    public Reflection reflection() {
        return reflection;
    }

    String prefix() {
        return prefix;
    }
}
