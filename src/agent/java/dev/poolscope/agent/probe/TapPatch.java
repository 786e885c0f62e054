package dev.poolscope.agent.probe;

import dev.poolscope.agent.core.Taps;
import java.sql.Connection;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pool answers {@code unwrap} with whatever it wraps. During a capture that is a tap, and an application that casts
 * the answer to its driver's class would fail. For that time, this patch makes such methods see the driver's object.
 */
public final class TapPatch implements BiFunction<Object, Object, @Nullable Object> {
    private final Event event;

    private TapPatch(Event event) {
        this.event = event;
    }

    /** Returns what undoes it. */
    public static Runnable apply(LibraryCopy library, List<Probe> probes) {
        Event[] events = Event.values();
        TapPatch[] handlers = new TapPatch[events.length];
        for (int i = 0; i < events.length; i++) {
            handlers[i] = new TapPatch(events[i]);
        }
        try {
            return Patch.apply(library, "Taps", probes, handlers);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError refused) {
            throw new IllegalStateException(
                    "This pool cannot be captured without changing what its connections do (" + refused.getMessage()
                            + "); draft scripts from the database instead.",
                    refused);
        }
    }

    @Override
    public @Nullable Object apply(Object subject, Object value) {
        if (event == Event.PEEK) {
            return Taps.peek(value);
        }
        return event == Event.UNWRAP || value instanceof Connection ? Taps.unwrap(value) : value;
    }
}
