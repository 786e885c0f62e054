package dev.poolscope.source.agent;

import dev.poolscope.util.TargetException;
import java.util.Map;

/** Loads the agent into one process, or wakes the one that is there, and gets a pair of streams to it. */
interface Dialer {
    /** How messages name the process. */
    String label();

    /**
     * Blocks until the agent has the streams.
     *
     * @param open travels as the agent's options, so that the agent has a lease from its first moment. Its reply is the
     *     first line.
     * @throws TargetException with the way round
     */
    Pipe dial(Map<String, Object> open);
}
