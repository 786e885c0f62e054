package dev.poolscope.agent.tomcat;

import dev.poolscope.agent.probe.LibraryCopy;
import dev.poolscope.agent.probe.Probe;
import dev.poolscope.agent.probe.ProbedLibrary;
import dev.poolscope.agent.probe.ProbedPool;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Tomcat JDBC. It lists only the pools that have a cleaner, so the heap is searched. */
public final class TomcatLibrary extends ProbedLibrary {
    private static final String POOL = ".tomcat.jdbc.pool.ConnectionPool";
    private static final String PROXY = ".tomcat.jdbc.pool.ProxyConnection";

    public TomcatLibrary() {
        super("Tomcat JDBC", POOL, ".tomcat.jdbc.pool.FairBlockingQueue", PROXY);
    }

    @Override
    protected List<Probe> probes() {
        return Arrays.asList(
                Probe.borrow(POOL, "borrowConnection").withParameters(3),
                Probe.giveBack(POOL, "returnConnection"),
                Probe.start(POOL, "init"));
    }

    @Override
    protected List<Probe> tapProbes() {
        return Arrays.asList(Probe.readsPastTaps(PROXY, "unwrap isWrapperFor"), Probe.returnsPastTap(PROXY, "invoke"));
    }

    @Override
    protected List<String> packages() {
        return Collections.singletonList(".tomcat.jdbc.pool.");
    }

    @Override
    protected ProbedPool adapt(Object pool, LibraryCopy copy) {
        return new TomcatPool(pool, copy);
    }
}
