package dev.poolscope.recording.store;

import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.monitor.history.TraceReducer;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.Histories;
import dev.poolscope.util.Fault;
import dev.poolscope.util.OutputFile;
import dev.poolscope.util.Overwrites;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.SqlLexer;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A recording, opened to read. Its pools and range are those at opening. Thread-safe; every call may block on the disk. */
public final class Recording implements Timeline, AutoCloseable {
    /** From this much time per pixel on, a chart is drawn from the roll-ups. */
    private static final long COARSE_COLUMN = Schema.MINUTE / 3;

    private static final int PAGE_ROWS = 1_024;

    /** So many different statements differ by their literals. */
    private static final int MAX_STATEMENTS_READ = 5_000;

    private final Database database;
    private final SampleReader samples;
    private final Map<PoolId, Integer> ids = new TreeMap<>();
    private final Map<PoolId, List<PoolId>> services;
    private final long start;
    private final long end;

    private Recording(Database database) {
        this.database = database;
        this.samples = new SampleReader(database);
        samples.ticks.requireIntact();
        samples.minutes.requireIntact();
        this.start = samples.ticks.first();
        this.end = samples.ticks.last();
        var reader = new EventReader(database);
        reader.pools.forEach((id, pool) -> ids.put(pool, id));
        this.services = Collections.unmodifiableMap(reader.services());
    }

    /** Never writes to the file. One that is no recording, damaged or newer gives a {@link BadInputException}. */
    public static Recording open(Path file) {
        Database database = Database.openChecked(file);
        try {
            return database.atOnce(() -> new Recording(database));
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    public Path file() {
        return database.file();
    }

    public boolean isEmpty() {
        return end == 0;
    }

    /** The time of its first sample. */
    public long start() {
        return start;
    }

    /** The time of its last sample. */
    public long end() {
        return end;
    }

    @Override
    public List<PoolId> pools() {
        return ids.keySet().stream().filter(pool -> !services.containsKey(pool)).toList();
    }

    @Override
    public Map<PoolId, List<PoolId>> services() {
        return services;
    }

    private int idOf(PoolId pool) {
        return ids.getOrDefault(pool, SampleReader.NO_POOL);
    }

    synchronized <T> T get(Supplier<T> reading) {
        return database.atOnce(reading);
    }

    void read(Runnable reading) {
        get(() -> {
            reading.run();
            return true;
        });
    }

    @Override
    public void scan(PoolId pool, long from, long to, Consumer<Sample> receiver) {
        read(() -> samples.scan(idOf(pool), from, to, row -> receiver.accept(row.sample())));
    }

    @Override
    public void scan(List<PoolId> pools, long from, long to, BiConsumer<PoolStatus, Sample> receiver) {
        if (pools.size() == 1) {
            PoolId pool = pools.getFirst();
            read(() -> samples.scan(
                    idOf(pool),
                    from,
                    to,
                    row -> receiver.accept(samples.statuses.get(row.status(), pool), row.sample())));
            return;
        }
        var chosen = new HashMap<Integer, PoolId>();
        pools.forEach(pool -> chosen.put(idOf(pool), pool));
        // The next page is read while this one is handed over, and charts get their turn between pages.
        try (ExecutorService reader = Executors.newSingleThreadExecutor(Threads.daemon("recording-reader"))) {
            for (Page page = page(chosen, from, to); page != null; ) {
                long done = page.until;
                CompletableFuture<@Nullable Page> next =
                        CompletableFuture.supplyAsync(() -> done < to ? page(chosen, done + 1, to) : null, reader);
                page.rows.forEach(row -> receiver.accept(row.status, row.sample));
                page = next.join();
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void scan(Map<PoolId, Consumer<Sample>> receivers, long from, long to) {
        var byId = new HashMap<Integer, Consumer<SampleRow>>();
        receivers.forEach((pool, receiver) -> byId.put(idOf(pool), row -> receiver.accept(row.sample())));
        read(() -> samples.scan(byId, from, to));
    }

    private record Row(PoolStatus status, Sample sample) {}

    private record Page(List<Row> rows, long until) {}

    private Page page(Map<Integer, PoolId> chosen, long from, long to) {
        return get(() -> {
            long until = database.number(
                    "SELECT min(?3, ifnull((SELECT time FROM tick WHERE time >= ?1 ORDER BY time LIMIT 1 OFFSET ?2), ?3))",
                    from,
                    PAGE_ROWS / Math.max(1, ids.size()),
                    to);
            var rows = new ArrayList<Row>();
            samples.scanAll(from, until, row -> {
                PoolId pool = chosen.get(row.pool());
                if (pool != null) {
                    rows.add(new Row(samples.statuses.get(row.status(), pool), row.sample()));
                }
            });
            return new Page(rows, until);
        });
    }

    @Override
    public Sample summary(PoolId pool, long from, long to) {
        var rollup = new Rollup();
        read(() -> samples.scanCoarsely(idOf(pool), from, to, (stretch, _) -> rollup.add(stretch)));
        return rollup.result();
    }

    @Override
    public List<Trace> traces(PoolId pool, List<Metric> metrics, long from, long to, int columns) {
        var reducer = new TraceReducer(metrics, from, to, columns);
        if (isCoarse(from, to, columns)) {
            read(() -> samples.scanCoarsely(
                    idOf(pool),
                    from,
                    to,
                    (stretch, width) -> reducer.add(stretch.peaks().time(), stretch.peaks()::get, width)));
        } else {
            scan(pool, from, to, sample -> reducer.add(sample.time(), sample::get, 0));
        }
        return reducer.traces();
    }

    @Override
    public Map<PoolId, List<Trace>> traces(Map<PoolId, List<Metric>> metrics, long from, long to, int columns) {
        if (metrics.size() == 1 || isCoarse(from, to, columns)) {
            return Timeline.super.traces(metrics, from, to, columns);
        }
        var reducers = new HashMap<PoolId, TraceReducer>();
        var receivers = new HashMap<PoolId, Consumer<Sample>>();
        metrics.forEach((pool, own) -> {
            var reducer = new TraceReducer(own, from, to, columns);
            reducers.put(pool, reducer);
            receivers.put(pool, sample -> reducer.add(sample.time(), sample::get, 0));
        });
        scan(receivers, from, to);
        var traces = new HashMap<PoolId, List<Trace>>();
        reducers.forEach((pool, reducer) -> traces.put(pool, reducer.traces()));
        return traces;
    }

    private static boolean isCoarse(long from, long to, int columns) {
        return (double) to - (double) from >= (double) COARSE_COLUMN * columns;
    }

    public Histories histories() {
        String packages = get(() -> About.PACKAGES.in(database));
        var sources = new RecordedSources(this, database);
        return new Histories(
                this,
                sources,
                new ApplicationCode(packages.isEmpty() ? List.of() : List.of(packages.split(" ", -1))),
                sources);
    }

    public Events events() {
        return get(() -> new EventReader(database).events(participants -> () -> get(participants)));
    }

    /** The fullest form in which it holds any statement. */
    public SqlForm sqlForm() {
        List<String> statements = get(() -> database.list(
                "SELECT DISTINCT sql FROM (SELECT sql FROM evidence UNION ALL SELECT sql FROM participant)"
                        + " WHERE sql <> '' LIMIT ?",
                row -> row.getString(1),
                MAX_STATEMENTS_READ));
        if (statements.isEmpty()) {
            return get(() -> About.PACKED_SQL.in(database)).isEmpty() ? SqlForm.NONE : SqlForm.NORMALIZED;
        }
        return SqlForm.of(statements.size() == MAX_STATEMENTS_READ
                || !statements.stream().allMatch(sql -> SqlLexer.normalize(sql).equals(Optional.of(sql))));
    }

    /** Writes a compact copy that no retention deletes or shortens. */
    public synchronized void saveCopy(Path copy, boolean replace) {
        OutputFile.requireDifferent(copy, file());
        OutputFile.check(copy, replace, Overwrites.Kind.RECORDING);
        RecordingFile.requireUnused(copy);
        OutputFile.build(copy, replace, Overwrites.Kind.RECORDING, draft -> {
            try {
                database.run("VACUUM INTO ?", draft.toString());
            } catch (TargetException e) {
                throw new TargetException(Fault.Kind.OTHER, "Cannot save " + copy + ": its disk is full or failing.");
            }
            try (var saved = new Database(draft, true)) {
                About.AUTOMATIC.remove(saved);
                About.SAVED.set(saved, "yes");
                RecordingFile.deleteSideFiles(copy);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public synchronized void close() {
        database.close();
    }
}
