package dev.poolscope.monitor;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One source's polls: at most one in flight, and stale readings while it is late or failing. */
final class SourceWatch implements Watch {
    private static final long MAX_BACKOFF_NANOS = TimeUnit.SECONDS.toNanos(15);
    private static final long MAX_GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final Set<Metric> GAUGES =
            EnumSet.of(Metric.ACTIVE, Metric.IDLE, Metric.WAITING, Metric.TOTAL, Metric.MAX_SIZE, Metric.MIN_IDLE);

    private final PoolSource source;

    private final Location location;
    private final Supplier<@Nullable String> server;
    private final Executor pollers;
    private final Semaphore attaching;
    private volatile boolean closed;
    private final Placer placer;
    private final Runnable onFirstAnswer;
    private @Nullable CompletableFuture<List<PoolReading>> inFlight;
    private long failingSince;
    private long retryAt = System.nanoTime();
    private boolean late;
    private List<PoolReading> known = List.of();
    private long began;
    /** How long its last answer took. */
    private volatile long usualNanos;

    private long lastAnswer;
    private @Nullable Fault fault;

    SourceWatch(
            PoolSource source,
            Location location,
            Supplier<@Nullable String> server,
            Executor pollers,
            Semaphore attaching,
            Placer placer,
            Runnable onFirstAnswer) {
        this.onFirstAnswer = onFirstAnswer;
        this.source = source;
        this.location = location;
        this.server = server;
        this.pollers = pollers;
        this.attaching = attaching;
        this.placer = placer;
    }

    private boolean isReplica() {
        return location.service() != null;
    }

    /** Starts a poll unless the last is still out. */
    @Override
    public void begin() {
        long start = System.nanoTime();
        if (inFlight == null && start - retryAt >= 0) {
            began = start;
            // Attaching takes seconds, and a deploy must not hold up the tick.
            boolean attaches = isReplica() && (lastAnswer == 0 || fault != null);
            late = attaches;
            inFlight = CompletableFuture.supplyAsync(
                    () -> {
                        List<PoolReading> readings = (attaches ? attach() : source.poll())
                                .stream().map(this::located).toList();
                        placer.listConnections(source, readings);
                        usualNanos = System.nanoTime() - start;
                        return readings;
                    },
                    pollers);
        }
    }

    private List<PoolReading> attach() {
        attaching.acquireUninterruptibly();
        try {
            return closed ? List.of() : source.poll();
        } finally {
            attaching.release();
        }
    }

    /** It blocks. A poll that still waits for its turn to attach then touches nothing. */
    void close() {
        closed = true;
        source.close();
    }

    /**
     * A poll belongs to the tick in which it finishes. Once it has taken twice as long as the last, ticks stop waiting
     * for it.
     */
    @Override
    public List<PoolReading> finish(long time, long deadline) {
        CompletableFuture<List<PoolReading>> poll = inFlight;
        if (poll == null) {
            return stale(time);
        }
        try {
            List<PoolReading> readings = poll.get(late ? 0 : deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            answered(null);
            if (lastAnswer == 0) {
                onFirstAnswer.run();
            }
            lastAnswer = time;
            List<PoolReading> labelled =
                    readings.stream().map(reading -> label(reading, time)).toList();
            known = labelled;
            return labelled;
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TargetException || e.getCause() instanceof BadInputException)) {
                LoggerFactory.getLogger(SourceWatch.class).error("Polling {} failed", source.name(), e.getCause());
            }
            answered(Fault.of(e));
        } catch (TimeoutException e) {
            if (fault == null && System.nanoTime() - began < Math.min(MAX_GRACE_NANOS, 2 * usualNanos)) {
                return known.stream().map(reading -> gaugesOf(reading, time)).toList();
            }
            late = true;
            if (fault == null && lastAnswer > 0) {
                fault = new Fault(Fault.Kind.NOT_ANSWERING, source.name() + " has not answered in time.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return stale(time);
    }

    private List<PoolReading> stale(long time) {
        Sample unknown = Sample.at(time).build();
        return known.stream()
                .map(last -> new PoolReading(last.info(), PoolReading.Phase.STALE, unknown, fault))
                .toList();
    }

    /** The readings for a tick at which a slow source has not answered. Its counts come with its next answer. */
    private static PoolReading gaugesOf(PoolReading last, long time) {
        Sample.Builder sample = Sample.at(time);
        GAUGES.forEach(metric -> sample.set(metric, last.sample().get(metric)));
        return new PoolReading(last.info(), last.phase(), sample.build(), last.fault());
    }

    @Override
    public void bePatient(long deadline) {
        retryAt = System.nanoTime();
        begin();
        late = false;
    }

    @Override
    public Optional<PoolSource> source(String name) {
        return Optional.of(source).filter(own -> own.name().equals(name));
    }

    @Override
    public SourceStatus status() {
        return new SourceStatus(
                source.name(),
                source.kind(),
                lastAnswer,
                fault,
                server.get(),
                source.pooler().orElse(null),
                source.gaps());
    }

    private void answered(@Nullable Fault failure) {
        inFlight = null;
        late = false;
        long now = System.nanoTime();
        failingSince = fault == null ? now : failingSince;
        // Each try may start programs on the far side, so a replica that goes on failing is tried ever less often.
        retryAt = now + (failure != null && isReplica() ? Math.min(MAX_BACKOFF_NANOS, (now - failingSince) / 4) : 0);
        fault = failure;
    }

    private PoolReading located(PoolReading reading) {
        return reading.withInfo(reading.info().withOrigin(location.originOf(reading.info())));
    }

    private PoolReading label(PoolReading reading, long time) {
        String named = server.get();
        PoolInfo info = named == null ? reading.info() : reading.info().withServer(named);
        return new PoolReading(info, reading.phase(), reading.sample().withTime(time), reading.fault())
                .withHistograms(reading.histograms());
    }
}
