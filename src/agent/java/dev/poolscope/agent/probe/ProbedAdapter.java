package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Json;
import dev.poolscope.agent.core.Login;
import dev.poolscope.agent.core.PoolAction;
import dev.poolscope.agent.core.PoolAdapter;
import dev.poolscope.agent.core.PoolCounts;
import dev.poolscope.agent.core.PoolHooks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a {@link ProbedPool} what the core expects. */
final class ProbedAdapter implements PoolAdapter {
    private final ProbedLibrary library;
    private final ProbedPool pool;
    private final ProbedEntries entries;
    private final ProbedHooks hooks;
    private final @Nullable Throwable unpatched;

    /** {@code unpatched} is why the probes are not in the library, if they are not. */
    ProbedAdapter(
            ProbedLibrary library,
            LibraryCopy copy,
            ProbedPool pool,
            Dispatcher dispatcher,
            @Nullable Throwable unpatched) {
        this.library = library;
        this.pool = pool;
        this.unpatched = unpatched;
        entries = new ProbedEntries(library, copy, pool);
        List<String> packages = new ArrayList<>();
        for (String each : library.packages()) {
            packages.add(copy.prefix() + each);
        }
        hooks = new ProbedHooks(pool, entries, dispatcher, packages);
    }

    /** Throws if this version of the library lacks something that every reading needs. */
    void check() {
        pool.active();
        pool.total();
        pool.waiting();
        pool.maximum();
        pool.minimumIdle();
        pool.settings();
        name();
        for (PoolAction action : PoolAction.values()) {
            pool.whyNot(action);
        }
    }

    @Override
    public Object pool() {
        return pool.pool;
    }

    @Override
    public String library() {
        return library.label;
    }

    @Override
    public String name() {
        String name = Login.firstOf(pool.name(), pool.login().label());
        return name == null ? library.label : name;
    }

    @Override
    public boolean isRunning() {
        return pool.isRunning();
    }

    @Override
    public boolean isClosed() {
        return pool.isClosed();
    }

    @Override
    public boolean isSuspended() {
        return false;
    }

    @Override
    public PoolCounts counts() {
        return pool;
    }

    @Override
    public Json settings() {
        return pool.settings();
    }

    @Override
    public Login login() {
        return pool.login();
    }

    @Override
    public @Nullable String schema() {
        return pool.schema();
    }

    @Override
    public @Nullable String whyNot(PoolAction action) {
        return pool.whyNot(action);
    }

    @Override
    public @Nullable Throwable connectionFailure() {
        Throwable own = pool.connectionFailure();
        return own != null ? own : hooks.connectionFailure();
    }

    @Override
    public PoolHooks createHooks() throws ReflectiveOperationException {
        if (unpatched != null) {
            throw new ReflectiveOperationException(unpatched.getMessage(), unpatched);
        }
        pool.findEarlierBorrows();
        for (Object entry : pool.entries()) {
            pool.isInUse(entry);
            pool.isRemoved(entry);
        }
        return hooks;
    }

    @Override
    public boolean shrinksGently() {
        return true;
    }

    @Override
    public void resize(int maximum, int minimumIdle) {
        pool.setSize(maximum, minimumIdle);
        entries.startResize();
    }

    @Override
    public boolean continueResize() {
        return entries.continueResize();
    }

    @Override
    public void softEvict() {
        pool.softEvict();
        entries.entries().forEach(entries::retire);
        entries.startResize();
    }

    @Override
    public void detach() {
        hooks.remove();
        try {
            if (!pool.isClosed()) {
                entries.continueResize();
                pool.leaveResizeToLibrary();
            }
        } catch (IllegalStateException refused) {
            // The probes must still be removed.
        }
    }
}
