package dev.poolscope.source.host;

import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A replica's pools. It looks for the JVM at its first poll, and again after a failure, since a pod can outlive its JVM. */
final class ReplicaSource implements PoolSource {
    private static final Duration FIRST_RETRY = Duration.ofMillis(500);
    private static final Duration MAX_RETRY = Duration.ofSeconds(30);

    private record Attached(FoundJvm jvm, PoolSource source) {}

    private final String name;
    private final Supplier<FoundJvm> locator;
    private final BiFunction<String, FoundJvm, PoolSource> attach;
    private volatile @Nullable Attached attached;
    private boolean closed;
    private @Nullable TargetException failure;
    private long retryAt;
    private long pause = FIRST_RETRY.toNanos();

    ReplicaSource(String name, Supplier<FoundJvm> locator, BiFunction<String, FoundJvm, PoolSource> attach) {
        this.name = name;
        this.locator = locator;
        this.attach = attach;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public SourceKind kind() {
        return SourceKind.AGENT;
    }

    /** Each try starts programs here and there, so the tries of a replica that keeps failing grow rarer. */
    @Override
    public List<PoolReading> poll() {
        if (failure != null && System.nanoTime() - retryAt < 0) {
            throw failure;
        }
        try {
            Attached known = attached;
            List<PoolReading> readings = (known == null || failure != null ? locate() : known).source.poll();
            failure = null;
            pause = FIRST_RETRY.toNanos();
            return readings;
        } catch (TargetException e) {
            failure = e;
            retryAt = System.nanoTime() + pause;
            boolean mayPass =
                    e.fault().kind() == Fault.Kind.UNREACHABLE || e.fault().kind() == Fault.Kind.NOT_ANSWERING;
            pause = Math.min(2 * pause, MAX_RETRY.toNanos() / (mayPass ? 6 : 1));
            throw e;
        }
    }

    private Attached locate() {
        FoundJvm jvm = locator.get();
        Attached old = attached;
        if (old != null && old.jvm.pid() == jvm.pid() && old.jvm.startTicks() == jvm.startTicks()) {
            return old;
        } else if (old != null) {
            old.source.close();
        }
        synchronized (this) {
            if (closed) {
                throw new TargetException(Fault.Kind.OTHER, "Poolscope has let go of " + jvm.label() + ".");
            }
            var next = new Attached(jvm, attach.apply(name, jvm));
            attached = next;
            return next;
        }
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        Attached known = attached;
        return known == null
                ? new Capability.Missing<>("Its JVM has not been reached yet.")
                : known.source.capability(pool, feature);
    }

    @Override
    public List<Verdict.Gap> gaps() {
        Attached known = attached;
        return known == null ? List.of() : known.source.gaps();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Attached known = attached;
        if (known != null) {
            known.source.close();
        }
    }
}
