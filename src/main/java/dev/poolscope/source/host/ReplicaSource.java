package dev.poolscope.source.host;

import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Verdict;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A replica's pools. It looks for the JVM at its first poll, and again after a failure, since a pod can outlive its JVM. */
final class ReplicaSource implements PoolSource {
    private record Attached(FoundJvm jvm, PoolSource source) {}

    private final String name;
    private final Supplier<FoundJvm> locator;
    private final BiFunction<String, FoundJvm, PoolSource> attach;
    private final Backoff backoff;
    private volatile @Nullable Attached attached;
    private boolean closed;

    ReplicaSource(
            String name, Supplier<FoundJvm> locator, BiFunction<String, FoundJvm, PoolSource> attach, Backoff backoff) {
        this.backoff = backoff;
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

    @Override
    public List<PoolReading> poll() {
        return backoff.call(() -> {
            Attached known = attached;
            return (known == null || backoff.hasFailed() ? locate() : known).source.poll();
        });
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
