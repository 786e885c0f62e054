package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Reflection;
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

    public Class<?> type(String suffix) throws ClassNotFoundException {
        return Class.forName(prefix + suffix, false, loader);
    }

    public Reflection reflection() {
        return reflection;
    }

    String prefix() {
        return prefix;
    }
}
