package dev.poolscope.testing;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A service whose replicas a test starts, breaks and ends. Each shows a quiet pool {@code orders}. */
public final class FakeService implements Discovery {
    public final AtomicInteger openSources = new AtomicInteger();
    public final AtomicInteger polls = new AtomicInteger();
    public volatile boolean finderFails;

    private final List<Replica> running = new CopyOnWriteArrayList<>();
    private final AtomicInteger started = new AtomicInteger();

    public final class Replica {
        /** Its polls wait for this. */
        public final CompletableFuture<Boolean> attached = new CompletableFuture<>();

        public volatile boolean fails;
        private final Instance instance;

        private Replica(String name) {
            instance = new Instance("process " + started.incrementAndGet(), name, Source::new);
        }

        public void end() {
            fails = true;
            running.remove(this);
        }

        private final class Source extends RemoteSource {
            Source(String name) {
                super(name, SourceKind.AGENT);
                openSources.incrementAndGet();
            }

            @Override
            public List<PoolReading> poll() {
                polls.incrementAndGet();
                attached.join();
                if (fails) {
                    throw new TargetException(Fault.Kind.UNREACHABLE, "The link is down.");
                }
                return List.of(new PoolReading(
                        PoolInfos.bare(new PoolId(name(), "orders"), kind()),
                        PoolReading.Phase.RUNNING,
                        Replicas.second(0).build(),
                        null));
            }

            @Override
            public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
                return new Capability.Missing<>("It is made up.");
            }

            @Override
            public void close() {
                openSources.decrementAndGet();
            }
        }
    }

    public Replica start(String name) {
        Replica replica = startSlowly(name);
        replica.attached.complete(true);
        return replica;
    }

    public Replica startSlowly(String name) {
        var replica = new Replica(name);
        running.add(replica);
        return replica;
    }

    @Override
    public SourceKind kind() {
        return SourceKind.AGENT;
    }

    @Override
    public List<Instance> find() {
        if (finderFails) {
            throw new TargetException(Fault.Kind.UNREACHABLE, "The cluster does not answer.");
        }
        return running.stream().map(replica -> replica.instance).toList();
    }

    @Override
    public Duration interval() {
        return Duration.ofMillis(10);
    }
}
