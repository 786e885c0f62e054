package dev.poolscope.source.host;

import dev.poolscope.pool.Deployment;
import dev.poolscope.util.TargetException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Lists a target's JVMs, now and later. Making one does no I/O. */
public interface JvmFinder extends AutoCloseable {
    /**
     * One replica of the target.
     *
     * @param id differs when the process or container does, even under the same name
     * @param jvm may block and throw, since a pod is known before its JVM is; it gives the one that runs there now
     */
    record Replica(String id, String name, Supplier<FoundJvm> jvm) {}

    /**
     * What runs now.
     *
     * @param skipped a sentence for each match that cannot be attached to, with the way round
     * @param whyNone what to say if nothing matches
     */
    record Found(List<Replica> replicas, List<String> skipped, String whyNone) {}

    /**
     * The first call connects, and so does one after a failure. It blocks, and may be called every second.
     *
     * @throws TargetException if it cannot tell what runs
     */
    Found find();

    /** How many replicas are wanted, where the target says so. */
    default Optional<Deployment> deployment() {
        return Optional.empty();
    }

    @Override
    void close();
}
