package dev.poolscope.source.hosted;

import dev.poolscope.source.Routing;
import dev.poolscope.source.RoutingException;
import dev.poolscope.util.BareDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One data source over all hosted pools. The pool is chosen by a key that is bound for a block of work. */
public final class Router implements BareDataSource, Routing {
    /** Holds its thread, since subtasks of a structured scope inherit scoped values. */
    private record Binding(String key, Thread thread) {}

    private static final ScopedValue<Binding> BINDING = ScopedValue.newInstance();
    private static final Binding UNBOUND = new Binding("", new Thread(() -> {}));

    private final Function<String, @Nullable HostedPool> pools;
    private final LongAdder errors = new LongAdder();
    private final LongAdder fallbacks = new LongAdder();
    private final LongAdder timeouts;
    private volatile @Nullable String defaultPool;

    Router(Function<String, @Nullable HostedPool> pools, LongAdder timeouts) {
        this.pools = pools;
        this.timeouts = timeouts;
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> T call(String key, ScopedValue.CallableOp<T, X> work)
            throws X {
        return ScopedValue.where(BINDING, new Binding(key, Thread.currentThread()))
                .call(work);
    }

    /** A view that binds {@code key} for each borrow. */
    public DataSource forKey(String key) {
        return (BareDataSource) () -> call(key, this::getConnection);
    }

    /** The pool for callers that bind no key. It never stands in for an unknown key. */
    public void setDefaultPool(@Nullable String name) {
        defaultPool = name;
    }

    @Override
    public @Nullable String defaultPool() {
        return defaultPool;
    }

    public RoutingCounts counts() {
        return new RoutingCounts(errors.sum(), fallbacks.sum(), timeouts.sum());
    }

    @Override
    public Connection getConnection() throws SQLException {
        String bound = boundKey();
        String key = bound != null ? bound : defaultPool;
        if (key == null) {
            throw error("No routing key is bound, and the workspace has no defaultPool.");
        }
        HostedPool pool = pools.apply(key);
        if (pool == null) {
            throw error("No pool has the routing key '" + key + "'.");
        }
        if (bound == null) {
            fallbacks.increment();
        }
        return KeyGuard.guard(pool.getConnection(), key, this);
    }

    /** Throws if the caller now means another pool than the one that its connection came from. */
    void checkKey(String connectionKey) throws SQLException {
        String bound = boundKey();
        if (bound != null && !bound.equals(connectionKey)) {
            throw error("The routing key is now '" + bound + "', but this connection belongs to '" + connectionKey
                    + "'; end the transaction first, or start a new one for the other key.");
        }
    }

    private static @Nullable String boundKey() {
        Binding binding = BINDING.orElse(UNBOUND);
        return binding.thread.equals(Thread.currentThread()) ? binding.key : null;
    }

    private SQLException error(String message) {
        errors.increment();
        return new RoutingException(message);
    }
}
