package dev.poolscope.agent.core;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** For adapters, which must see past a capture's tap. */
public final class Taps {
    private Taps() {}

    public static @Nullable Connection rawConnection(@Nullable Object lent) {
        return (Connection) Tap.untapped(lent);
    }

    public static boolean isTap(Object lent) {
        return Tap.behind(lent) != null;
    }

    /** The driver's object, for an application that asks what a pool's object wraps. */
    public static @Nullable Object peek(@Nullable Object lent) {
        return Tap.untapped(lent);
    }

    /** The same for one that takes it. What it does with it is then missing from the capture. */
    public static @Nullable Object unwrap(@Nullable Object lent) {
        Tap tap = Tap.behind(lent);
        if (tap instanceof ConnectionTap) {
            tap.transcript.noteUnwrap();
        }
        return tap == null ? lent : tap.target;
    }
}
