package dev.poolscope.source;

import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.jmx.ProcessPin;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A target that names one replica. A process leaves when it ends; an address stays, since it may answer again. */
final class FixedTarget implements Discovery {
    private final SourceKind kind;
    private final Instance instance;
    private final @Nullable ProcessPin process;
    private volatile boolean neverRan;
    private boolean seen;

    FixedTarget(SourceSpec spec, Secrets secrets) {
        try (PoolSource checked = Sources.create(spec, secrets)) {
            kind = checked.kind();
        }
        process = Sources.processOf(spec).orElse(null);
        instance = new Instance(
                process == null ? spec.target() : "pid:" + process.pid() + "@",
                Sources.instanceOf(spec.target()),
                name -> Sources.create(new SourceSpec(name, spec.target(), spec.server(), spec.options()), secrets));
    }

    @Override
    public SourceKind kind() {
        return kind;
    }

    @Override
    public List<Instance> find() {
        boolean running = process == null || process.isRunning();
        seen |= running;
        neverRan = !seen;
        return running ? List.of(instance) : List.of();
    }

    /** A pid that never ran may be a typing error, so it is not passed over in silence. */
    @Override
    public List<String> gaps() {
        return !neverRan || process == null
                ? List.of()
                : List.of("The process " + process.pid() + " is not running; take it out of the targets.");
    }
}
