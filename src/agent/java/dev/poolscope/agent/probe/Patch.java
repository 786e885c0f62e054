package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Reflection;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.WeakReference;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The probes in one class, for as long as anyone uses them. It holds the class weakly, so that an application can be
 * undeployed meanwhile. Only the holder of the agent's lock applies and removes patches.
 */
final class Patch implements ClassFileTransformer {
    /** By class and purpose. A class cannot be undefined, so a bridge stays, empty, and the next patch reuses it. */
    private static final Map<Class<?>, Map<String, Patch>> KNOWN = new WeakHashMap<>();

    private final Reflection reflection;
    private final WeakReference<Class<?>> type;
    private final WeakReference<Class<?>> bridge;
    private final String bridgeName;
    private final List<Probe> probes;
    private volatile @Nullable Throwable failure;
    private int users;

    private Patch(Reflection reflection, Class<?> type, String purpose, List<Probe> probes)
            throws ReflectiveOperationException {
        this.reflection = reflection;
        this.type = new WeakReference<>(type);
        this.probes = probes;
        // Another version of the agent may be in the same application.
        bridgeName = type.getName() + "$Poolscope" + purpose + Integer.toHexString(Patch.class.hashCode());
        byte[] code = Weaver.bridge(bridgeName);
        bridge = new WeakReference<>((Class<?>) reflection
                .method(ClassLoader.class, "defineClass", 5)
                .invoke(type.getClassLoader(), bridgeName, code, 0, code.length, type.getProtectionDomain()));
    }

    /** Patches all the classes that the probes name, or none. Returns what undoes it. */
    static Runnable apply(LibraryCopy library, String purpose, List<Probe> probes, BiFunction<?, ?, ?>[] handlers)
            throws ReflectiveOperationException {
        Map<Class<?>, List<Probe>> byClass = new LinkedHashMap<>();
        for (Probe probe : probes) {
            byClass.computeIfAbsent(library.type(probe.type), type -> new ArrayList<>())
                    .add(probe);
        }
        List<Patch> applied = new ArrayList<>();
        Runnable undo = () -> {
            applied.forEach(Patch::release);
            applied.clear();
        };
        try {
            for (Map.Entry<Class<?>, List<Probe>> each : byClass.entrySet()) {
                Map<String, Patch> patches = KNOWN.computeIfAbsent(each.getKey(), type -> new HashMap<>());
                Patch patch = patches.get(purpose);
                if (patch == null) {
                    patch = new Patch(library.reflection(), each.getKey(), purpose, each.getValue());
                    patches.put(purpose, patch);
                }
                applied.add(patch);
                patch.acquire(handlers);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError refused) {
            undo.run();
            throw refused;
        }
        return undo;
    }

    @Override
    public byte @Nullable [] transform(
            ClassLoader loader, String name, @Nullable Class<?> redefined, ProtectionDomain domain, byte[] original) {
        if (redefined == null || !redefined.equals(type.get())) {
            return null;
        }
        try {
            return Weaver.weave(original, bridgeName, probes);
        } catch (NoSuchMethodException | RuntimeException | LinkageError unexpected) {
            // The JVM would drop it without a word.
            failure = unexpected;
            return null;
        }
    }

    private void acquire(BiFunction<?, ?, ?>[] handlers) throws ReflectiveOperationException {
        if (users++ == 0) {
            failure = null;
            connect(handlers);
            reflection.instrumentation().addTransformer(this, true);
            retransform();
            Throwable thrown = failure;
            if (thrown != null) {
                throw new ReflectiveOperationException(thrown.getMessage(), thrown);
            }
        }
    }

    private void release() {
        if (--users == 0) {
            boolean added = reflection.instrumentation().removeTransformer(this);
            try {
                connect(null);
                if (added) {
                    retransform();
                }
            } catch (ReflectiveOperationException | RuntimeException | LinkageError refused) {
                // With no handlers, the patched code does what the original did.
            }
        }
    }

    private void connect(BiFunction<?, ?, ?> @Nullable [] handlers) throws ReflectiveOperationException {
        Class<?> defined = bridge.get();
        if (defined != null) {
            reflection.field(defined, Weaver.HANDLERS).set(null, handlers);
        }
    }

    private void retransform() throws ReflectiveOperationException {
        Class<?> loaded = type.get();
        Instrumentation instrumentation = reflection.instrumentation();
        try {
            if (loaded != null) {
                instrumentation.retransformClasses(loaded);
            }
        } catch (UnmodifiableClassException refused) {
            throw new ReflectiveOperationException("the JVM does not let " + loaded + " be changed", refused);
        }
    }
}
