package dev.poolscope.monitor;

import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.source.Discovery;
import dev.poolscope.source.PoolSource;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A service's replicas. A thread of its own finds and opens them, so the tick never waits for a new one. */
final class ServiceWatch implements Watch, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceWatch.class);

    private record Replica(String id, String name, SourceWatch watch) {}

    private final String name;
    private final Supplier<@Nullable String> server;
    private final Discovery discovery;
    private final BiFunction<PoolSource, Location, SourceWatch> watches;
    private final Thread finder = Threads.daemon("discovery").newThread(this::findAndRepeat);
    private final ExecutorService closers = Executors.newThreadPerTaskExecutor(Threads.virtual("detach"));
    private final CountDownLatch firstFind = new CountDownLatch(1);
    private volatile List<Replica> replicas = List.of();
    private volatile @Nullable Fault finderFault;
    private boolean closed;

    // The rest belongs to the monitor's thread.
    private List<Replica> polled = List.of();
    private long lastAnswer;
    private @Nullable Fault fault;

    ServiceWatch(
            String name,
            Supplier<@Nullable String> server,
            Discovery discovery,
            BiFunction<PoolSource, Location, SourceWatch> watches) {
        this.name = name;
        this.server = server;
        this.discovery = discovery;
        this.watches = watches;
    }

    void start() {
        finder.start();
    }

    private void findAndRepeat() {
        try {
            while (!isClosed()) {
                find();
                firstFind.countDown();
                Thread.sleep(discovery.interval());
            }
        } catch (InterruptedException _) {
            // It was closed.
        }
    }

    private void find() {
        try {
            follow(discovery.find());
            finderFault = null;
        } catch (RuntimeException e) {
            if (!(e instanceof TargetException || e instanceof BadInputException || isClosed())) {
                LOG.error("Finding the replicas of {} failed", name, e);
            }
            finderFault = Fault.of(e);
        }
    }

    private synchronized void follow(List<Discovery.Instance> found) {
        if (closed) {
            return;
        }
        var fresh = new LinkedHashMap<String, Discovery.Instance>();
        var processes = new HashSet<String>();
        found.stream()
                .filter(instance -> processes.add(instance.process()))
                .forEach(instance -> fresh.put(instance.id(), instance));
        var next = new ArrayList<Replica>();
        var ended = new ArrayList<Replica>();
        replicas.forEach(known -> (fresh.remove(known.id) != null ? next : ended).add(known));
        Set<String> names = next.stream().map(Replica::name).collect(Collectors.toCollection(HashSet::new));
        List<Replica> added =
                fresh.values().stream().map(instance -> open(instance, names)).toList();
        added.forEach(replica -> replica.watch.begin());
        next.addAll(added);
        next.sort(Comparator.comparing(Replica::name));
        replicas = List.copyOf(next);
        ended.forEach(this::detach);
    }

    private Replica open(Discovery.Instance instance, Set<String> names) {
        String free = instance.name();
        for (int copy = 2; !names.add(free); copy++) {
            free = instance.name() + "-" + copy;
        }
        PoolSource source = instance.open().apply(name + "@" + free);
        var site = new Location(name, free, instance.host(), instance.process());
        return new Replica(instance.id(), free, watches.apply(source, site));
    }

    private void detach(Replica replica) {
        closers.execute(replica.watch::close);
    }

    @Override
    public void begin() {
        polled = replicas;
        polled.forEach(replica -> replica.watch.begin());
    }

    @Override
    public void bePatient(long deadline) {
        try {
            var _ = firstFind.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        polled = replicas;
        polled.forEach(replica -> replica.watch.bePatient(deadline));
    }

    @Override
    public List<PoolReading> finish(long time, long deadline) {
        List<PoolReading> readings = polled.stream()
                .flatMap(replica -> replica.watch.finish(time, deadline).stream())
                .toList();
        return discovery.deployment().map(stated -> deployed(readings, stated)).orElse(readings);
    }

    private static List<PoolReading> deployed(List<PoolReading> readings, Deployment stated) {
        return readings.stream()
                .map(pool -> pool.withInfo(pool.info().withDeployment(stated)))
                .toList();
    }

    @Override
    public SourceStatus status() {
        var each = new ArrayList<SourceStatus.Replica>();
        var gaps = new ArrayList<Verdict.Gap>();
        discovery.gaps().forEach(reason -> gaps.add(new Verdict.Gap(name, reason)));
        for (Replica replica : polled) {
            SourceStatus own = replica.watch.status();
            each.add(new SourceStatus.Replica(replica.name, own.lastAnswer(), own.fault()));
            lastAnswer = Math.max(lastAnswer, own.lastAnswer());
            // What all replicas lack alike is said once.
            own.gaps().forEach(gap -> gaps.add(new Verdict.Gap(name, gap.reason())));
            if (own.fault() != null) {
                gaps.add(new Verdict.Gap(own.name(), own.fault().message()));
            } else if (own.lastAnswer() == 0) {
                gaps.add(new Verdict.Gap(own.name(), "It is being attached."));
            }
        }
        fault = faultOf(each);
        return new SourceStatus(
                name,
                discovery.kind(),
                lastAnswer,
                fault,
                server.get(),
                null,
                gaps.stream().distinct().toList(),
                List.copyOf(each));
    }

    private @Nullable Fault faultOf(List<SourceStatus.Replica> each) {
        Fault failed = finderFault;
        if (failed != null) {
            return failed;
        } else if (each.isEmpty()) {
            boolean isNone = firstFind.getCount() == 0 && replicas.isEmpty();
            return isNone ? new Fault(Fault.Kind.UNREACHABLE, discovery.whyNone()) : fault;
        } else if (each.stream().anyMatch(SourceStatus.Replica::answers)) {
            return null;
        }
        // While a replica is being attached, the service is neither lost nor back.
        return each.stream().allMatch(replica -> replica.fault() != null)
                ? each.getFirst().fault()
                : fault;
    }

    @Override
    public Optional<PoolSource> source(String wanted) {
        return replicas.stream()
                .flatMap(replica -> replica.watch.source(wanted).stream())
                .findFirst();
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    /** Detaches from every replica. It blocks. */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            replicas.forEach(this::detach);
            replicas = List.of();
        }
        finder.interrupt();
        closers.close();
        discovery.close();
    }
}
