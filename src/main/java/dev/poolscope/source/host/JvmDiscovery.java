package dev.poolscope.source.host;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.host.JvmFinder.Replica;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** The JVMs of a target, as the instances of a service. */
public final class JvmDiscovery implements Discovery {
    /** Fifty replicas, and the quarter more that a rolling update adds. Each costs a process on this machine. */
    static final int MAX_REPLICAS = 64;

    private final JvmFinder finder;
    private final BiFunction<String, FoundJvm, PoolSource> attach;
    private final IntSupplier userRetries;
    private final Backoff backoff;
    private Set<String> admitted = Set.of();
    private volatile List<String> gaps = List.of();
    private volatile String whyNone = Discovery.super.whyNone();
    private volatile boolean idle;

    /**
     * Connects to nothing.
     *
     * @param attach makes the source of that name for a JVM, without I/O
     * @param userRetries how often the user has asked for another try
     */
    public JvmDiscovery(JvmFinder finder, BiFunction<String, FoundJvm, PoolSource> attach, IntSupplier userRetries) {
        this.userRetries = userRetries;
        backoff = newBackoff();
        this.finder = finder;
        this.attach = attach;
    }

    private Backoff newBackoff() {
        return new Backoff(userRetries, System::nanoTime);
    }

    @Override
    public SourceKind kind() {
        return SourceKind.AGENT;
    }

    @Override
    public List<Instance> find() {
        JvmFinder.Found found = backoff.call(finder::find);
        idle = found.replicas().isEmpty();
        Set<String> earlier = admitted;
        List<Replica> taken = found.replicas().stream()
                .sorted(Comparator.comparing(replica -> !earlier.contains(replica.id())))
                .limit(MAX_REPLICAS)
                .toList();
        admitted = taken.stream().map(Replica::id).collect(Collectors.toSet());
        var left = new ArrayList<>(found.skipped());
        if (found.replicas().size() > taken.size()) {
            left.add("It has " + Words.count(found.replicas().size(), "replica") + ", and only " + MAX_REPLICAS
                    + " are attached to; watch them all through Prometheus, and attach to the one that stands out.");
        }
        whyNone = left.isEmpty() ? found.whyNone() : left.getFirst();
        gaps = taken.isEmpty() ? List.of() : List.copyOf(left);
        return taken.stream()
                .map(replica -> new Instance(
                        replica.id(),
                        replica.name(),
                        name -> new ReplicaSource(name, replica.jvm(), attach, newBackoff())))
                .toList();
    }

    /** Each look at a stopped container starts a program. */
    @Override
    public Duration interval() {
        return Duration.ofSeconds(idle ? 2 : 1);
    }

    @Override
    public List<String> gaps() {
        return gaps;
    }

    @Override
    public Optional<Deployment> deployment() {
        return finder.deployment();
    }

    @Override
    public String whyNone() {
        return whyNone;
    }

    @Override
    public void close() {
        finder.close();
    }
}
