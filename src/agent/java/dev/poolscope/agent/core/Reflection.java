package dev.poolscope.agent.core;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Reaches private members, opening their package to the agent alone where modules are in the way. */
public final class Reflection {
    private final Instrumentation instrumentation;

    /** Asking again is slow, and Java generates classes for reflective calls that are repeated. */
    private final Map<Class<?>, Boolean> opened = Collections.synchronizedMap(new WeakHashMap<>());

    public Reflection(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    public Instrumentation instrumentation() {
        return instrumentation;
    }

    public Field field(Class<?> type, String name) throws ReflectiveOperationException {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    open(owner);
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(type.getSimpleName() + "." + name);
    }

    public Method method(Class<?> type, String name, int parameters) throws ReflectiveOperationException {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == parameters) {
                    open(owner);
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw new NoSuchMethodException(type.getSimpleName() + "." + name);
    }

    public Object read(Object owner, String field) throws ReflectiveOperationException {
        return field(owner.getClass(), field).get(owner);
    }

    /** The module system is reached by name, since this also runs on Java 8. */
    public void open(Class<?> type) throws ReflectiveOperationException {
        if (System.getProperty("java.specification.version").startsWith("1.") || opened.containsKey(type)) {
            return;
        }
        Method moduleOf = Class.class.getMethod("getModule");
        Class<?> module = moduleOf.getReturnType();
        Object theirs = moduleOf.invoke(type);
        Object ours = moduleOf.invoke(Reflection.class);
        String name = (String) Class.class.getMethod("getPackageName").invoke(type);
        if (!(Boolean) module.getMethod("isOpen", String.class, module).invoke(theirs, name, ours)) {
            Set<?> none = Collections.emptySet();
            Map<?, ?> nothing = Collections.emptyMap();
            Map<?, ?> opens = Collections.singletonMap(name, Collections.singleton(ours));
            Instrumentation.class
                    .getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
                    .invoke(instrumentation, theirs, none, nothing, opens, none, nothing);
        }
        opened.put(type, true);
    }

    public static Object call(Method method, @Nullable Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw new IllegalStateException("The pool refused " + method.getName() + ": " + thrown.getCause());
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied.toString());
        }
    }

    public static Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied.toString());
        }
    }
}
