package dev.poolscope.app;

import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A workbench's parts, closed once and in order, also when the process is told to end: services, core, the rest. */
final class Parts {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    private final Map<Class<?>, AutoCloseable> byType = new HashMap<>();
    private final Deque<AutoCloseable> services = new ConcurrentLinkedDeque<>();
    private final Deque<AutoCloseable> last = new ConcurrentLinkedDeque<>();
    private final List<AutoCloseable> core;
    private final Thread hook = new Thread(this::closeAll, "workbench-shutdown");
    private boolean closed;

    Parts(List<AutoCloseable> core) {
        this.core = core;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    <T extends AutoCloseable> T service(Class<T> type, Supplier<T> factory) {
        synchronized (byType) {
            // A factory may ask for other services, which computeIfAbsent forbids.
            AutoCloseable service = byType.get(type);
            if (service == null) {
                service = factory.get();
                byType.put(type, service);
                services.push(service);
            }
            return type.cast(service);
        }
    }

    void closeLast(AutoCloseable part) {
        last.push(part);
    }

    void close() {
        closeAll();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to do.
        }
    }

    private synchronized void closeAll() {
        if (closed) {
            return;
        }
        closed = true;
        for (AutoCloseable part :
                Stream.of(services, core, last).flatMap(Collection::stream).toList()) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("Could not close {}", part.getClass().getSimpleName(), e);
            }
        }
    }
}
