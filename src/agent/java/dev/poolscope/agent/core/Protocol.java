package dev.poolscope.agent.core;

import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests, whichever way they came. A request names its {@code op}. A reply has the agent's {@code version},
 * and a {@code result} or an {@code error}. docs/architecture.md lists the operations.
 */
final class Protocol {
    static final int VERSION = 2;

    /** What a client accepts, less room for the envelope. */
    private static final int MAX_REPLY_LENGTH = 8_000_000;

    private final Agent agent;
    private final Pools pools;

    Protocol(Agent agent, Pools pools) {
        this.agent = agent;
        this.pools = pools;
    }

    String answer(String request) {
        try {
            Object result;
            Request parsed = new Request(request);
            synchronized (agent) {
                result = perform(parsed);
            }
            return success(result);
        } catch (RuntimeException | LinkageError failure) {
            return failure(failure);
        }
    }

    /** @param channel is closed when the session's lease ends */
    long open(Request request, @Nullable Closeable channel) {
        if (request.number("version") != VERSION) {
            throw new IllegalStateException("The agent speaks another version of the protocol.");
        }
        return agent.open(new ClientSession(request.number("leaseMs"), channel));
    }

    /** The names of a poll's numbers are sent once, here. */
    static Json opened(long session) {
        return new Json().put("session", session).put("columns", ClientSession.COLUMNS);
    }

    static String success(@Nullable Object result) {
        String reply = new Json().put("version", VERSION).put("result", result).toString();
        if (reply.length() > MAX_REPLY_LENGTH) {
            throw new IllegalStateException("The agent's reply would be larger than 8 MB.");
        }
        return reply;
    }

    static String failure(Throwable failure) {
        boolean isForUser = failure instanceof IllegalStateException && failure.getMessage() != null;
        return new Json()
                .put("version", VERSION)
                .put("error", isForUser ? failure.getMessage() : "The agent failed with " + failure + ".")
                .toString();
    }

    private @Nullable Object perform(Request request) {
        String operation = request.text("op");
        switch (operation) {
            case "open":
                return opened(open(request, null));
            case "poll":
                return agent.poll(request.number("session"), request.flag("afresh"));
            case "renew":
                return agent.renew(request.number("session"));
            case "close":
                agent.close(request.number("session"));
                return null;
            default:
                return performOnPool(operation, request);
        }
    }

    private @Nullable Object performOnPool(String operation, Request request) {
        switch (operation) {
            case "size":
                return size(pool(request).size());
            case "resize":
                pool(request).resize(request.count("maximum"), request.count("minimumIdle"));
                agent.followResize();
                return null;
            case "connections":
                return pool(request).meter().borrows().describe(request.flag("stacks"));
            case "waiters":
                return pool(request).meter().waiters().describe(request.flag("stacks"));
            case "retire":
                pools.maintain();
                return pool(request).meter().borrows().retire(request.text("connection"), request.number("borrow"));
            case "evict":
                pool(request).meter().borrows().evict(request.text("connection"), request.number("borrow"));
                return null;
            case "softEvict":
                pool(request).adapter().softEvict();
                return null;
            case "startCapture":
                return pool(request).meter().capture().start(request.number("durationMs"));
            case "drainCapture":
                return pool(request).meter().capture().drain(request.number("capture"));
            case "stopCapture":
                pool(request).meter().capture().stop(request.number("capture"));
                return null;
            default:
                throw new IllegalStateException("The agent has no operation " + operation + ".");
        }
    }

    private WatchedPool pool(Request request) {
        return pools.named(request.text("pool"));
    }

    private static Json size(int[] counts) {
        return new Json()
                .put("idle", counts[1])
                .put("waiting", counts[2])
                .put("total", counts[3])
                .put("maximum", counts[4])
                .put("minimumIdle", counts[5]);
    }
}
