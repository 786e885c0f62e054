package dev.poolscope.source.hosted;

import dev.poolscope.pool.Caller;
import dev.poolscope.server.Vendor;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes and reads stacks. */
final class Stacks {
    private static final int MAX_DEPTH = 160;
    private static final Set<String> POOL_CLASSES =
            Set.of(HostedPool.class.getName(), Router.class.getName(), "com.zaxxer.hikari.pool.PoolEntry");

    private Stacks() {}

    static Caller caller(Thread thread, boolean withStack) {
        return new Caller(thread.threadId(), name(thread), thread.isAlive(), withStack ? text(of(thread)) : List.of());
    }

    static String name(Thread thread) {
        return thread.getName().isEmpty() ? "virtual-" + thread.threadId() : thread.getName();
    }

    static List<StackTraceElement> of(Thread thread) {
        return Arrays.stream(thread.getStackTrace()).limit(MAX_DEPTH).toList();
    }

    /** Starts at the code that borrowed or returned, leaving out the pool's and the router's own frames. */
    static List<StackTraceElement> ofSite(@Nullable Throwable site) {
        if (site == null) {
            return List.of();
        }
        return Arrays.stream(site.getStackTrace())
                .dropWhile(frame -> !POOL_CLASSES.contains(frame.getClassName()))
                .dropWhile(frame -> POOL_CLASSES.contains(frame.getClassName())
                        || frame.getClassName().contains("ScopedValue"))
                .limit(MAX_DEPTH)
                .toList();
    }

    /** Whether it waits for an executor's next task. */
    static boolean isIdle(List<StackTraceElement> stack) {
        return stack.stream()
                .anyMatch(frame -> frame.getClassName().startsWith("java.util.concurrent.")
                        && (frame.getMethodName().equals("getTask")
                                || frame.getMethodName().equals("awaitWork")));
    }

    static boolean isInDriver(List<StackTraceElement> stack) {
        return stack.stream().map(StackTraceElement::getClassName).anyMatch(Vendor::isDriverCode);
    }

    /** Without the module in front, as the agent writes frames. */
    static List<String> text(List<StackTraceElement> stack) {
        return stack.stream()
                .map(at -> new StackTraceElement(
                                at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber())
                        .toString())
                .toList();
    }
}
