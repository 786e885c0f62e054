package dev.poolscope.monitor.history;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.pool.Sample;
import dev.poolscope.util.CsvOutput;
import dev.poolscope.util.CsvStyle;
import dev.poolscope.util.Keys;
import dev.poolscope.util.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The snapshot CSV: a row per pool and sample, in time order. An instance is a file that is written continuously. */
public final class SnapshotCsv implements AutoCloseable {
    private static final Metric[] METRICS = Metric.values();
    private static final List<String> HEADER = Stream.of(
                    Stream.of("time", "source", "pool"),
                    Metric.ALL.stream().map(Metric::column),
                    Stream.of("service", "instance", "server", "state"))
            .flatMap(Function.identity())
            .toList();

    private final Path file;
    private final OutputStream stream;
    private final CsvOutput csv;
    private final Steps steps;

    private long rows;
    private boolean closed;

    private SnapshotCsv(Path file, OutputStream stream, CsvStyle style, Duration step) {
        this.steps = new Steps(step, this::row);
        this.file = file;
        this.stream = stream;
        this.csv = new CsvOutput(stream, style, HEADER);
    }

    /** Starts a file with its header; each {@link #append} then reaches it at once. */
    public static SnapshotCsv open(Path file, CsvStyle style, boolean replace) {
        return open(file, style, replace, Duration.ZERO);
    }

    /** With a step above zero, each pool gets one row for each step, once that has passed. */
    public static SnapshotCsv open(Path file, CsvStyle style, boolean replace, Duration step) {
        var opened = new SnapshotCsv(file, OutputFile.open(file, replace), style, step);
        opened.append(List.of());
        return opened;
    }

    /** Writes these pools of one snapshot and returns the number of rows. */
    public static long writeSnapshot(Path file, CsvStyle style, boolean replace, List<PoolReading> pools) {
        return write(file, style, replace, Duration.ZERO, csv -> pools.forEach(csv::add));
    }

    /** Writes the samples of these pools from one time to another, both included, and returns the number of rows. */
    public static long writeRange(
            Path file, CsvStyle style, boolean replace, Timeline timeline, List<PoolId> pools, long from, long to) {
        return writeRange(file, style, replace, timeline, pools, from, to, Duration.ZERO);
    }

    /** With a step above zero, rolled up into a row for each pool and step. */
    public static long writeRange(
            Path file,
            CsvStyle style,
            boolean replace,
            Timeline timeline,
            List<PoolId> pools,
            long from,
            long to,
            Duration step) {
        return write(
                file,
                style,
                replace,
                step,
                csv -> timeline.scan(pools, from, to, (pool, sample) -> {
                    OutputFile.stopIfCancelled();
                    csv.steps.add(pool, sample);
                }));
    }

    private static long write(Path file, CsvStyle style, boolean replace, Duration step, Consumer<SnapshotCsv> filler) {
        var rows = new AtomicLong();
        OutputFile.write(file, replace, stream -> {
            var whole = new SnapshotCsv(file, stream, style, step);
            filler.accept(whole);
            whole.steps.finish();
            whole.csv.flush();
            rows.set(whole.rows);
        });
        return rows.get();
    }

    /** Blocks on the disk. A failure closes the file and is thrown; once it is closed, snapshots are ignored. */
    public synchronized void append(List<PoolReading> pools) {
        if (closed) {
            return;
        }
        try {
            pools.forEach(this::add);
            csv.flush();
        } catch (UncheckedIOException e) {
            closed = true;
            close();
            throw OutputFile.failure(file, e);
        }
    }

    private void add(PoolReading pool) {
        steps.add(PoolStatus.of(pool), pool.sample());
    }

    private void row(PoolStatus status, Sample sample) {
        csv.time(sample.time());
        csv.text(status.pool().source());
        csv.text(status.pool().name());
        for (Metric metric : METRICS) {
            csv.number(sample.get(metric));
        }
        csv.text(Objects.requireNonNullElse(status.service(), ""));
        csv.text(Objects.requireNonNullElse(status.instance(), ""));
        csv.text(Objects.requireNonNullElse(status.server(), ""));
        csv.text(Keys.of(status.state()));
        csv.endRow();
        rows++;
    }

    @Override
    public synchronized void close() {
        try (stream) {
            if (!closed) {
                closed = true;
                steps.finish();
                csv.flush();
            }
        } catch (UncheckedIOException e) {
            throw OutputFile.failure(file, e);
        } catch (IOException e) {
            throw OutputFile.failure(file, e);
        }
    }
}
