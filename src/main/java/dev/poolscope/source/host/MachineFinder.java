package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds JVMs on one machine: this one, an ssh host or a container. */
final class MachineFinder implements JvmFinder {
    private final Machine machine;
    private final JvmChoice choice;
    private final LongFunction<String> instanceName;
    private final Predicate<Fault> meansStopped;
    private volatile @Nullable ProcessTable table;
    private volatile boolean closed;

    /** @param meansStopped whether a failure shows that nothing runs there, as that of a stopped container does */
    MachineFinder(Machine machine, JvmChoice choice, LongFunction<String> instanceName, Predicate<Fault> meansStopped) {
        this.machine = machine;
        this.choice = choice;
        this.instanceName = instanceName;
        this.meansStopped = meansStopped;
    }

    @Override
    public Found find() {
        try {
            ProcessTable open = table;
            if (open == null) {
                open = new ProcessTable(machine);
                table = open;
            }
            JvmChoice.Chosen chosen = choice.choose(open, machine.label(), instanceName);
            List<Replica> replicas = chosen.jvms().stream()
                    .map(jvm -> new Replica(
                            (machine.isLocal() ? "pid:" + jvm.pid() : jvm.instance()) + "@" + jvm.startTicks(),
                            jvm.instance(),
                            () -> jvm))
                    .toList();
            return new Found(replicas, chosen.skipped(), choice.whyNone(machine.label()));
        } catch (TargetException e) {
            disconnect();
            if (meansStopped.test(e.fault())) {
                return new Found(List.of(), List.of(), e.fault().message());
            }
            throw e;
        } finally {
            if (closed) {
                disconnect();
            }
        }
    }

    private void disconnect() {
        ProcessTable open = table;
        table = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
