package dev.poolscope.source.agent;

import dev.poolscope.util.TargetException;
import java.util.Map;
import java.util.function.Function;

/** Carries requests to an agent and its replies back. Failures are {@link TargetException}s. */
interface AgentLink {
    /** How messages name the application. */
    String label();

    /**
     * Connects, and sends the request that opens a session.
     *
     * @param reader reads the reply, and throws if it is a refusal
     */
    <T> T open(Map<String, Object> request, Function<String, T> reader);

    /** False once the session is known to have gone with its link. */
    boolean isOpen();

    String exchange(String request);

    /** Sends a last request if the link is up, and does not wait long for its reply. */
    void closeAfter(String request);
}
