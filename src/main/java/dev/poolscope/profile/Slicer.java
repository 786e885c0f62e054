package dev.poolscope.profile;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Placement;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.source.Capability;
import dev.poolscope.util.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Drains each pool's samples and joins them with its server's sessions. For one thread. */
final class Slicer implements AutoCloseable {
    /** An inspection is a query on the server, so the pools that need one take turns. */
    private static final int MAX_INSPECTIONS = 4;

    private static final class Followed {
        final ServerSide server = new ServerSide();
        long end;
        long tick;
        long asked;

        @Nullable
        Future<PoolInspection> inspection;
    }

    private record Drained(PoolReading pool, Followed followed, List<BorrowSample> samples) {}

    /** What a server's sessions allow; one that cannot be read has none. */
    private enum Sight {
        NOTHING_BLOCKED,
        MAYBE_BLOCKED
    }

    private final PoolRegistry registry;
    private final Duration interval;
    private final ExecutorService inspectors = Executors.newThreadPerTaskExecutor(Threads.virtual("profile"));
    private Map<PoolId, Followed> pools = new HashMap<>();
    private Classifier classifier = new Classifier(ApplicationCode.DEFAULT);

    private volatile Map<BorrowRef, String> statements = Map.of();

    Slicer(PoolRegistry registry, Duration interval) {
        this.registry = registry;
        this.interval = interval;
    }

    List<Slice> cut(FleetSnapshot snapshot) throws InterruptedException {
        ApplicationCode code = registry.workspace().applicationCode();
        if (!code.equals(classifier.code())) {
            classifier = new Classifier(code);
        }
        List<Drained> drained = drain(snapshot);
        keepStatements(drained);
        join(drained, snapshot);
        var slices = new ArrayList<Slice>();
        long tick = snapshot.time();
        for (Drained next : drained) {
            long from = next.followed.end;
            // At the start, and after the clock was set back.
            if (from == 0 || next.followed.tick > tick) {
                from = next.samples.isEmpty()
                        ? tick - interval.toMillis()
                        : Math.min(
                                tick - interval.toMillis(),
                                next.samples.getFirst().time());
            }
            // A sample stands for the time since the one before, so ending at the tick would make a full pool flicker.
            long to = Math.max(
                    from + 1,
                    next.samples.isEmpty() ? tick : next.samples.getLast().time());
            next.followed.end = to;
            next.followed.tick = tick;
            slices.add(new Slice(
                    next.pool.id(),
                    from,
                    to,
                    (int) Math.max(
                            next.pool.sample().getOr(Metric.MAX_SIZE, 0),
                            next.pool.sample().getOr(Metric.TOTAL, 0)),
                    classifier.classify(next.samples, next.followed.server)));
        }
        return slices;
    }

    /** For any thread. */
    Optional<String> statementOf(BorrowRef borrow) {
        return Optional.ofNullable(statements.get(borrow));
    }

    private void keepStatements(List<Drained> drained) {
        var latest = new HashMap<BorrowRef, String>();
        for (Drained pool : drained) {
            for (BorrowSample sample : pool.samples) {
                if (sample.sql() != null) {
                    latest.put(sample.ref(), sample.sql());
                }
            }
        }
        statements = latest;
    }

    /** A pool that is stopped or stale is forgotten, which leaves a gap. */
    private List<Drained> drain(FleetSnapshot snapshot) {
        var drained = new ArrayList<Drained>();
        var running = new HashMap<PoolId, Followed>();
        for (PoolReading pool : snapshot.pools()) {
            if ((pool.phase() == PoolReading.Phase.RUNNING || pool.phase() == PoolReading.Phase.STOPPING)
                    && registry.capability(pool.id(), BorrowSampling.class)
                            instanceof Capability.Present<BorrowSampling>(BorrowSampling sampling)) {
                Followed followed = pools.computeIfAbsent(pool.id(), _ -> new Followed());
                running.put(pool.id(), followed);
                if (followed.tick != snapshot.time()) {
                    drained.add(new Drained(pool, followed, sampling.drainSamples()));
                }
            }
        }
        pools = running;
        return drained;
    }

    private void join(List<Drained> drained, FleetSnapshot snapshot) throws InterruptedException {
        var sights = new HashMap<String, Sight>();
        for (ServerState server : snapshot.servers()) {
            if (server.fault() == null) {
                boolean clear =
                        server.unseen().isEmpty() && server.sessions().stream().allMatch(Slicer::isSeenUnblocked);
                sights.put(server.name(), clear ? Sight.NOTHING_BLOCKED : Sight.MAYBE_BLOCKED);
            }
        }
        var wanting = new ArrayList<Drained>();
        for (Drained next : drained) {
            Placement placement = snapshot.placement(next.pool);
            Sight sight = sights.get(next.pool.info().server());
            boolean clear = sight == Sight.NOTHING_BLOCKED && placement.isSettled();
            next.followed.server.advance(snapshot.time(), clear);
            if (sight != null && next.followed.inspection == null && needsServer(next, clear)) {
                wanting.add(next);
            }
        }
        wanting.sort(Comparator.comparingLong(next -> next.followed.asked));
        for (Drained next : wanting.subList(0, Math.min(MAX_INSPECTIONS, wanting.size()))) {
            next.followed.asked = snapshot.time();
            next.followed.inspection = inspectors.submit(() -> registry.inspect(next.pool.id(), false));
        }
        long deadline = System.nanoTime() + interval.toNanos() / 2;
        for (Drained next : drained) {
            collect(next.followed, deadline);
        }
    }

    private static boolean isSeenUnblocked(ServerSession session) {
        return session.blockers().isEmpty() && session.state() != ServerSession.State.HIDDEN;
    }

    /** Looking only while something is blocked would overstate lock waits, so looks go on for a while after. */
    private static boolean needsServer(Drained pool, boolean nothingBlocked) {
        boolean locks = !nothingBlocked || pool.followed.server.sawLocks();
        return pool.samples.stream()
                .anyMatch(sample -> sample.inDriver()
                        ? locks || sample.sql() == null
                        : sample.transaction() == BorrowSample.Transaction.UNKNOWN);
    }

    private void collect(Followed followed, long deadline) throws InterruptedException {
        if (followed.inspection == null) {
            return;
        }
        try {
            followed.server.add(
                    followed.inspection.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS), classifier);
            followed.inspection = null;
        } catch (ExecutionException _) {
            // The monitor reports the fault, and the driver's side still tells most.
            followed.inspection = null;
        } catch (TimeoutException _) {
            // A later round collects it.
        }
    }

    @Override
    public void close() {
        inspectors.shutdown();
    }
}
