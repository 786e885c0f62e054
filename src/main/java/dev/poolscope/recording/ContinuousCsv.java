package dev.poolscope.recording;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.history.SnapshotCsv;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The CSV file that the window keeps writing, from a thread of its own so that the disk never delays a sample. */
public final class ContinuousCsv implements AutoCloseable {
    private static final int MAX_BACKLOG = 120;

    private final AtomicReference<@Nullable Run> current = new AtomicReference<>();

    public ContinuousCsv(Monitor monitor) {

        monitor.onSnapshot(snapshot -> {
            Run run = current.get();
            if (run != null) {
                offer(run, snapshot);
            }
        });
    }

    private record Run(
            Path file, SnapshotCsv csv, Predicate<PoolId> wanted, ExecutorService writer, Consumer<Fault> onFault) {}

    /** The file that is being written. */
    public Optional<Path> file() {
        return Optional.ofNullable(current.get()).map(Run::file);
    }

    /** Writes each sample from now on, instead of to any earlier file. It blocks; later failures go to {@code onFault}. */
    public void start(Path file, CsvStyle style, boolean replace, Predicate<PoolId> wanted, Consumer<Fault> onFault) {
        SnapshotCsv csv = SnapshotCsv.open(file, style, replace);
        var writer = new ThreadPoolExecutor(
                1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_BACKLOG), Threads.daemon("csv"));
        finish(current.getAndSet(new Run(file, csv, wanted, writer, onFault)));
    }

    private void offer(Run run, FleetSnapshot snapshot) {
        List<PoolReading> pools = snapshot.pools().stream()
                .filter(pool -> run.wanted().test(pool.id())
                        || run.wanted().test(pool.info().serviceId()))
                .toList();
        try {
            run.writer().execute(() -> {
                try {
                    run.csv().append(pools);
                } catch (TargetException e) {
                    fail(run, e.fault().message());
                }
            });
        } catch (RejectedExecutionException _) {
            fail(run, "The disk of " + run.file() + " does not keep up.");
        }
    }

    private void fail(Run run, String reason) {
        if (current.compareAndSet(run, null)) {
            Threads.daemon("csv-close").newThread(() -> finish(run)).start();
            run.onFault().accept(new Fault(Fault.Kind.OTHER, "The CSV is no longer written. " + reason));
        }
    }

    /** Writes what is waiting and closes the file. It blocks. */
    public void stop() {
        finish(current.getAndSet(null));
    }

    private static void finish(@Nullable Run run) {
        if (run != null) {
            run.writer().close();
            run.csv().close();
        }
    }

    @Override
    public void close() {
        stop();
    }
}
