package dev.poolscope.profile;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.PoolId;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.util.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts the pools' borrow samples into slices after each tick, and keeps them. None of its methods blocks. */
public final class ProfileService implements SliceSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProfileService.class);
    /** Slices and uses, for all pools together. One takes about 70 bytes. */
    private static final int MAX_ENTRIES = 200_000;

    private static final int MAX_POOL_ENTRIES = 20_000;
    private static final int MAX_ENDED_POOLS = 100;

    private final PoolRegistry registry;
    private final Monitor monitor;
    private final Slicer slicer;
    private final Map<PoolId, SliceHistory> histories = new ConcurrentHashMap<>();
    private final List<Consumer<List<Slice>>> listeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> followers = new CopyOnWriteArrayList<>();
    private final Semaphore ticked = new Semaphore(0);
    private final Thread thread = Threads.daemon("profile").newThread(this::run);
    private volatile Runnable stopListening = () -> {};
    private volatile boolean closed;

    public ProfileService(PoolRegistry registry, Monitor monitor) {
        this.registry = registry;
        this.monitor = monitor;
        slicer = new Slicer(registry, monitor.interval());
    }

    /** Starts slicing, unless it has started already. */
    public synchronized void start() {
        if (thread.getState() == Thread.State.NEW && !closed) {
            thread.start();
            stopListening = monitor.onSnapshot(_ -> ticked.release());
        }
    }

    /** Each tick's new slices, empty ones included, on the service's thread. Run the result to stop listening. */
    public Runnable onSlices(Consumer<List<Slice>> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Runs once a tick's slices are kept, or have failed. Run the result to stop that. */
    public Runnable afterRound(Runnable follower) {
        followers.add(follower);
        return () -> followers.remove(follower);
    }

    @Override
    public List<Slice> slices(Collection<PoolId> pools, long from, long to) {
        // Only the history knows the replicas that have ended, and asking it is slow in a large fleet.
        boolean anyService =
                pools.stream().anyMatch(pool -> registry.service(pool).isPresent());
        return (anyService ? monitor.history().members(pools) : pools)
                .stream()
                        .flatMap(pool -> Optional.ofNullable(histories.get(pool)).stream())
                        .flatMap(history -> history.between(from, to).stream())
                        .toList();
    }

    public Profile recent(Collection<PoolId> pools, Duration span) {
        return Profile.of(slices(pools, System.currentTimeMillis() - span.toMillis(), Long.MAX_VALUE), code());
    }

    /** With its literals: what this borrow was running, or had last run, in the latest round. */
    public Optional<String> statementOf(BorrowRef borrow) {
        return slicer.statementOf(borrow);
    }

    public ApplicationCode code() {
        return registry.workspace().applicationCode();
    }

    /** Why this pool's borrows cannot be sampled; empty if they can. */
    public Optional<String> whyNot(PoolId pool) {
        return registry.whyNot(pool, BorrowSampling.class);
    }

    private void run() {
        try {
            while (!closed) {
                ticked.acquire();
                ticked.drainPermits();
                try {
                    round(monitor.latest());
                } catch (RuntimeException failed) {
                    LOG.error("A round of profiling failed", failed);
                }
                followers.forEach(Runnable::run);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } finally {
            slicer.close();
        }
    }

    private void round(FleetSnapshot snapshot) throws InterruptedException {
        List<Slice> slices = slicer.cut(snapshot);
        int budget = Math.min(MAX_POOL_ENTRIES, MAX_ENTRIES / Math.max(1, Math.max(slices.size(), histories.size())));
        for (Slice slice : slices) {
            histories.computeIfAbsent(slice.pool(), _ -> new SliceHistory()).add(slice, budget);
        }
        int ended = histories.size() - snapshot.pools().size() - MAX_ENDED_POOLS;
        if (ended > 0) {
            histories.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(SliceHistory::end)))
                    .limit(ended)
                    .map(Map.Entry::getKey)
                    .toList()
                    .forEach(histories::remove);
        }
        listeners.forEach(listener -> listener.accept(slices));
    }

    @Override
    public void close() {
        closed = true;
        stopListening.run();
        thread.interrupt();
    }
}
