package dev.poolscope.agent.core;

import java.nio.DoubleBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pool while clients are attached. If it cannot be hooked, it still gives its counts, and says why. */
final class WatchedPool {
    private static final int MAX_CAUSES = 20;

    private final String name;
    private final PoolAdapter adapter;
    private final Reflection reflection;
    private final Identities identities;
    private @Nullable PoolMeter meter;
    private String limitation = "";

    WatchedPool(String name, PoolAdapter adapter, Reflection reflection, Identities identities) {
        this.name = name;
        this.adapter = adapter;
        this.reflection = reflection;
        this.identities = identities;
        hook();
    }

    PoolAdapter adapter() {
        return adapter;
    }

    /**
     * Active, idle, waiting, total, maximum and minimum idle. Idle is what is left of the total, since counts taken one
     * after another on a busy pool would not add up.
     */
    int[] size() {
        PoolCounts counts = adapter.counts();
        int total = counts.total();
        int active = Math.min(counts.active(), total);
        return new int[] {active, total - active, counts.waiting(), total, counts.maximum(), counts.minimumIdle()};
    }

    void resize(int maximum, int minimumIdle) {
        if (maximum < 1 || minimumIdle < 0 || minimumIdle > maximum) {
            throw new IllegalStateException("The maximum must be at least 1, and minimum idle no higher.");
        }
        adapter.resize(maximum, minimumIdle);
    }

    PoolMeter meter() {
        if (meter == null) {
            throw new IllegalStateException(limitation);
        }
        return meter;
    }

    /** Returns whether a resize is under way. */
    boolean maintain() {
        try {
            maintainHooks();
            return adapter.continueResize();
        } catch (RuntimeException | LinkageError failure) {
            // One pool's surprise must not end the watch on the others.
            giveUp(failure);
            return false;
        }
    }

    private void giveUp(Throwable failure) {
        unhook();
        limitation = "The agent removed its hooks from this pool after "
                + failure.getClass().getName() + "; detach and attach again.";
    }

    private void maintainHooks() {
        if (meter != null) {
            Throwable failure = meter.hooks().failure();
            if (failure != null) {
                giveUp(failure);
            } else if (!meter.hooks().isInstalled()) {
                unhook();
                hook();
            } else {
                meter.maintain();
            }
        }
    }

    @Nullable
    Interval drain() {
        return meter == null ? null : meter.drain();
    }

    @Nullable
    PoolSampler sampler() {
        return meter == null ? null : meter.sampler();
    }

    Json describe() {
        Login login = adapter.login();
        return new Json()
                .put("name", name)
                .put("library", adapter.library())
                .put("settings", adapter.settings())
                .put("url", login.url == null ? null : Secrets.withoutSecrets(login.url))
                .put("user", login.user)
                .put("schema", adapter.schema())
                .put("shrinksGently", adapter.shrinksGently())
                .put("missing", missing())
                .put("suspended", adapter.isSuspended())
                .put("failure", connectionFailure(login))
                .put("limitation", meter == null ? limitation : null);
    }

    /** Writes the size, the oldest borrow and wait, and the interval. Columns that are not known stay untouched. */
    void measure(@Nullable Interval interval, DoubleBuffer row) {
        int[] size = size();
        for (int count : size) {
            row.put(count == Integer.MAX_VALUE ? Double.NaN : count);
        }
        if (meter != null) {
            row.put(meter.borrows().oldestBorrow() / 1e6).put(meter.waiters().oldest() / 1e6);
            if (interval != null) {
                interval.write(size[0], size[2], row);
            }
        }
    }

    void release() {
        unhook();
        adapter.detach();
    }

    private Json missing() {
        Json reasons = new Json();
        for (PoolAction action : PoolAction.values()) {
            reasons.put(action.name(), adapter.whyNot(action));
        }
        return reasons;
    }

    private void hook() {
        try {
            meter = new PoolMeter(name, adapter.counts(), adapter.createHooks(), reflection, identities);
            meter.start();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unexpected) {
            unhook();
            limitation = unknownVersion(unexpected);
        }
    }

    private void unhook() {
        if (meter != null) {
            meter.hooks().remove();
            meter.capture().remove();
            meter = null;
        }
    }

    private @Nullable Json connectionFailure(Login login) {
        Throwable failure = adapter.connectionFailure();
        if (failure == null) {
            return null;
        }
        Json json = new Json().put("message", Secrets.removeFrom(String.valueOf(failure.getMessage()), login));
        json.put("causes", classesOf(failure));
        if (failure instanceof SQLException) {
            json.put("sqlState", ((SQLException) failure).getSQLState());
            json.put("errorCode", ((SQLException) failure).getErrorCode());
        }
        return json;
    }

    /** The classes of a failure and its causes, with their superclasses. */
    private static List<String> classesOf(Throwable failure) {
        List<String> names = new ArrayList<>();
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
                if (!names.contains(type.getName())) {
                    names.add(type.getName());
                }
            }
            cause = cause.getCause();
        }
        return names;
    }

    private String unknownVersion(Throwable cause) {
        return "The agent does not know this version of " + adapter.library() + " or Java ("
                + cause.getClass().getSimpleName() + ": " + cause.getMessage()
                + "), so it reads only counts and settings.";
    }
}
