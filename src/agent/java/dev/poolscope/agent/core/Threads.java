package dev.poolscope.agent.core;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The application's threads, as clients see them. */
public final class Threads {
    private Threads() {}

    public static List<Thread> platform() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + 64];
        return Arrays.asList(Arrays.copyOf(threads, root.enumerate(threads)));
    }

    /** The first few threads of each shared executor, virtual ones included. */
    public static List<Thread> ofExecutors(Reflection reflection, int each) {
        return contained(reflection, ".SharedThreadContainer", each);
    }

    /** With the virtual threads, which are in no thread group. */
    static List<Thread> all(Reflection reflection) {
        List<Thread> threads = new ArrayList<>(platform());
        threads.addAll(contained(reflection, "", Integer.MAX_VALUE));
        return threads;
    }

    /** Since Java 21 each executor lists its own threads, and a root container has the rest. */
    private static List<Thread> contained(Reflection reflection, String containerNameEnd, int each) {
        try {
            Method root = reflection.method(Class.forName("jdk.internal.vm.ThreadContainers"), "root", 0);
            Method members = reflection.method(root.getReturnType(), "threads", 0);
            Method children = reflection.method(root.getReturnType(), "children", 0);
            List<Object> containers = new ArrayList<>(Collections.singleton(root.invoke(null)));
            // Asking for a container's children takes a pass over all containers, so only the root is asked.
            Collections.addAll(containers, ((Stream<?>) Reflection.call(children, containers.get(0))).toArray());
            List<Thread> threads = new ArrayList<>();
            for (Object container : containers) {
                if (container.getClass().getName().endsWith(containerNameEnd)) {
                    for (Object thread : ((Stream<?>) Reflection.call(members, container))
                            .limit(each)
                            .toArray()) {
                        threads.add((Thread) thread);
                    }
                }
            }
            return threads;
        } catch (ReflectiveOperationException | RuntimeException noVirtualThreads) {
            return new ArrayList<>();
        }
    }

    static Json describe(Thread thread, boolean withStack) {
        return new Json()
                .put("threadId", thread.getId())
                .put("name", name(thread))
                .put("alive", thread.isAlive())
                .put("stack", Stacks.text(withStack ? thread.getStackTrace() : Stacks.NONE));
    }

    static String name(Thread thread) {
        String name = thread.getName();
        return name.isEmpty() ? "virtual-" + thread.getId() : name;
    }
}
