package dev.poolscope.source.agent;

import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Requests and replies on one pipe, from any thread. Replies come in the order of the requests. A timeout ends it. */
final class Conversation implements AutoCloseable {
    /** Reading a process's output blocks in native code, which would take a carrier from all virtual threads. */
    private static final ThreadFactory THREADS = Threads.daemon("agent-link");

    private final Pipe pipe;
    private final String label;
    private final ReentrantLock turn = new ReentrantLock();
    private final Queue<CompletableFuture<String>> awaited = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<String> first = new CompletableFuture<>();
    private final AtomicReference<@Nullable Fault> ended = new AtomicReference<>();

    Conversation(Pipe pipe, String label) {
        this.pipe = pipe;
        this.label = label;
        awaited.add(first);
        THREADS.newThread(this::listen).start();
    }

    boolean isOpen() {
        return ended.get() == null;
    }

    /** The reply to the request that the agent was loaded with. */
    String firstReply(Duration timeout) {
        return await(first, timeout);
    }

    /** One request is sent at a time, so that a write always fits the pipe's buffer. */
    String exchange(String request, Duration timeout) {
        try {
            if (!turn.tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new TargetException(silence(timeout));
            }
        } catch (InterruptedException e) {
            throw cancelled();
        }
        try {
            var reply = new CompletableFuture<String>();
            awaited.add(reply);
            if (isOpen()) {
                send(request);
            } else {
                end(Pipe.lost(label));
            }
            return await(reply, timeout);
        } finally {
            turn.unlock();
        }
    }

    void closeAfter(String request, Duration timeout) {
        try {
            exchange(request, timeout);
        } catch (TargetException e) {
            LoggerFactory.getLogger(Conversation.class).debug("{} did not answer the close request", label);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        end(Pipe.lost(label));
        pipe.close();
    }

    private void send(String request) {
        try {
            pipe.write(request);
        } catch (IOException e) {
            end(pipe.whyEnded());
        }
    }

    /** A cancelled caller's reply is still read, and dropped. */
    private String await(CompletableFuture<String> reply, Duration timeout) {
        try {
            return reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new TargetException(Fault.of(e));
        } catch (TimeoutException e) {
            end(silence(timeout));
            THREADS.newThread(pipe::close).start();
            throw new TargetException(silence(timeout));
        } catch (InterruptedException e) {
            throw cancelled();
        }
    }

    private void listen() {
        try {
            while (isOpen()) {
                String line = pipe.readLine();
                // Noise from the far side, if taken for a reply, would pass each later reply to the wrong request.
                CompletableFuture<String> reply = line.startsWith("{") ? awaited.poll() : null;
                if (reply == null) {
                    end(Messages.garbled(label).fault());
                } else {
                    reply.complete(line);
                }
            }
        } catch (Pipe.LineTooLong e) {
            end(new Fault(
                    Fault.Kind.OTHER,
                    "A reply from " + label + " is larger than " + (Pipe.MAX_LINE_BYTES >> 20) + " MB."));
        } catch (IOException e) {
            end(pipe.whyEnded());
        } finally {
            pipe.close();
        }
    }

    /** The first cause stands. */
    private void end(Fault cause) {
        Fault earlier = ended.compareAndExchange(null, cause);
        for (var reply = awaited.poll(); reply != null; reply = awaited.poll()) {
            reply.completeExceptionally(new TargetException(earlier == null ? cause : earlier));
        }
    }

    private Fault silence(Duration timeout) {
        return new Fault(
                Fault.Kind.NOT_ANSWERING, "No answer came from " + label + " in " + Durations.format(timeout) + ".");
    }

    private TargetException cancelled() {
        Thread.currentThread().interrupt();
        return new TargetException(Fault.Kind.OTHER, "The call to " + label + " was cancelled.");
    }
}
