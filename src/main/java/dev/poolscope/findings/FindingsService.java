package dev.poolscope.findings;

import dev.poolscope.change.Change;
import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.FindingOptions;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Diagnoses the workspace's pools in the background, after each sample. None of its methods blocks. */
public final class FindingsService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FindingsService.class);

    /** Called on the service's thread. Muted findings are neither raised nor cleared. */
    public interface Listener {
        /** Also when a finding that stands turns serious. */
        default void raised(Finding finding) {}

        /** {@code time} is when it was last seen, which may be well before this call. */
        default void cleared(Finding finding, long time) {}

        /** After every round; with the same instance for as long as nothing changes. */
        default void diagnosed(Diagnosis diagnosis) {}
    }

    private final PoolRegistry registry;
    private final Monitor monitor;
    private final ProfileService profiles;
    private final OpenWorkspace workspace;
    private final ConfigFiles configFiles;
    private final Examination examination;
    private final Semaphore sampled = new Semaphore(0);
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private volatile Runnable stopListening = () -> {};
    private final Thread thread;
    private volatile Diagnosis latest = Diagnosis.EMPTY;
    private volatile Map<PoolId, Assessment> assessments = Map.of();
    private volatile FindingPolicy applied = FindingPolicy.DEFAULT;
    private volatile boolean closed;

    public FindingsService(PoolRegistry registry, Monitor monitor, ProfileService profiles, OpenWorkspace workspace) {
        this.profiles = profiles;
        this.registry = registry;
        this.monitor = monitor;
        this.workspace = workspace;
        configFiles = new ConfigFiles(workspace, registry.surface());
        examination = new Examination(registry, monitor, profiles, configFiles);
        thread = Threads.daemon("findings").newThread(this::run);
    }

    /** Starts diagnosing, unless it has started already. */
    public synchronized void start() {
        if (thread.getState() != Thread.State.NEW || closed) {
            return;
        }
        profiles.start();
        thread.start();
        monitor.assessWith(pool -> assessments.getOrDefault(pool, Assessment.NONE));
        // Straight after the snapshot, the rules would see connection time that is a whole interval old.
        stopListening = profiles.afterRound(sampled::release);
    }

    /** Throws {@link BadInputException} if the workspace's thresholds or mutes are wrong. */
    public static FindingPolicy policyOf(FindingOptions options) {
        return FindingPolicy.parse(options.thresholds(), options.mute());
    }

    /** The one that the latest round applied. */
    public FindingPolicy policy() {
        return applied;
    }

    public Diagnosis latest() {
        return latest;
    }

    /** Holds the attached pools against this configuration file, read with these comma-separated profiles. */
    public void compareWith(Path file, String profiles) {
        configFiles.use(file, profiles);
    }

    /** Run the result to stop listening. */
    public Runnable addListener(Listener listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    private void run() {
        try {
            while (!closed) {
                sampled.acquire();
                sampled.drainPermits();
                try {
                    diagnose();
                } catch (RuntimeException failed) {
                    LOG.error("A round of findings failed", failed);
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } finally {
            examination.close();
        }
    }

    private void diagnose() throws InterruptedException {
        FleetSnapshot snapshot = monitor.latest();
        Workspace current = workspace.current();
        FindingPolicy policy = FindingPolicy.DEFAULT;
        Diagnosis.NotChecked unusable = null;
        try {
            policy = policyOf(current.findings());
        } catch (BadInputException wrong) {
            String reason = "The workspace's findings block is ignored: "
                    + Fault.of(wrong).message();
            unusable = new Diagnosis.NotChecked(FindingKind.SETTINGS, reason, List.of("workspace"));
        }
        applied = policy;
        Diagnosis next = examination.round(snapshot, current, policy);
        if (!closed) {
            publish(unusable == null ? next : next.plus(unusable), snapshot.time());
        }
    }

    private void publish(Diagnosis next, long time) {
        if (!next.equals(latest)) {
            replaceLatest(next, time);
        }
        listeners.forEach(listener -> listener.diagnosed(latest));
    }

    private void replaceLatest(Diagnosis next, long time) {
        var before = new HashMap<String, Finding>();
        latest.findings().forEach(finding -> before.put(finding.id(), finding));
        Map<String, Long> lastSeen = latest.lastSeen();
        assessments = next.assessments();
        latest = next;
        for (Finding finding : next.findings()) {
            Finding earlier = before.remove(finding.id());
            if (earlier == null || finding.severity().compareTo(earlier.severity()) < 0) {
                listeners.forEach(listener -> listener.raised(finding));
            }
        }
        before.values()
                .forEach(gone ->
                        listeners.forEach(listener -> listener.cleared(gone, lastSeen.getOrDefault(gone.id(), time))));
    }

    /** The change that carries a remedy out; empty for one that only leads to another screen. */
    public Optional<Change> changeFor(Remedy remedy) {
        return Optional.ofNullable(
                switch (remedy) {
                    case Remedy.CloseConnections close -> new Change.ForceClose(close.borrows());
                    case Remedy.CancelQueries cancel -> new Change.CancelQuery(cancel.borrows());
                    case Remedy.EndSession end -> new Change.KillSession(end.server(), end.session());
                    case Remedy.Resize resize -> new Change.Resize(resize.pool(), resize.maximum());
                    case Remedy.ResizeReplicas resize ->
                        new Change.Rollout(
                                new Change.Resize(resize.service(), resize.maximum()), resize.replicas(), false);
                    case Remedy.ChangeSettings change -> edit(change);
                    case Remedy.OpenBudget _ -> null;
                });
    }

    private Change edit(Remedy.ChangeSettings change) {
        PoolDefinition pool = registry.workspace()
                .pool(change.pool().name())
                .orElseThrow(() -> new BadInputException("The pool " + change.pool() + " has been removed."));
        PoolSettings settings = pool.settings();
        for (Map.Entry<Setting, String> value : change.values().entrySet()) {
            settings = settings.with(value.getKey(), value.getValue());
        }
        return new Change.Edit(pool.withSettings(settings));
    }

    @Override
    public void close() {
        closed = true;
        stopListening.run();
        thread.interrupt();
    }
}
