package dev.poolscope.alerts;

import dev.poolscope.findings.Diagnosis;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.findings.Threshold;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.References;
import dev.poolscope.workspace.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells of incidents and lost sources. Receivers come only from the user, never from a workspace. */
public final class AlertService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AlertService.class);
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(5);
    private static final String WEBHOOK_ACCOUNT = "alert-webhook";
    private static final String COMMAND_ACCOUNT = "alert-command";

    /** The receivers as a user typed them; each may be empty. */
    public record Typed(Secret webhook, Secret command) {}

    private final FindingsService findings;
    private final Monitor monitor;
    private final Secrets secrets;
    private final List<Consumer<String>> failureListeners = new CopyOnWriteArrayList<>();
    private volatile Map<Receiver, Outbox> outboxes = Map.of();
    private Runnable stopSending = () -> {};

    public AlertService(FindingsService findings, Monitor monitor, Secrets secrets) {
        this.findings = findings;
        this.monitor = monitor;
        this.secrets = secrets;
    }

    /**
     * Hands over each round's notices, which are mostly none, on the findings' thread. Run the result to stop.
     *
     * @param least the mildest incident that is told of
     */
    public Runnable follow(Severity least, Predicate<PoolId> pools, Consumer<List<Notice>> listener) {
        var pager = new Pager(
                least,
                finding -> finding.parts().stream()
                        .anyMatch(part ->
                                part.pool() == null || part.pools().stream().anyMatch(pools)));
        findings.start();
        return findings.addListener(new FindingsService.Listener() {
            @Override
            public void diagnosed(Diagnosis diagnosis) {
                long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
                listener.accept(pager.update(
                        diagnosis, monitor.latest(), now, findings.policy().millis(Threshold.CLEAR_AFTER)));
            }
        });
    }

    /** Takes an address, or a {@code ${VAR}} reference to one. Throws {@link BadInputException}. */
    public static Receiver webhook(String typed, Secrets secrets) {
        String text = typed.strip();
        return new Webhook(new Secret(
                References.isReference(text)
                        ? secrets.referenced(text, "The webhook").reveal().strip()
                        : text));
    }

    /** Throws {@link BadInputException}. */
    public List<Receiver> receivers(Typed typed) {
        var receivers = new ArrayList<Receiver>();
        if (!typed.webhook.reveal().isBlank()) {
            receivers.add(webhook(typed.webhook.reveal(), secrets));
        }
        if (!typed.command.reveal().isBlank()) {
            receivers.add(new NotifyCommand(typed.command));
        }
        return receivers;
    }

    /** Replaces the receivers, which first hear of what stands now. It blocks while the earlier ones get their last notices. */
    public synchronized void sendTo(List<Receiver> receivers, Predicate<PoolId> pools) {
        if (outboxes.keySet().equals(Set.copyOf(receivers))) {
            return;
        }
        close();
        var next = new LinkedHashMap<Receiver, Outbox>();
        receivers.forEach(receiver ->
                next.computeIfAbsent(receiver, _ -> new Outbox(receiver, Outbox.Timing.DEFAULT, this::report)));
        outboxes = next;
        if (!next.isEmpty()) {
            stopSending = follow(
                    Severity.WARNING, pools, notices -> next.values().forEach(outbox -> notices.forEach(outbox::add)));
        }
    }

    public boolean isSending() {
        return !outboxes.isEmpty();
    }

    /** Why a receiver's last attempt failed, until one succeeds. */
    public Optional<String> failure() {
        return outboxes.values().stream()
                .flatMap(outbox -> outbox.failure().stream())
                .findFirst();
    }

    /** The listener gets a sentence without secrets, on any thread. Run the result to stop. */
    public Runnable onFailure(Consumer<String> listener) {
        failureListeners.add(listener);
        return () -> failureListeners.remove(listener);
    }

    private void report(String failure) {
        LOG.info("{}", failure);
        failureListeners.forEach(listener -> listener.accept(failure));
    }

    /** Sends each one notice, with no retry. It blocks, and throws {@link TargetException} if one is not taken. */
    public static void test(List<Receiver> receivers) throws InterruptedException {
        var notice = new Notice(
                Notice.Event.TEST, "test", System.currentTimeMillis(), "Poolscope's alerts arrive here", "", null);
        for (Receiver receiver : receivers) {
            Optional<Receiver.Failure> failure = Outbox.attempt(receiver, notice, Outbox.Timing.DEFAULT.timeout());
            if (failure.isPresent()) {
                throw new TargetException(new Fault(
                        Fault.Kind.OTHER, receiver.name() + " " + failure.get().reason() + "."));
            }
        }
    }

    /** Keeps them for the form, and sends nothing. It blocks; false if the keychain was wanted and is not available. */
    public boolean remember(Typed typed, boolean inKeychain) {
        boolean webhook = secrets.rememberForTarget(WEBHOOK_ACCOUNT, null, typed.webhook, inKeychain);
        return secrets.rememberForTarget(COMMAND_ACCOUNT, null, typed.command, inKeychain) && webhook;
    }

    /** It blocks. */
    public Typed remembered() {
        var none = new Secret("");
        return new Typed(
                Objects.requireNonNullElse(secrets.ownTargetPassword(WEBHOOK_ACCOUNT), none),
                Objects.requireNonNullElse(secrets.ownTargetPassword(COMMAND_ACCOUNT), none));
    }

    /** Stops sending, once the last notices are out or the time for that is up. */
    @Override
    public synchronized void close() {
        stopSending.run();
        long deadline = System.nanoTime() + EXIT_TIMEOUT.toNanos();
        outboxes.values().forEach(Outbox::finish);
        outboxes.values().forEach(outbox -> outbox.await(deadline));
        outboxes = Map.of();
    }
}
