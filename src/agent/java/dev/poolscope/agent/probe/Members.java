package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Reflection;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A library's fields and methods by name, private ones included. A {@link Class} as the target stands for its static
 * members. What is missing or fails throws an {@link IllegalStateException}. Lookups are cached and take no lock.
 */
public final class Members {
    private final Reflection reflection;
    private final Map<Class<?>, Map<String, Field[]>> fields = new ConcurrentHashMap<>();
    private final Map<Class<?>, Map<String, Method[]>> methods = new ConcurrentHashMap<>();

    public Members(Reflection reflection) {
        this.reflection = reflection;
    }

    /** {@code names} are a field's names in different versions, separated by spaces. */
    public Object get(Object target, String names) {
        return present(Reflection.get(field(target, names), target), names);
    }

    /** Null also if there is no target or no such field. */
    public @Nullable Object find(@Nullable Object target, String names) {
        Field[] found = target == null ? new Field[0] : fieldsOf(target, names);
        return target == null || found.length == 0 ? null : Reflection.get(found[0], target);
    }

    public void set(Object target, String names, @Nullable Object value) {
        try {
            field(target, names).set(target, value);
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied.toString(), denied);
        }
    }

    /** For a method that returns something. Of overloads, it takes the first that accepts the arguments. */
    public Object call(Object target, String name, Object... arguments) {
        return present(invoke(target, name, arguments), name);
    }

    public void run(Object target, String name, Object... arguments) {
        invoke(target, name, arguments);
    }

    public int count(Object target, String getter) {
        return ((Number) call(target, getter)).intValue();
    }

    public boolean is(Object target, String getter) {
        return (Boolean) call(target, getter);
    }

    /** Null also if there is no target, no such getter, or it throws. */
    public @Nullable Object ask(@Nullable Object target, String getter) {
        try {
            return target == null || methodsOf(target, getter).length == 0 ? null : invoke(target, getter);
        } catch (IllegalStateException failed) {
            return null;
        }
    }

    private @Nullable Object invoke(Object target, String name, Object... arguments) {
        try {
            for (Method method : methodsOf(target, name)) {
                if (accepts(method, arguments)) {
                    return method.invoke(target, arguments);
                }
            }
            throw missing(target, name);
        } catch (InvocationTargetException thrown) {
            // Its message may quote a URL, so only its kind is told.
            Throwable cause = thrown.getTargetException();
            throw new IllegalStateException(
                    "The pool refused " + name + " with " + cause.getClass().getSimpleName() + ".", cause);
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied.toString(), denied);
        }
    }

    private static boolean accepts(Method method, Object[] arguments) {
        if (method.getParameterCount() != arguments.length) {
            return false;
        }
        for (int i = 0; i < arguments.length; i++) {
            Class<?> type = method.getParameterTypes()[i];
            Class<?> boxed =
                    type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
            if (!boxed.isInstance(arguments[i])) {
                return false;
            }
        }
        return true;
    }

    private Field field(Object target, String names) {
        Field[] found = fieldsOf(target, names);
        if (found.length == 0) {
            throw missing(target, names);
        }
        return found[0];
    }

    private Field[] fieldsOf(Object target, String names) {
        Map<String, Field[]> known = of(fields, typeOf(target));
        Field[] cached = known.get(names);
        if (cached == null) {
            List<Field> found = new ArrayList<>();
            for (String name : names.split(" ", -1)) {
                try {
                    found.add(reflection.field(typeOf(target), name));
                } catch (ReflectiveOperationException | LinkageError inAnotherVersion) {
                    // One of the other names may be this version's.
                }
            }
            cached = found.toArray(new Field[0]);
            known.put(names, cached);
        }
        return cached;
    }

    private Method[] methodsOf(Object target, String name) {
        Map<String, Method[]> known = of(methods, typeOf(target));
        Method[] cached = known.get(name);
        if (cached == null) {
            List<Method> found = new ArrayList<>();
            try {
                addMethods(typeOf(target), found);
                found.removeIf(method -> !method.getName().equals(name));
                for (Method method : found) {
                    reflection.open(method.getDeclaringClass());
                    method.setAccessible(true);
                }
            } catch (ReflectiveOperationException | LinkageError unreadable) {
                throw new IllegalStateException(unreadable.toString(), unreadable);
            }
            cached = found.toArray(new Method[0]);
            known.put(name, cached);
        }
        return cached;
    }

    private static void addMethods(@Nullable Class<?> type, List<Method> methods) {
        if (type != null) {
            try {
                methods.addAll(Arrays.asList(type.getDeclaredMethods()));
            } catch (LinkageError namesAnOptionalLibrary) {
                // Its public methods are still reached through its interfaces.
            }
            addMethods(type.getSuperclass(), methods);
            for (Class<?> each : type.getInterfaces()) {
                addMethods(each, methods);
            }
        }
    }

    private static <T> Map<String, T> of(Map<Class<?>, Map<String, T>> cache, Class<?> type) {
        Map<String, T> known = cache.get(type);
        if (known == null) {
            cache.putIfAbsent(type, new ConcurrentHashMap<>());
            return Objects.requireNonNull(cache.get(type));
        }
        return known;
    }

    private static Class<?> typeOf(Object target) {
        return target instanceof Class ? (Class<?>) target : target.getClass();
    }

    private static Object present(@Nullable Object value, String name) {
        if (value == null) {
            throw new IllegalStateException("The pool's " + name + " is not set.");
        }
        return value;
    }

    private static IllegalStateException missing(Object target, String name) {
        return new IllegalStateException("This version has no " + typeOf(target).getSimpleName() + "." + name + ".");
    }
}
