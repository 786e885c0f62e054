package dev.poolscope.source.jmx;

import dev.poolscope.source.Deadline;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A JMX connection that opens when needed, gives every call a deadline, and opens again after a failure. */
public final class JmxLink implements AutoCloseable {
    public interface Call<T> {
        T on(MBeanServerConnection beans) throws IOException, JMException;
    }

    /** Turns off the client's background pings, which have no timeout. */
    static final Map<String, Object> NO_PINGS = Map.of("jmx.remote.x.client.connection.check.period", 0L);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    /** Once a virtual thread has used a socket, the JVM waits 0.3 s for its poller at exit. */
    private static final ThreadFactory THREADS = Threads.daemon("jmx");

    private final JmxEndpoint endpoint;
    private final ReentrantLock connecting = new ReentrantLock();
    private final AtomicReference<@Nullable JMXConnector> connector = new AtomicReference<>();
    private volatile boolean closed;

    public JmxLink(JmxEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    public static ObjectName name(String text) {
        try {
            return new ObjectName(text);
        } catch (MalformedObjectNameException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public String label() {
        return endpoint.label();
    }

    /** Failures are {@link TargetException}s. */
    public <T> T call(Call<T> call) {
        JMXConnector open = connected();
        try {
            return BoundedSockets.within(CALL_TIMEOUT, () -> call.on(open.getMBeanServerConnection()));
        } catch (Exception e) {
            if (e instanceof IOException) {
                drop(open);
            }
            throw JmxFaults.of(e, label());
        }
    }

    /** Makes a last call if the link is up, and does not wait long for it. */
    public void closeAfter(Call<?> lastCall) {
        closed = true;
        JMXConnector open = connector.getAndSet(null);
        if (open != null) {
            disconnect(open, lastCall);
        }
    }

    @Override
    public void close() {
        closeAfter(beans -> true);
    }

    private JMXConnector connected() {
        connecting.lock();
        try {
            JMXConnector open = connector.get();
            if (open == null && !closed) {
                endpoint.prepare();
                open = Deadline.call(THREADS, CONNECT_TIMEOUT, label(), () -> {
                    SerialFilter.install();
                    BoundedSockets.install();
                    return BoundedSockets.within(CONNECT_TIMEOUT, endpoint::connect);
                });
                connector.set(open);
            }
            if (open == null || closed) {
                close();
                throw new TargetException(Fault.Kind.OTHER, "Poolscope has detached from " + label() + ".");
            }
            return open;
        } catch (ExecutionException e) {
            throw JmxFaults.of(e, label());
        } finally {
            connecting.unlock();
        }
    }

    private void drop(JMXConnector broken) {
        if (connector.compareAndSet(broken, null)) {
            THREADS.newThread(() -> disconnect(broken, beans -> true)).start();
        }
    }

    private void disconnect(JMXConnector open, Call<?> lastCall) {
        try {
            Deadline.call(THREADS, CLOSE_TIMEOUT, label(), () -> {
                try (open) {
                    return lastCall.on(open.getMBeanServerConnection());
                }
            });
        } catch (ExecutionException | TargetException e) {
            LoggerFactory.getLogger(JmxLink.class).debug("{} did not answer the close request", label());
        }
    }
}
