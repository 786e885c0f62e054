package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Reflection;
import dev.poolscope.agent.core.Threads;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds pools that nothing lists, by following fields from threads, MBeans and static fields, nearest first. It runs
 * none of the application's code, initialises no class, and is bounded in time and memory.
 */
final class HeapSearch {
    private static final int MAX_OBJECTS = 1_000_000;

    /** Remembering an object takes up to 32 bytes, so the search takes at most an eighth of the free heap. */
    private static final int FREE_BYTES_PER_OBJECT = 256;

    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** A longer array holds the application's data, not its services. */
    private static final int MAX_ARRAY_LENGTH = 16_384;

    /** Of the JDK's classes, only these can lead to a pool. */
    private static final String[] CONTAINERS = {
        "java.util.",
        "java.lang.Thread",
        "java.lang.VirtualThread",
        "java.lang.reflect.Proxy",
        "javax.naming.",
        "javax.management.",
        "com.sun.jmx.",
        "com.sun.net.httpserver.",
        "sun.net.httpserver."
    };

    private static final String[] DEAD_ENDS = {
        "java.util.jar.",
        "java.util.zip.",
        "java.util.regex.",
        "java.util.logging.",
        "java.util.concurrent.locks.",
        "javax.management.MBean",
        "javax.management.ObjectName",
        "javax.management.openmbean.",
        "dev.poolscope.agent.",
        "org.objectweb.asm."
    };

    private final Reflection reflection;
    private final Collection<Class<?>> wanted;
    private final Map<Class<?>, List<Field>> references = new HashMap<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Queue<Object> queue = new ArrayDeque<>();
    private final List<Object> found = new ArrayList<>();
    private final long deadline = System.nanoTime() + TIMEOUT_NANOS;
    private final long maxObjects;

    HeapSearch(Reflection reflection, Collection<Class<?>> wanted) {
        this.reflection = reflection;
        this.wanted = wanted;
        Runtime runtime = Runtime.getRuntime();
        long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        maxObjects = Math.min(MAX_OBJECTS, free / FREE_BYTES_PER_OBJECT);
    }

    List<Object> from(Class<?>[] loaded) {
        // Frameworks are reached from these in a few steps, so they come before the static fields of every class.
        Threads.platform().forEach(this::add);
        add(ManagementFactory.getPlatformMBeanServer());
        try {
            add(reflection
                    .field(Class.forName("java.lang.ApplicationShutdownHooks"), "hooks")
                    .get(null));
            follow();
            addStaticFields(loaded);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownJava) {
            // The other roots are still followed, and any pool shows at its next borrow.
        }
        follow();
        return found;
    }

    private void addStaticFields(Class<?>[] loaded) throws ReflectiveOperationException {
        boolean java8 = System.getProperty("java.specification.version").startsWith("1.");
        Class<?> type = Class.forName(java8 ? "sun.misc.Unsafe" : "jdk.internal.misc.Unsafe");
        Object unsafe = reflection.field(type, "theUnsafe").get(null);
        // Reading a static field would otherwise run the class's initialiser, or wait for it.
        Method isUninitialised = reflection.method(type, "shouldBeInitialized", 1);
        for (int i = 0; i < loaded.length && !isOver(); i++) {
            Class<?> owner = loaded[i];
            if (!owner.isArray()
                    && !isJdk(owner)
                    && isFollowed(owner)
                    && !(Boolean) isUninitialised.invoke(unsafe, owner)) {
                List<Field> fields = new ArrayList<>();
                addFields(owner, true, fields);
                for (Field field : fields) {
                    add(field.get(null));
                }
            }
        }
    }

    private void follow() {
        for (Object object; !isOver() && (object = queue.poll()) != null; ) {
            if (object instanceof Object[]) {
                for (Object element : (Object[]) object) {
                    add(element);
                }
            } else {
                for (Field field : referencesOf(object.getClass())) {
                    add(Reflection.get(field, object));
                }
            }
        }
    }

    private void add(@Nullable Object object) {
        if (object == null || object instanceof String || seen.size() >= maxObjects) {
            return;
        } else if (object.getClass() == WeakReference.class) {
            Object referent = ((Reference<?>) object).get();
            add(referent instanceof Reference ? null : referent);
            return;
        }
        boolean leadsOn = object instanceof Object[]
                ? ((Object[]) object).length > 0 && ((Object[]) object).length <= MAX_ARRAY_LENGTH
                : !referencesOf(object.getClass()).isEmpty();
        if (leadsOn && seen.add(object)) {
            queue.add(object);
            for (Class<?> type : wanted) {
                if (type.isInstance(object)) {
                    found.add(object);
                }
            }
        }
    }

    private boolean isOver() {
        return System.nanoTime() - deadline > 0;
    }

    private List<Field> referencesOf(Class<?> type) {
        List<Field> fields = references.get(type);
        if (fields == null) {
            fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                if (isFollowed(owner)) {
                    addFields(owner, false, fields);
                }
            }
            references.put(type, fields);
        }
        return fields;
    }

    private void addFields(Class<?> owner, boolean statics, List<Field> fields) {
        try {
            boolean opened = false;
            for (Field field : owner.getDeclaredFields()) {
                Class<?> type = field.getType();
                if (Modifier.isStatic(field.getModifiers()) == statics && !type.isPrimitive() && type != String.class) {
                    if (!opened) {
                        reflection.open(owner);
                        opened = true;
                    }
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            // A field's type may be missing from the application.
        }
    }

    private static boolean isFollowed(Class<?> type) {
        return !startsWithAny(type, DEAD_ENDS) && (!isJdk(type) || startsWithAny(type, CONTAINERS));
    }

    private static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null
                || loader.equals(ClassLoader.getSystemClassLoader().getParent());
    }

    private static boolean startsWithAny(Class<?> type, String[] prefixes) {
        for (String prefix : prefixes) {
            if (type.getName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
