package dev.poolscope.source.hosted;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Login;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.TraceBuffer;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One named pool, which keeps its metrics and size across restarts. */
final class HostedPool implements Resizing {
    private static final long EPISODE_GAP = Engine.EPISODE_GAP.toNanos();

    final PoolId id;
    final Lifecycle lifecycle;
    final HostedConnections connections;
    final PoolSampler sampler;
    final TraceBuffer trace = new TraceBuffer();

    private final Engine.Shared shared;
    private final Meter meter = new Meter();
    private final AtomicLong lastTimeout = new AtomicLong(System.nanoTime() - EPISODE_GAP);
    private boolean ranInThisInterval;

    /** Saved on removal, since its server may be removed before its last sample is taken. */
    private volatile @Nullable Login lastAddress;

    HostedPool(PoolDefinition definition, Engine.Shared shared) {
        this.shared = shared;
        id = definition.id();
        lifecycle = new Lifecycle(definition, this::newGeneration);
        connections = new HostedConnections(id, lifecycle);
        sampler = new PoolSampler(id, lifecycle, meter);
    }

    Connection getConnection() throws SQLException {
        while (true) {
            Generation serving = lifecycle.current();
            if (serving == null) {
                throw new SQLNonTransientConnectionException("Pool " + id + " is stopped.", "08003");
            }
            Connection connection = serving.borrow();
            if (connection != null) {
                return connection;
            }
        }
    }

    private Generation newGeneration(PoolDefinition definition) {
        shared.sampler().start();
        while (true) {
            try {
                return new Generation(definition, shared, meter, this::timedOut);
            } catch (TargetException e) {
                if (e.fault().kind() != Fault.Kind.BAD_LOGIN || !shared.logins().askAgain(definition)) {
                    throw e;
                }
            }
        }
    }

    private void timedOut() {
        shared.timeouts().increment();
        long now = System.nanoTime();
        if (now - lastTimeout.getAndSet(now) >= EPISODE_GAP) {
            Threads.daemon("first-timeout")
                    .newThread(() -> shared.onFirstTimeout().accept(id))
                    .start();
        }
    }

    @Override
    public Size size() {
        int total = 0;
        int idle = 0;
        int waiting = 0;
        for (Generation generation : lifecycle.all()) {
            idle += generation.pool.getIdleConnections();
            total += generation.pool.getTotalConnections();
            waiting += generation.waiters.size();
        }
        PoolSettings settings = lifecycle.definition().settings();
        return new Size(settings.maximumPoolSize(), settings.minimumIdle(), total, Math.min(idle, total), waiting);
    }

    @Override
    public void resize(int maximum, int minimumIdle) {
        lifecycle.redefine(pool ->
                pool.withSettings(pool.settings().withSize(maximum, minimumIdle).validated()));
    }

    @Override
    public int addedSessions(int maximum) {
        return lifecycle.current() == null ? 0 : Resizing.super.addedSessions(maximum);
    }

    /** Moves the latest borrows into its trace, whose memory that many pools share. */
    void extendTrace(long time, int pools) {
        trace.add(meter.trace.drain(time), pools);
    }

    /** Ends the metrics' interval. */
    PoolReading read(long time) {
        PoolReading.Phase phase = lifecycle.phase();
        Size size = size();
        if (size.total() > size.maximum()) {
            // A connection that was being opened during a shrink lands afterwards.
            lifecycle.settle();
        }
        Sample.Builder sample = Sample.at(time);
        measure(sample, size);
        boolean runs = phase == PoolReading.Phase.RUNNING || phase == PoolReading.Phase.STOPPING;
        Sample measured = sample.build();
        if (!runs && !ranInThisInterval && measured.get(Metric.BORROWS) == 0) {
            measured = sized(Sample.at(time), size).build();
        }
        ranInThisInterval = runs;
        return new PoolReading(info(), phase, measured, lifecycle.fault());
    }

    private void measure(Sample.Builder sample, Size size) {
        long now = System.nanoTime();
        long oldestBorrow = 0;
        long oldestWaiter = 0;
        for (Generation generation : lifecycle.all()) {
            oldestBorrow = Math.max(oldestBorrow, generation.slots.collect(now));
            for (long askedAt : generation.waiters.values()) {
                oldestWaiter = Math.max(oldestWaiter, now - askedAt);
            }
        }
        int active = size.total() - size.idle();
        sized(sample, size)
                .set(Metric.ACTIVE, active)
                .set(Metric.IDLE, size.idle())
                .set(Metric.TOTAL, size.total())
                .set(Metric.WAITING, size.waiting())
                .set(Metric.OLDEST_BORROW, oldestBorrow / 1e6)
                .set(Metric.OLDEST_WAITER, oldestWaiter / 1e6);
        meter.moveTo(sample, active, size.waiting());
    }

    private static Sample.Builder sized(Sample.Builder sample, Size size) {
        return sample.set(Metric.MAX_SIZE, size.maximum()).set(Metric.MIN_IDLE, size.minimumIdle());
    }

    void keepAddress() {
        lastAddress = shared.logins().addressOf(lifecycle.definition());
    }

    PoolInfo info() {
        PoolDefinition definition = lifecycle.definition();
        Login address =
                Objects.requireNonNullElseGet(lastAddress, () -> shared.logins().addressOf(definition));
        String schema = definition.schema();
        var details = new LinkedHashMap<String, String>();
        if (schema != null) {
            details.put("schema", schema);
        }
        definition.deployment().hostingNote().ifPresent(note -> details.put("library", note));
        return new PoolInfo(
                id,
                SourceKind.HOSTED,
                definition.server(),
                address.url(),
                address.user(),
                Origin.of(id),
                PoolLibrary.HIKARI,
                definition.settings(),
                Map.of(),
                details,
                definition.deployment());
    }
}
