package dev.poolscope.monitor;

import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a {@link FleetSnapshot} each interval, adds it to the history and hands it to the listeners. */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    /** For each service. Fifty attaches at once can starve a host until they time out. */
    static final int MAX_ATTACHING = 12;

    private static final Location THIS_PROCESS = new Location(null, "poolscope", null, null);
    private static final Duration LAST_SAMPLE_TIMEOUT = Duration.ofSeconds(2);

    private final Placer placer = new Placer();
    private final ServicePools services = new ServicePools();
    private final Map<String, String> namedServers = new ConcurrentHashMap<>();
    private final History history;
    private final Duration interval;
    private final Map<String, Watch> sources = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Map<String, ServerWatch> servers = Collections.synchronizedMap(new LinkedHashMap<>());
    private final List<Consumer<FleetSnapshot>> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(Threads.daemon("monitor"));
    private final ExecutorService pollers = Executors.newCachedThreadPool(Threads.daemon("poll"));
    private volatile FleetSnapshot latest = FleetSnapshot.EMPTY;
    private volatile Function<PoolId, Assessment> assessor = _ -> Assessment.NONE;
    private long nextTick;
    private long earliestTick = System.nanoTime();

    public Monitor(History history, Duration interval) {
        this.history = history;
        this.interval = interval;
    }

    public void start() {
        nextTick = System.nanoTime();
        ticker.execute(this::tickAndRepeat);
    }

    public History history() {
        return history;
    }

    public Duration interval() {
        return interval;
    }

    public FleetSnapshot latest() {
        return latest;
    }

    /** The listener runs on the monitor's thread, so it must be quick. Run the result to stop listening. */
    public Runnable onSnapshot(Consumer<FleetSnapshot> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Watches a source whose pools are said to use {@code server}; their URLs and sessions have the last word. */
    public void watch(PoolSource source, @Nullable String server) {
        watch(source, THIS_PROCESS, server);
    }

    void watch(PoolSource source, Location location, @Nullable String server) {
        nameServer(source.name(), server);
        sources.put(source.name(), watchOf(source, location, source.name(), new Semaphore(1)));
    }

    /** Watches a service's replicas as they come and go. Run the result to close them and the discovery; that blocks. */
    public Runnable watch(String service, Discovery discovery, @Nullable String server) {
        nameServer(service, server);
        var attaching = new Semaphore(MAX_ATTACHING, true);
        var watch = new ServiceWatch(
                service,
                () -> namedServers.get(service),
                discovery,
                (source, location) -> watchOf(source, location, service, attaching));
        sources.put(service, watch);
        watch.start();
        return watch::close;
    }

    private SourceWatch watchOf(PoolSource source, Location location, String owner, Semaphore attaching) {
        return new SourceWatch(
                source,
                location,
                () -> namedServers.get(owner),
                pollers,
                attaching,
                placer,
                () -> pollers.execute(() -> Backfill.run(source, history)));
    }

    void nameServer(String source, @Nullable String server) {
        namedServers.compute(source, (_, _) -> server);
    }

    /** The source or replica whose pools have this name as their {@link PoolId#source}. */
    Optional<PoolSource> source(String name) {
        return copyOf(sources).stream()
                .flatMap(watch -> watch.source(name).stream())
                .findFirst();
    }

    /** {@code bastion} is the machine from which the server is reached; null for this one. */
    public void watch(ServerLink link, String url, @Nullable String bastion) {
        placer.addServer(link.name(), url, bastion);
        servers.put(link.name(), new ServerWatch(link));
    }

    /** Each reading then carries what the rules last said of its pool. The function must be quick. */
    public void assessWith(Function<PoolId, Assessment> latestAssessment) {
        assessor = latestAssessment;
    }

    public void forgetSource(String name) {
        sources.remove(name);
        namedServers.remove(name);
        placer.forgetSource(name);
    }

    public void forgetServer(String name) {
        servers.remove(name);
        placer.forgetServer(name);
    }

    /** Takes a snapshot between the ticks, waiting up to {@code timeout} for slow sources and servers. */
    public CompletableFuture<FleetSnapshot> sampleNow(Duration timeout) {
        return CompletableFuture.supplyAsync(() -> tick(timeout, true), ticker);
    }

    private void tickAndRepeat() {
        try {
            // Right after a stall or a sample on request, there would be too little in the interval to time.
            if (System.nanoTime() - earliestTick >= 0) {
                tick(interval.minus(interval.dividedBy(10)), false);
            }
        } catch (RuntimeException e) {
            LOG.error("A sample failed", e);
        }
        // After a pause, such as a laptop's sleep, the missed ticks are a gap rather than a burst.
        long now = System.nanoTime();
        nextTick += interval.toNanos() * (1 + (now - nextTick) / interval.toNanos());
        if (!ticker.isShutdown()) {
            var _ = ticker.schedule(this::tickAndRepeat, nextTick - now, TimeUnit.NANOSECONDS);
        }
    }

    private FleetSnapshot tick(Duration timeout, boolean waitsForAll) {
        long time = System.currentTimeMillis();
        long deadline = System.nanoTime() + timeout.toNanos();
        earliestTick = System.nanoTime() + interval.toNanos() / 4;
        List<Watch> polled = copyOf(sources);
        List<ServerWatch> read = copyOf(servers);
        polled.forEach(Watch::begin);
        var serverReads = read.stream().map(server -> server.refresh(pollers)).toArray(CompletableFuture<?>[]::new);
        if (waitsForAll) {
            polled.forEach(source -> source.bePatient(deadline));
            CompletableFuture.allOf(serverReads)
                    .completeOnTimeout(null, timeout.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        }
        List<PoolReading> readings = polled.stream()
                .flatMap(source -> source.finish(time, deadline).stream())
                .toList();
        List<ServerState> states = read.stream()
                .flatMap(server -> Stream.ofNullable(server.latest()))
                .toList();
        FleetSnapshot placed = placer.place(new FleetSnapshot(
                time,
                withServerFaults(readings, states).stream()
                        .map(pool -> pool.assessed(assessor.apply(pool.id())))
                        .toList(),
                states,
                polled.stream().map(Watch::status).toList()));
        FleetSnapshot snapshot = services.addTo(placed, assessor);
        publish(snapshot);
        return snapshot;
    }

    /** An idle pool does not notice that its server has stopped or frozen, but the monitor connection does. */
    private static List<PoolReading> withServerFaults(List<PoolReading> readings, List<ServerState> states) {
        var lost = new HashMap<String, Fault>();
        for (ServerState state : states) {
            Fault fault = state.fault();
            if (fault != null && (fault.kind() == Fault.Kind.UNREACHABLE || fault.kind() == Fault.Kind.NOT_ANSWERING)) {
                lost.put(state.name(), fault);
            }
        }
        return lost.isEmpty()
                ? readings
                : readings.stream()
                        .map(pool -> pool.id().isHosted()
                                        && pool.phase() == PoolReading.Phase.RUNNING
                                        && pool.fault() == null
                                ? new PoolReading(
                                        pool.info(),
                                        pool.phase(),
                                        pool.sample(),
                                        lost.get(pool.info().server()))
                                : pool)
                        .toList();
    }

    private void publish(FleetSnapshot snapshot) {
        snapshot.pools().forEach(pool -> history.append(PoolStatus.of(pool), pool.sample()));
        snapshot.services()
                .forEach(service -> history.append(
                        PoolStatus.of(service.reading()), service.reading().sample()));
        history.forgetEnded(snapshot.pools().size() + snapshot.services().size());
        latest = snapshot;
        for (Consumer<FleetSnapshot> listener : listeners) {
            try {
                listener.accept(snapshot);
            } catch (RuntimeException e) {
                LOG.error("A snapshot listener failed", e);
            }
        }
    }

    private static <T> List<T> copyOf(Map<String, T> watched) {
        return List.copyOf(watched.values());
    }

    /** Publishes the last, partial interval, so that counts add up to the end. */
    @Override
    public void close() {
        if (ticker.isShutdown()) {
            return;
        }
        CompletableFuture.runAsync(
                        () -> {
                            ticker.shutdownNow();
                            // That interrupted this very thread.
                            Thread.interrupted();
                            tick(LAST_SAMPLE_TIMEOUT, false);
                        },
                        ticker)
                .join();
        pollers.shutdown();
    }
}
