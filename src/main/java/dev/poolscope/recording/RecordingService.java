package dev.poolscope.recording;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.recording.event.Histories;
import dev.poolscope.recording.store.Recorder;
import dev.poolscope.recording.store.RecordingFile.IfExists;
import dev.poolscope.recording.store.RecordingFolder;
import dev.poolscope.recording.store.RecordingWriter;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.sessions.SessionService;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workspace's recording: the one that the window makes by itself, or one to a file that the user names. */
public final class RecordingService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecordingService.class);
    private static final Duration PRUNE_EVERY = Duration.ofHours(1);
    private static final Duration RESUME_CHECK_EVERY = Duration.ofSeconds(5);

    /** The delay after any fault but a full disk, which is retried as soon as it has room. */
    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);

    /** Closing a recording frees a little, so without a margin it would start and stop over and over. */
    private static final long ROOM_TO_RESUME = 16 << 20;

    private final Monitor monitor;
    private final EventLog eventLog;
    private final ProfileService profile;
    private final SessionService sessions;
    private final RecordingFolder folder = new RecordingFolder(Folders.data().resolve("recordings"));
    private final List<Consumer<Fault>> faultListeners = new CopyOnWriteArrayList<>();
    private final List<Consumer<Path>> resumeListeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> subscriptions = new ArrayList<>();
    private final ScheduledExecutorService scheduler =
            Executors.newSingleThreadScheduledExecutor(Threads.virtual("recordings"));
    private volatile @Nullable Recorder recorder;
    private volatile @Nullable Fault fault;
    private volatile long retryAt;
    private @Nullable Plan plan;
    private boolean begun;
    private boolean closed;

    /**
     * What is recorded, and how it goes on after a fault.
     *
     * @param disk a folder on the disk that it needs room on
     */
    private record Plan(Path disk, Supplier<RecordingWriter> resumption, Predicate<PoolId> wanted, Runnable pruning) {}

    public RecordingService(Monitor monitor, EventLog eventLog, ProfileService profile, SessionService sessions) {
        this.profile = profile;
        this.sessions = sessions;
        this.monitor = monitor;
        this.eventLog = eventLog;
    }

    private void begin() {
        eventLog.start();
        profile.start();
        if (begun || closed) {
            return;
        }
        begun = true;
        repeat(PRUNE_EVERY, this::prune);
        repeat(RESUME_CHECK_EVERY, this::resume);
    }

    private void repeat(Duration every, Runnable task) {
        var _ = scheduler.scheduleWithFixedDelay(task, every.toSeconds(), every.toSeconds(), TimeUnit.SECONDS);
    }

    public RecordingFolder folder() {
        return folder;
    }

    /** What is in memory, whether or not it is being recorded. */
    public Histories live() {
        return new Histories(monitor.history(), profile, profile.code(), sessions);
    }

    /** The file that is being written. */
    public Optional<Path> file() {
        return fault == null ? Optional.ofNullable(recorder).map(Recorder::file) : Optional.empty();
    }

    /** Why the recording stopped or did not start. */
    public Optional<Fault> fault() {
        return Optional.ofNullable(fault);
    }

    /** The listener may run on any thread. */
    public void onFault(Consumer<Fault> listener) {
        faultListeners.add(listener);
    }

    /** The listener gets the file with which the recording goes on after a fault, on any thread. */
    public void onResume(Consumer<Path> listener) {
        resumeListeners.add(listener);
    }

    /** Starts a new file in the folder, or stops if recording is off. It blocks; a failure goes to {@link #onFault}. */
    public synchronized void apply(RecordingSettings settings) {
        stop();
        begin();
        if (!settings.enabled() || closed) {
            return;
        }
        var automatic = new Plan(
                Folders.data(),
                () -> folder.startNew(settings.retention(), SqlForm.of(settings.wholeSql())),
                _ -> true,
                () -> folder.prune(settings.retention(), System.currentTimeMillis()));
        plan = automatic;
        try {
            automatic.pruning.run();
            start(automatic, automatic.resumption.get());
        } catch (BadInputException | TargetException e) {
            fail(automatic, new Fault(Fault.Kind.OTHER, "Not recording. " + e.getMessage()));
        }
    }

    /** Records these pools until the workbench has closed, its last partial interval included. It blocks. */
    public synchronized void record(
            Path file, IfExists ifExists, Retention retention, SqlForm sql, Predicate<PoolId> wanted) {
        stop();
        begin();
        var named = new Plan(
                file.toAbsolutePath().resolveSibling("."),
                () -> new RecordingWriter(file, IfExists.CONTINUE, retention, sql),
                wanted,
                () -> {});
        start(named, new RecordingWriter(file, ifExists, retention, sql));
        plan = named;
    }

    private void start(Plan chosen, RecordingWriter writer) {
        fault = null;
        var started = new Recorder(writer, cause -> fail(chosen, cause));
        recorder = started;
        Predicate<PoolId> wanted = withReplicas(chosen.wanted);
        subscriptions.add(monitor.onSnapshot(snapshot -> started.add(snapshot.time(), readings(snapshot, wanted))));
        subscriptions.add(profile.onSlices(slices -> started.add(
                slices.stream().filter(slice -> wanted.test(slice.pool())).toList(), profile.code())));
        subscriptions.add(sessions.onSample(started::add));
        subscriptions.add(eventLog.follow(events -> started.add(events.about(wanted))));
    }

    private Predicate<PoolId> withReplicas(Predicate<PoolId> wanted) {
        return pool -> wanted.test(pool)
                || Optional.ofNullable(monitor.history().serviceOf(pool))
                        .filter(wanted)
                        .isPresent();
    }

    /** A service's own row is kept if it is wanted, or all its replicas are. */
    private static List<PoolReading> readings(FleetSnapshot snapshot, Predicate<PoolId> wanted) {
        Stream<PoolReading> services = snapshot.services().stream()
                .filter(service -> wanted.test(service.id())
                        || (!service.members().isEmpty()
                                && service.members().stream()
                                        .map(PoolReading::id)
                                        .allMatch(wanted)))
                .map(ServicePool::reading);
        return Stream.concat(services, snapshot.pools().stream().filter(pool -> wanted.test(pool.id())))
                .toList();
    }

    private void fail(Plan failed, Fault cause) {
        retryAt = System.nanoTime() + (hasRoom(failed) ? RETRY_AFTER.toNanos() : 0);
        fault = cause;
        faultListeners.forEach(listener -> listener.accept(cause));
    }

    private static boolean hasRoom(Plan plan) {
        return plan.disk.toFile().getUsableSpace() > ROOM_TO_RESUME;
    }

    private synchronized void resume() {
        Plan stopped = plan;
        if (stopped == null || fault == null || closed || System.nanoTime() - retryAt < 0 || !hasRoom(stopped)) {
            return;
        }
        closeRecorder();
        try {
            RecordingWriter writer = stopped.resumption.get();
            start(stopped, writer);
            resumeListeners.forEach(listener -> listener.accept(writer.file()));
        } catch (BadInputException | TargetException stillFailing) {
            LOG.info("The recording cannot go on yet: {}", stillFailing.getMessage());
            retryAt = System.nanoTime() + RETRY_AFTER.toNanos();
        }
    }

    private synchronized void prune() {
        try {
            Optional.ofNullable(plan).ifPresent(current -> current.pruning.run());
        } catch (TargetException unreadable) {
            LOG.warn("Old recordings were not deleted: {}", unreadable.getMessage());
        }
    }

    private void closeRecorder() {
        subscriptions.forEach(Runnable::run);
        subscriptions.clear();
        Recorder stopped = recorder;
        recorder = null;
        if (stopped != null) {
            stopped.close();
        }
    }

    private synchronized void stop() {
        closeRecorder();
        plan = null;
        fault = null;
    }

    @Override
    public synchronized void close() {
        closed = true;
        scheduler.shutdown();
        stop();
    }
}
