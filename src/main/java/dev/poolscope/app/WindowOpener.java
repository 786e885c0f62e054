package dev.poolscope.app;

import java.util.Optional;
import java.util.function.Function;

/** Lets the command line open the window without knowing it. */
@FunctionalInterface
public interface WindowOpener {
    /**
     * Shows the window at once, calls {@code first} in the background, and returns when the window has closed.
     *
     * @return why no window can open, in one line; empty if one did
     */
    Optional<String> open(Function<WorkbenchOptions, Workbench> first);
}
