package dev.poolscope.monitor.history;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.pool.Sample;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The last 24 hours of every pool, in bounded memory: each sample for 15 minutes, then roll-ups of 10 seconds, after
 * an hour of a minute, and after six hours of five minutes. Thread-safe; readers do not hold up the sampler.
 */
public final class History implements Timeline {
    /** Shared by all pools, so that many pools at a short interval roll up sooner instead of filling the heap. */
    private static final int DETAILED_SAMPLES = 1_000_000;

    private static final int MIN_DETAILED_PER_POOL = 1_000;

    private static final long SWEEP_EVERY = Duration.ofMinutes(10).toMillis();

    private static final int MAX_ENDED_POOLS = 2_000;

    /** In the order of their last samples. */
    private final SequencedMap<PoolId, Series> series = new LinkedHashMap<>();

    private long lastSweep;

    /** Adds a sample whose pool's status is not known. */
    public void append(PoolId pool, Sample sample) {
        append(PoolStatus.unknown(pool), sample);
    }

    /** Adds a pool's newest sample. If the wall clock has stepped back, the older samples move back with it. */
    public synchronized void append(PoolStatus status, Sample sample) {
        PoolId pool = status.pool();
        Series own = series.computeIfAbsent(pool, _ -> new Series(status));
        own.status = status;
        series.putLast(pool, own);
        own.add(sample, status.state(), mostDetailed());
        if (Math.abs(sample.time() - lastSweep) > SWEEP_EVERY) {
            lastSweep = sample.time();
            // Replicas come and go under new names, and only appending ages a series.
            series.values().removeIf(other -> !other.ageTo(sample.time()));
        }
    }

    /** Drops the pools that ended longest ago, once this many running ones have each appended their sample. */
    public synchronized void forgetEnded(int running) {
        while (series.size() > running + MAX_ENDED_POOLS) {
            series.pollFirstEntry();
        }
    }

    /** Adds samples from before watching began. Those that overlap what is already there are left out. */
    public synchronized void backfill(PoolId pool, List<Sample> older) {
        backfill(PoolStatus.unknown(pool), older);
    }

    /** The status counts only for a pool that has ended since. */
    public synchronized void backfill(PoolStatus status, List<Sample> older) {
        PoolId pool = status.pool();
        SeriesCursor present = read(pool, Long.MIN_VALUE, Long.MAX_VALUE);
        boolean more = present.advance();
        long limit = more
                ? present.at().time() - Math.max(1, (long) present.at().sample().getOr(Metric.INTERVAL, 1))
                : Long.MAX_VALUE;
        var merged = new Series(series.containsKey(pool) ? statusOf(pool) : status);
        older.stream()
                .filter(sample -> sample.time() <= limit)
                .sorted(Comparator.comparingLong(Sample::time))
                .forEachOrdered(sample -> merged.add(sample, null, mostDetailed()));
        for (; more; more = present.advance()) {
            merged.add(present.at().sample(), present.at().state(), mostDetailed());
        }
        if (series.put(pool, merged) == null) {
            series.putFirst(pool, merged);
        }
    }

    /** The time of the oldest sample. */
    public synchronized OptionalLong start() {
        return series.values().stream()
                .flatMapToLong(one -> one.start().stream())
                .min();
    }

    private int mostDetailed() {
        return Math.max(MIN_DETAILED_PER_POOL, DETAILED_SAMPLES / Math.max(1, series.size()));
    }

    @Override
    public synchronized List<PoolId> pools() {
        return series.keySet().stream()
                .filter(pool -> !pool.equals(serviceOf(pool)))
                .sorted()
                .toList();
    }

    @Override
    public synchronized Map<PoolId, List<PoolId>> services() {
        var services = new TreeMap<PoolId, List<PoolId>>();
        for (PoolId pool : new TreeSet<>(series.keySet())) {
            PoolId service = serviceOf(pool);
            if (service != null) {
                List<PoolId> members = services.computeIfAbsent(service, _ -> new ArrayList<>());
                if (!service.equals(pool)) {
                    members.add(pool);
                }
            }
        }
        return services;
    }

    /** The service's pool that this one is a replica of, or is; null if it stands alone or is not known. */
    public synchronized @Nullable PoolId serviceOf(PoolId pool) {
        return statusOf(pool).servicePool();
    }

    @Override
    public void scan(PoolId pool, long from, long to, Consumer<Sample> receiver) {
        for (SeriesCursor cursor = read(pool, from, to); cursor.advance(); ) {
            receiver.accept(cursor.at().sample());
        }
    }

    @Override
    public void scan(List<PoolId> pools, long from, long to, BiConsumer<PoolStatus, Sample> receiver) {
        List<PoolStatus> statuses = pools.stream().map(this::statusOf).toList();
        record Head(int rank, SeriesCursor cursor) {}
        var heads = new PriorityQueue<Head>(
                Comparator.<Head>comparingLong(head -> head.cursor().at().time())
                        .thenComparingInt(Head::rank));
        for (int i = 0; i < pools.size(); i++) {
            SeriesCursor cursor = read(pools.get(i), from, to);
            if (cursor.advance()) {
                heads.add(new Head(i, cursor));
            }
        }
        while (!heads.isEmpty()) {
            Head head = heads.remove();
            SampleBlock.Reader at = head.cursor().at();
            receiver.accept(statuses.get(head.rank()).withState(at.state()), at.sample());
            if (head.cursor().advance()) {
                heads.add(head);
            }
        }
    }

    @Override
    public List<Trace> traces(PoolId pool, List<Metric> metrics, long from, long to, int columns) {
        var reducer = new TraceReducer(metrics, from, to, columns);
        SeriesCursor cursor = read(pool, from, to);
        ToDoubleFunction<Metric> peaks = metric -> cursor.at().peak(metric);
        while (cursor.advance()) {
            reducer.add(cursor.at().time(), peaks, cursor.at().width);
        }
        return reducer.traces();
    }

    private synchronized PoolStatus statusOf(PoolId pool) {
        Series found = series.get(pool);
        return found == null ? PoolStatus.unknown(pool) : found.status;
    }

    private synchronized SeriesCursor read(PoolId pool, long from, long to) {
        Series found = series.get(pool);
        return found == null ? new SeriesCursor(new ArrayDeque<>(), from, to) : found.read(from, to);
    }
}
