package pools;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Tells whether a library's code is patched right now, by listening in on the bridges that the agent has defined. */
final class PatchSpy {
    @SuppressWarnings("unchecked")
    static int countCalledBy(Callable<?> work) throws Exception {
        Instrumentation instrumentation = (Instrumentation) ClassLoader.getSystemClassLoader()
                .loadClass("pools.Isolated")
                .getField("instrumentation")
                .get(null);
        Set<Class<?>> called = ConcurrentHashMap.newKeySet();
        List<AutoCloseable> undo = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (type.getName().contains("$Poolscope")) {
                Field field = type.getDeclaredField("handlers");
                field.setAccessible(true);
                BiFunction<Object, Object, Object>[] real = (BiFunction<Object, Object, Object>[]) field.get(null);
                BiFunction<?, ?, ?>[] spies = new BiFunction<?, ?, ?>[32];
                for (int i = 0; i < spies.length; i++) {
                    int event = i;
                    spies[i] = (subject, value) -> {
                        called.add(type);
                        return real == null ? value : real[event].apply(subject, value);
                    };
                }
                field.set(null, spies);
                undo.add(() -> field.set(null, real));
            }
        }
        work.call();
        for (AutoCloseable each : undo) {
            each.close();
        }
        return called.size();
    }
}
