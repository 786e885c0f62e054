package dev.poolscope.change;

import dev.poolscope.pool.PoolId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change, checked and ready to carry out. */
interface Step {
    /** The order within a batch. */
    enum Stage {
        SET_UP,
        PREPARE,
        RELEASE,
        TAKE,
        CLEAN_UP
    }

    /**
     * Server sessions that a step may open; negative for those that it gives up.
     *
     * @param hosted whether they are opened from here, by the monitor connection's own route
     * @param attached the pool elsewhere that opens them, whose URL means what it does on its own machine
     */
    record Demand(
            @Nullable String server,
            @Nullable String url,
            @Nullable String user,
            int sessions,
            boolean hosted,
            @Nullable PoolId attached) {
        Demand(@Nullable String server, @Nullable String url, @Nullable String user, int sessions, boolean hosted) {
            this(server, url, user, sessions, hosted, null);
        }
    }

    /** Something carried out whose effect is still to be seen. */
    interface Pending {
        Outcome await();
    }

    String action();

    /** The label of the confirm button. */
    String verb();

    /** What it does to its pools, for the result of a batch. */
    default String pastTense() {
        return "changed";
    }

    /** What goes on while it runs, if that is more than its action says. */
    default String progress() {
        return "";
    }

    default boolean isResize() {
        return false;
    }

    List<PoolId> pools();

    /** Any of them makes the change ask first. */
    default List<String> consequences() {
        return List.of();
    }

    default boolean isDestructive() {
        return false;
    }

    default Stage stage() {
        return Stage.RELEASE;
    }

    default List<Demand> demands() {
        return List.of();
    }

    /** The server whose queue it joins. Null for stops and kills, which must not wait behind anything. */
    default @Nullable String queue() {
        return null;
    }

    /** What puts things back as they were before it; null if nothing can. A resize is asked again after its run. */
    default @Nullable Change revert() {
        return null;
    }

    /** The change to apply after the confirmation, tied to what the user was shown. */
    default Change pinned(Change asked) {
        return asked;
    }

    Pending begin();
}
