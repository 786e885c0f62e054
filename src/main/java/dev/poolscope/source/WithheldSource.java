package dev.poolscope.source;

import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.List;

/** Stands in for a process that the user has not agreed to attach to. */
public final class WithheldSource extends RemoteSource {
    static final String REASON = "Not attached, since the workspace was opened read-only.";

    public WithheldSource(String name, SourceKind kind) {
        super(name, kind);
    }

    @Override
    public List<PoolReading> poll() {
        throw new TargetException(Fault.Kind.DENIED, REASON);
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        return new Capability.Missing<>(REASON);
    }

    @Override
    public void close() {}
}
