package dev.poolscope.agent;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The switch that keeps the stack of each borrow, and what that costs in this application. */
final class BorrowSites {
    private final LongAdder captures = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private volatile boolean on;

    void record(boolean wanted) {
        on = wanted;
    }

    @Nullable
    Throwable capture() {
        if (!on) {
            return null;
        }
        long began = System.nanoTime();
        Throwable site = new Throwable();
        nanos.add(System.nanoTime() - began);
        captures.increment();
        return site;
    }

    Json describe() {
        long count = captures.sum();
        Json sites = new Json().put("on", on);
        // Rounded, since every change to a description is sent to the clients.
        return count == 0 ? sites : sites.putMillis("costMs", Math.max(100, nanos.sum() / count / 100 * 100));
    }

    /** From the caller of HikariCP outwards. */
    static List<String> frames(@Nullable Throwable site) {
        if (site == null) {
            return Collections.emptyList();
        }
        StackTraceElement[] stack = site.getStackTrace();
        int from = 0;
        for (int i = 0; i < stack.length; i++) {
            String type = stack[i].getClassName();
            if (type.endsWith(".HikariPool") || type.endsWith(".HikariDataSource")) {
                from = i + 1;
            }
        }
        return Threads.frames(stack, from);
    }
}
