package dev.poolscope.agent.core;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands in front of one of the driver's objects, and passes every call on with its result or exception. */
abstract class Tap implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};
    private static final ClassValue<Constructor<?>> PROXIES = new ClassValue<Constructor<?>>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            Object sample =
                    Proxy.newProxyInstance(Tap.class.getClassLoader(), new Class<?>[] {type}, (p, m, a) -> null);
            return sample.getClass().getConstructors()[0];
        }
    };

    final Object target;
    final Transcript transcript;

    Tap(Object target, Transcript transcript) {
        this.target = target;
        this.transcript = transcript;
    }

    /** The driver's object, whether or not a tap is in front of it. */
    static @Nullable Object untapped(@Nullable Object object) {
        Tap tap = behind(object);
        return tap == null ? object : tap.target;
    }

    static @Nullable Tap behind(@Nullable Object object) {
        InvocationHandler handler = object instanceof Proxy ? Proxy.getInvocationHandler(object) : null;
        return handler instanceof Tap ? (Tap) handler : null;
    }

    final Object as(Class<?> type) throws ReflectiveOperationException {
        if (!transcript.needsDriverInterfaces()) {
            return PROXIES.get(type).newInstance(this);
        }
        // JDBC's own comes first, so that a method is reported as its.
        Set<Class<?>> interfaces = new LinkedHashSet<>(Collections.singleton(type));
        for (Class<?> owner = target.getClass(); owner != null; owner = owner.getSuperclass()) {
            interfaces.addAll(Arrays.asList(owner.getInterfaces()));
        }
        interfaces.removeIf(each -> !Modifier.isPublic(each.getModifiers()));
        return Proxy.newProxyInstance(target.getClass().getClassLoader(), interfaces.toArray(new Class<?>[0]), this);
    }

    /** Whether the method talks to the server, so that its time is no pause of the application's. */
    abstract boolean isTimed(String method);

    /** Notes a call that succeeded. Returns its result, or a tap in front of it. */
    abstract @Nullable Object after(Method method, Object[] arguments, @Nullable Object result) throws Exception;

    @Override
    public final @Nullable Object invoke(Object self, Method method, Object @Nullable [] given) throws Throwable {
        Object[] arguments = given == null ? NO_ARGUMENTS : given;
        if (method.getDeclaringClass() == Object.class && arguments.length == 1) {
            return target.equals(untapped(arguments[0]));
        }
        boolean timed = transcript.isOpen() && isTimed(method.getName());
        if (timed) {
            transcript.callStarts();
        }
        Object result;
        try {
            result = method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            if (timed) {
                transcript.giveUp("FAILED");
            }
            throw thrown.getTargetException();
        }
        try {
            return transcript.isOpen() ? after(method, arguments, result) : result;
        } catch (Throwable ours) {
            // The application's call has succeeded, and must not learn of our failure.
            transcript.giveUp("UNREADABLE");
            return result;
        }
    }
}
