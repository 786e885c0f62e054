package dev.poolscope.source.agent;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reaches the agent over a pair of streams. After a break it dials again, less and less often while that fails. */
final class StreamLink implements AgentLink {
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
    /** The agent first loads its classes and finds the pools, in an application that may be short of processor time. */
    private static final Duration OPEN_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
    private static final long MIN_RETRY_NANOS = Duration.ofMillis(500).toNanos();
    private static final long MAX_RETRY_NANOS = Duration.ofSeconds(10).toNanos();

    private final Dialer dialer;
    private volatile @Nullable Conversation current;
    private volatile boolean closed;
    private @Nullable TargetException failure;
    private long failedAt;
    private long retryNanos;

    StreamLink(Dialer dialer) {
        this.dialer = dialer;
    }

    @Override
    public String label() {
        return dialer.label();
    }

    @Override
    public <T> T open(Map<String, Object> request, Function<String, T> reader) {
        if (failure != null && (failure instanceof FinalRefusal || System.nanoTime() - failedAt < retryNanos)) {
            throw failure;
        }
        try {
            T reply = connect(request, reader);
            failure = null;
            retryNanos = 0;
            return reply;
        } catch (TargetException e) {
            failure = e;
            failedAt = System.nanoTime();
            retryNanos = Math.clamp(2 * retryNanos, MIN_RETRY_NANOS, MAX_RETRY_NANOS);
            throw e;
        }
    }

    private <T> T connect(Map<String, Object> request, Function<String, T> reader) {
        Conversation earlier = current;
        if (earlier != null) {
            earlier.close();
        }
        requireAttached();
        var conversation = new Conversation(dialer.dial(request), label());
        current = conversation;
        try {
            requireAttached();
            String reply = conversation.firstReply(OPEN_TIMEOUT);
            try {
                return reader.apply(reply);
            } catch (TargetException refused) {
                throw new FinalRefusal(refused.fault());
            }
        } catch (RuntimeException e) {
            conversation.close();
            throw e;
        }
    }

    @Override
    public boolean isOpen() {
        Conversation conversation = current;
        return conversation != null && conversation.isOpen();
    }

    @Override
    public String exchange(String request) {
        requireAttached();
        Conversation conversation = current;
        if (conversation == null) {
            throw new TargetException(Pipe.lost(label()));
        }
        return conversation.exchange(request, CALL_TIMEOUT);
    }

    @Override
    public void closeAfter(String request) {
        closed = true;
        Conversation conversation = current;
        if (conversation != null) {
            conversation.closeAfter(request, CLOSE_TIMEOUT);
        }
    }

    private void requireAttached() {
        if (closed) {
            throw new TargetException(Fault.Kind.OTHER, "Poolscope has detached from " + label() + ".");
        }
    }
}
