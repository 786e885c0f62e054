package dev.poolscope.agent.agroal;

import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Agroal. Nothing lists its pools, so the heap is searched. */
public final class AgroalLibrary extends ProbedLibrary {
    private static final String POOL = ".agroal.pool.ConnectionPool";

    public AgroalLibrary() {
        super("Agroal", POOL, POOL);
    }

    @Override
    protected List<Probe> probes() {
        return Arrays.asList(
                Probe.borrow(POOL, "getConnection getReadOnlyConnection"),
                Probe.giveBack(POOL, "returnConnectionHandler"),
                Probe.start(POOL, "init"));
    }

    /** Its wrappers leave every unwrap to what they wrap. */
    @Override
    protected List<Probe> tapProbes() {
        return Collections.emptyList();
    }

    @Override
    protected List<String> packages() {
        return Collections.singletonList(".agroal.pool.");
    }

    @Override
    protected ProbedPool adapt(Object pool, LibraryCopy copy) throws ReflectiveOperationException {
        return new AgroalPool(pool, copy);
    }
}
