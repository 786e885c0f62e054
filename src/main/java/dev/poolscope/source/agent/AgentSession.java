package dev.poolscope.source.agent;

import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Our lease on an agent's hooks. It is renewed in the background, so the hooks go when the link hangs. */
final class AgentSession implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(10);

    private final AgentLink link;
    private final Duration lease;
    private final Thread renewer = Threads.virtual("agent-lease").newThread(this::keepRenewing);
    private volatile long id;
    private volatile long lastPoll;
    private List<String> columns = List.of();

    AgentSession(AgentLink link, Duration lease) {
        this.link = link;
        this.lease = lease;
    }

    /**
     * Opens a session if there is none.
     *
     * @param afresh asks again for all that the agent sends only once
     */
    Replies.Poll poll(boolean afresh) {
        Optional<Replies.Poll> reply = link.isOpen() ? tryPoll(afresh) : Optional.empty();
        if (reply.isEmpty()) {
            open();
            reply = tryPoll(true);
        }
        lastPoll = System.nanoTime();
        return reply.orElseThrow(this::garbled);
    }

    /** The names of the values in a poll's rows. */
    List<String> columns() {
        return columns;
    }

    private Optional<Replies.Poll> tryPoll(boolean afresh) {
        return ask(Replies.Poll.class, "poll", Map.of("session", id, "afresh", afresh));
    }

    private void open() {
        Replies.Opened opened = link.open(
                Map.of("op", "open", "version", Messages.VERSION, "leaseMs", lease.toMillis()),
                reply ->
                        Messages.read(reply, Replies.Opened.class, link.label()).orElseThrow(this::garbled));
        id = opened.session();
        columns = opened.columns();
        if (renewer.getState() == Thread.State.NEW) {
            renewer.start();
        }
    }

    <T> T call(Class<T> type, String operation, Map<String, Object> fields) {
        return ask(type, operation, fields).orElseThrow(this::garbled);
    }

    void send(String operation, Map<String, Object> fields) {
        ask(Object.class, operation, fields);
    }

    private <T> Optional<T> ask(Class<T> type, String operation, Map<String, Object> fields) {
        String reply = link.exchange(Messages.write(Messages.with(fields, "op", operation)));
        return Messages.read(reply, type, link.label());
    }

    @Override
    public void close() {
        renewer.interrupt();
        link.closeAfter(Messages.write(Map.of("op", "close", "session", id)));
    }

    private void keepRenewing() {
        while (true) {
            try {
                Duration pause = lease.dividedBy(4);
                Thread.sleep(pause);
                if (link.isOpen() && System.nanoTime() - lastPoll > pause.toNanos()) {
                    send("renew", Map.of("session", id));
                }
            } catch (TargetException e) {
                LoggerFactory.getLogger(AgentSession.class).debug("Lease not renewed: {}", e.getMessage());
            } catch (InterruptedException closed) {
                return;
            }
        }
    }

    TargetException garbled() {
        return Messages.garbled(link.label());
    }
}
