package dev.poolscope.recording.store;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.profile.Slice;
import dev.poolscope.recording.event.Events;
import dev.poolscope.sessions.ServerSample;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Feeds a recording from a thread of its own, so that a slow or full disk never holds up the monitoring. */
public final class Recorder implements AutoCloseable {
    /** Rows that may wait for the disk: about 40 MB, or two minutes of 1,000 pools. */
    private static final int MAX_BACKLOG = 120_000;

    /** So many counts of sessions take the memory of a row. */
    private static final int COUNTS_PER_ROW = 8;

    private static final Duration CLOSING_LIMIT = Duration.ofSeconds(10);

    private final RecordingWriter writer;
    private final Consumer<Fault> onStop;
    private final Thread thread;
    private List<Runnable> waiting = new ArrayList<>();
    private int backlog;
    private boolean closing;
    private @Nullable Fault fault;

    /** Takes the writer over. If a fault stops the recording, {@code onStop} is told once. */
    public Recorder(RecordingWriter writer, Consumer<Fault> onStop) {
        this.writer = writer;
        this.onStop = onStop;
        this.thread = Threads.daemon("recorder").newThread(this::work);
        thread.start();
    }

    public Path file() {
        return writer.file();
    }

    /** The pools may be services' as well as real ones. */
    public void add(long time, List<PoolReading> pools) {
        var samples = new FleetSnapshot(time, pools, List.of(), List.of());
        offer(() -> writer.add(samples), 1 + samples.pools().size());
    }

    public void add(Events events) {
        offer(() -> writer.add(events), 1);
    }

    public void add(List<Slice> slices, ApplicationCode code) {
        offer(() -> writer.add(slices, code), 1 + slices.size());
    }

    public void add(ServerSample sample) {
        offer(() -> writer.add(sample), 1 + sample.counts().size() / COUNTS_PER_ROW);
    }

    private void offer(Runnable write, int rows) {
        synchronized (this) {
            if (closing) {
                return;
            }
            backlog += rows;
            if (backlog <= MAX_BACKLOG) {
                waiting.add(write);
                notifyAll();
                return;
            }
        }
        stop("The disk of " + file() + " does not keep up.");
    }

    private void work() {
        try (writer) {
            for (List<Runnable> batch = take(); !batch.isEmpty(); batch = take()) {
                batch.forEach(Runnable::run);
                writer.commit();
            }
        } catch (InterruptedException | RuntimeException e) {
            stop(Fault.of(e).message());
        }
    }

    private synchronized List<Runnable> take() throws InterruptedException {
        while (waiting.isEmpty() && !closing) {
            wait();
        }
        List<Runnable> batch = waiting;
        waiting = new ArrayList<>();
        backlog = 0;
        return batch;
    }

    private void stop(String reason) {
        var stopped = new Fault(Fault.Kind.OTHER, "Recording stopped; monitoring goes on. " + reason);
        synchronized (this) {
            if (fault != null) {
                return;
            }
            fault = stopped;
            closing = true;
            notifyAll();
        }
        onStop.accept(stopped);
    }

    /** Writes what is waiting and closes the file. */
    @Override
    public void close() {
        synchronized (this) {
            closing = true;
            notifyAll();
        }
        try {
            if (!thread.join(CLOSING_LIMIT)) {
                stop("The disk of " + file() + " does not answer.");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
