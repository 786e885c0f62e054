package dev.poolscope.source.pgbouncer;

import dev.poolscope.source.Resizing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Resizes with SET default_pool_size, the only size that the console can change. */
final class BouncerResizing implements Resizing {
    private static final int MAX_NAMED = 5;

    private final Console console;
    private final String name;

    BouncerResizing(Console console, String name) {
        this.console = console;
        this.name = name;
    }

    static boolean followsDefault(BouncerPool pool, BouncerState state) {
        return pool.size() == state.defaultPoolSize()
                && pool.userRow().text("pool_size").isBlank();
    }

    static String ownSizeReason(BouncerPool pool, String size) {
        String place = pool.userRow().text("pool_size").isBlank()
                ? pool.entry().name() + " under [databases]"
                : pool.user() + " under [users]";
        return pool.name() + " has its own pool_size, which no console command changes; write pool_size=" + size
                + " in the line of " + place + " in pgbouncer.ini, then RELOAD.";
    }

    @Override
    public Size size() {
        BouncerPool pool = BouncerState.read(console).require(name);
        return new Size(pool.size(), pool.entry().minimum(), pool.total(), pool.idle(), pool.waiting());
    }

    @Override
    public void resize(int maximum, int minimumIdle) {
        // SET takes 0 and -1 without complaint, and what they mean depends on the version.
        if (maximum < 1 || minimumIdle < 0 || minimumIdle > maximum) {
            throw new BadInputException("A pool needs a maximum of at least 1, and a minimum from 0 up to that.");
        }
        BouncerState before = BouncerState.read(console);
        BouncerPool pool = before.require(name);
        if (!followsDefault(pool, before)) {
            throw new BadInputException(ownSizeReason(pool, String.valueOf(maximum)));
        }
        boolean changesMinimum = minimumIdle != pool.entry().minimum();
        set("default_pool_size", maximum);
        if (changesMinimum) {
            set("min_pool_size", minimumIdle);
        }
        // A size of its own that equals the default looks inherited until the default changes.
        Size after = size();
        if (after.maximum() != maximum || after.minimumIdle() != minimumIdle) {
            set("default_pool_size", before.defaultPoolSize());
            if (changesMinimum) {
                set("min_pool_size", before.config().count("min_pool_size"));
            }
            throw new BadInputException(
                    after.maximum() != maximum
                            ? ownSizeReason(pool, String.valueOf(maximum))
                            : name + " has its own min_pool_size; change it in pgbouncer.ini, then RELOAD.");
        }
        if (needsReconnect(pool, maximum)) {
            console.run("RECONNECT " + Console.quote(pool.entry().name()));
        }
    }

    /** PgBouncer trims only idle connections, and under a queue none is ever idle. */
    private static boolean needsReconnect(BouncerPool pool, int maximum) {
        return maximum < pool.active();
    }

    private void set(String setting, int value) {
        console.run("SET " + setting + " = " + value);
    }

    @Override
    public List<String> sideEffects(int maximum, int minimumIdle) {
        BouncerState state = BouncerState.read(console);
        BouncerPool pool = state.require(name);
        List<String> others = followers(state)
                .map(BouncerPool::name)
                .filter(other -> !other.equals(name))
                .toList();
        String named = Words.some(others, MAX_NAMED);
        String minimum = minimumIdle == pool.entry().minimum() ? "" : " and 'min_pool_size = " + minimumIdle + "'";
        var effects = new ArrayList<String>();
        effects.add("SET default_pool_size is global: it resizes every pool without a pool_size of its own"
                + (others.isEmpty() ? "." : ", such as " + named + "."));
        effects.add("It is lost at the next RELOAD or restart; to keep it, write 'default_pool_size = " + maximum + "'"
                + minimum + " under [pgbouncer] in pgbouncer.ini.");
        if (needsReconnect(pool, maximum)) {
            effects.add("More than " + maximum + " are in use, so every server connection of "
                    + pool.entry().name() + " is replaced as it is released (RECONNECT). No client is dropped.");
        } else if (maximum < pool.total() && pool.reserve() > 0) {
            effects.add("PgBouncer trims only down to the size plus its reserve of " + pool.reserve() + ".");
        }
        if (maximum < pool.active() && pool.mode().equals("session")) {
            effects.add("In session mode a surplus connection closes only when its client disconnects.");
        }
        return effects;
    }

    @Override
    public int addedSessions(int maximum) {
        BouncerState state = BouncerState.read(console);
        long added = Math.max(0L, (long) maximum - state.defaultPoolSize())
                * followers(state).count();
        return Math.clamp(added, 0, Integer.MAX_VALUE);
    }

    private static Stream<BouncerPool> followers(BouncerState state) {
        return state.pools().stream().filter(pool -> followsDefault(pool, state));
    }
}
