package dev.poolscope.agent.probe;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes the calls of one library's probes to the hooks of their pool, and notices pools that are new. */
final class Dispatcher {
    private static final int MAX_NOTICED = 64;

    private final Predicate<Object> poolsConnections;
    private final UnaryOperator<Object> poolOfEntry;
    private final Queue<Object> noticed = new ConcurrentLinkedQueue<>();

    /** Copied at each change, so that the application reads it without a lock. A known pool may have no hooks. */
    private volatile IdentityHashMap<Object, @Nullable ProbedHooks> pools = new IdentityHashMap<>();

    Dispatcher(Predicate<Object> poolsConnections, UnaryOperator<Object> poolOfEntry) {
        this.poolOfEntry = poolOfEntry;
        this.poolsConnections = poolsConnections;
    }

    BiFunction<?, ?, ?>[] handlers() {
        Event[] events = Event.values();
        Handler[] handlers = new Handler[events.length];
        for (int i = 0; i < events.length; i++) {
            handlers[i] = new Handler(events[i]);
        }
        return handlers;
    }

    void add(Object pool, @Nullable ProbedHooks hooks) {
        IdentityHashMap<Object, @Nullable ProbedHooks> next = new IdentityHashMap<>(pools);
        next.put(pool, hooks);
        pools = next;
    }

    void remove(Object pool) {
        IdentityHashMap<Object, @Nullable ProbedHooks> next = new IdentityHashMap<>(pools);
        next.remove(pool);
        pools = next;
    }

    void clear() {
        pools = new IdentityHashMap<>();
        noticed.clear();
    }

    boolean hasNoticed() {
        return !noticed.isEmpty();
    }

    List<Object> takeNoticed() {
        List<Object> taken = new ArrayList<>();
        for (Object pool; taken.size() <= MAX_NOTICED && (pool = noticed.poll()) != null; ) {
            taken.add(pool);
        }
        return taken;
    }

    private void notice(Object pool) {
        if (!pools.containsKey(pool)
                && poolsConnections.test(pool)
                && !noticed.contains(pool)
                && noticed.size() < MAX_NOTICED) {
            noticed.add(pool);
        }
    }

    /** Runs on the application's threads. Anything thrown from here could cost the pool a connection for good. */
    private final class Handler implements BiFunction<@Nullable Object, @Nullable Object, @Nullable Object> {
        private final Event event;

        Handler(Event event) {
            this.event = event;
        }

        @Override
        public @Nullable Object apply(@Nullable Object subject, @Nullable Object value) {
            ProbedHooks hooks = null;
            try {
                if (subject instanceof ProbedHooks.Call) {
                    ProbedHooks.Call call = (ProbedHooks.Call) subject;
                    hooks = call.hooks();
                    if (event == Event.FAILED && value != null) {
                        call.failed((Throwable) value);
                    } else {
                        call.borrowed(value);
                    }
                } else if (subject instanceof ProbedHooks) {
                    ((ProbedHooks) subject).onReturned();
                } else if (subject != null && event == Event.LEND) {
                    hooks = pools.get(poolOfEntry.apply(subject));
                    if (hooks != null) {
                        hooks.onLend(subject);
                    }
                } else if (subject != null) {
                    hooks = pools.get(subject);
                    if (hooks == null) {
                        notice(subject);
                    } else if (event == Event.BORROW) {
                        return hooks.onBorrow();
                    } else if (event == Event.RETURN && value != null) {
                        return hooks.onReturn(value);
                    }
                }
            } catch (Throwable thrown) {
                if (hooks != null) {
                    hooks.fail(thrown);
                }
            }
            return null;
        }
    }
}
