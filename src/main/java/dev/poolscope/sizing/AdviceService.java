package dev.poolscope.sizing;

import dev.poolscope.budget.NoAdviceException;
import dev.poolscope.budget.ObservedDemand;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.Deployment;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.source.BorrowTracing;
import dev.poolscope.source.Capability;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.HowTo;
import dev.poolscope.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sizes from what pools were seen to do, with no load. Its methods read the history, so are not for the FX thread. */
public final class AdviceService {
    /** As long as samples keep their full detail. */
    public static final Duration LOOK_BACK = Duration.ofMinutes(15);

    /** Many pools share the callers of one replay, but none gets fewer. */
    private static final int MIN_CALLERS_EACH = 2_000;

    private final PoolRegistry registry;
    private final Monitor monitor;
    private final ProfileService profiles;
    /** By the service's pool, so that a knee outlives a deploy. */
    private final Map<PoolId, Integer> knees = new ConcurrentHashMap<>();

    public AdviceService(PoolRegistry registry, Monitor monitor, ProfileService profiles) {
        this.registry = registry;
        this.monitor = monitor;
        this.profiles = profiles;
    }

    /** From now on, notes what connections are held for. It does not block. */
    public void start() {
        profiles.start();
    }

    /** Records how many connections in all saturate the server with this pool's own work. It does not block. */
    public void setKnee(PoolId pool, int connections) {
        knees.put(serviceOf(pool), connections);
    }

    /** The real pools behind these ids, and their other replicas that have not stopped. It does not block. */
    public List<PoolId> replicasOf(Collection<PoolId> pools) {
        Set<PoolId> services = pools.stream().map(this::serviceOf).collect(Collectors.toSet());
        Stream<PoolId> others = monitor.latest().pools().stream()
                .filter(reading -> reading.phase() != PoolReading.Phase.STOPPED
                        && services.contains(reading.info().serviceId()))
                .map(PoolReading::id);
        return Stream.concat(
                        pools.stream().filter(pool -> registry.service(pool).isEmpty()), others)
                .distinct()
                .toList();
    }

    private PoolId serviceOf(PoolId pool) {
        return registry.info(pool).map(PoolInfo::serviceId).orElse(pool);
    }

    /** How many replicas these pools have; a hosted pool stands for as many as its definition says. It does not block. */
    public int replicaCount(Collection<PoolId> pools) {
        return replicasOf(pools).stream()
                .mapToInt(pool -> registry.info(pool)
                        .filter(_ -> pool.isHosted())
                        .map(info -> info.deployment().replicas())
                        .orElse(1))
                .sum();
    }

    /** Throws {@link BadInputException} if none of the pools has a trace, or it is empty. */
    public SizePreview preview(List<PoolId> pools) {
        List<PoolId> real = pools.stream()
                .flatMap(pool -> registry.members(pool).stream())
                .distinct()
                .toList();
        List<TracedPool> traced = real.stream()
                .flatMap(pool -> traceOf(pool, registry.recent(pool, LOOK_BACK), real.size()).stream())
                .toList();
        if (traced.isEmpty()) {
            throw new BadInputException("This source gives no trace of single borrows to replay. Attach to the"
                    + " application's process for one, or " + HowTo.ESTIMATE_SIZE.on(registry.surface())
                    + " for an estimate without it.");
        }
        var preview = new SizePreview(traced);
        if (preview.callers() == 0) {
            throw new BadInputException("There is nothing to replay yet: no borrow has ended outside an incident.");
        }
        return preview;
    }

    /**
     * One size for the pool and each of its replicas, from the last {@code span}.
     *
     * @throws BadInputException if that time holds too little
     */
    public SizeAdvice advise(PoolId pool, Duration span, SizeAdvice.Nesting nesting) {
        List<PoolId> replicas = replicasOf(List.of(pool));
        if (replicas.isEmpty()) {
            throw new NoAdviceException("no replica of " + pool + " is running.");
        }
        ReplicaHistory history = historyOf(pool, replicas, span);
        var headroom = pool.isHosted()
                ? Headroom.of(replicaCount(replicas))
                : Headroom.of(history.steady(), history.sharing());
        HoldingTime holding = HoldingTime.of(profiles.recent(List.of(serviceOf(pool)), span));
        try {
            Map<PoolId, Need> needs = needsOf(replicas, history, headroom);
            if (needs.isEmpty() && history.warmingUp() > 0) {
                throw new NoAdviceException("the replicas have only just started; look again in a minute.");
            } else if (needs.isEmpty()) {
                throw new BadInputException(whyNoDemand(pool));
            }
            OptionalInt knee = Stream.ofNullable(knees.get(serviceOf(pool)))
                    .mapToInt(size -> size)
                    .findAny();
            SizeLimit limit = SizeLimit.of(replicas.getFirst(), monitor.latest());
            SizeAdvice advice = SizeAdvice.of(List.copyOf(needs.values()), nesting, headroom, limit, knee);
            for (String sentence : assumptions(replicas, history, needs.keySet())) {
                advice = advice.assuming(sentence);
            }
            return holding.holdsBack(advice) ? advice.after(holding.sentence()) : advice;
        } catch (NoAdviceException none) {
            throw holding.isExcessive() ? none.after(holding.sentence()) : none;
        }
    }

    private ReplicaHistory historyOf(PoolId pool, List<PoolId> running, Duration span) {
        var history = new LinkedHashMap<PoolId, List<Sample>>();
        Stream.concat(running.stream(), monitor.history().members(List.of(serviceOf(pool))).stream())
                .distinct()
                .forEach(replica -> history.put(replica, registry.recent(replica, span.plus(ReplicaHistory.WARM_UP))));
        int stated = registry.info(running.getFirst())
                .map(PoolInfo::deployment)
                .filter(deployment -> deployment.instances() > 1)
                .map(Deployment::replicas)
                .orElse(Integer.MAX_VALUE);
        long now = System.currentTimeMillis();
        return ReplicaHistory.of(history, running, stated, now - span.toMillis(), now);
    }

    private Map<PoolId, Need> needsOf(List<PoolId> running, ReplicaHistory history, Headroom headroom) {
        boolean wholeMillis = registry.info(running.getFirst())
                .filter(info -> info.isFromExportedMetrics() && info.library() == PoolLibrary.HIKARI)
                .isPresent();
        // Of every replica that runs, one in its warm-up too.
        int inUse = monitor.latest().pools().stream()
                .filter(reading -> running.contains(reading.id()))
                .mapToInt(reading -> (int) reading.sample().getOr(Metric.ACTIVE, 0))
                .max()
                .orElse(0);
        var needs = new LinkedHashMap<PoolId, Need>();
        history.samples().forEach((replica, samples) -> {
            boolean runs = running.contains(replica);
            try {
                ObservedDemand.of(samples, wholeMillis)
                        .map(demand -> demand.withInUse(Math.max(inUse, runs ? demand.inUse() : 0)))
                        .map(demand -> Need.of(
                                demand,
                                runs ? traceOf(replica, samples, running.size()).orElse(null) : null,
                                headroom))
                        .ifPresent(need -> needs.put(replica, need));
            } catch (NoAdviceException incident) {
                // An incident ends with its replica.
                if (runs) {
                    throw incident;
                }
            }
        });
        return needs;
    }

    private static List<String> assumptions(List<PoolId> running, ReplicaHistory history, Set<PoolId> atWork) {
        var sentences = new ArrayList<String>();
        long working = running.stream().filter(atWork::contains).count();
        if (history.steady() < running.size()) {
            sentences.add("Of the " + running.size() + " replicas that run now, " + history.steady()
                    + " are taken to stay, as after a deploy.");
        }
        if (history.warmingUp() > 0) {
            sentences.add(
                    "Left out: " + Words.count(history.warmingUp(), "replica") + " that started under a minute ago.");
        }
        if (atWork.size() > working) {
            sentences.add(
                    "It rests also on " + Words.count(atWork.size() - working, "replica") + " that ran until lately.");
        }
        if (working + history.warmingUp() < running.size()) {
            sentences.add("Only " + working + " of the " + running.size()
                    + " replicas were seen at work; the others are taken to need no more.");
        }
        return sentences;
    }

    private String whyNoDemand(PoolId pool) {
        return registry.info(pool)
                .map(info -> info.unknown().get(Metric.USAGE_MEAN))
                .map(why -> "Advice needs the usage time of " + pool + ". " + why)
                .orElse("No connection of " + pool
                        + " was borrowed and returned in that time; watch it while it is in use.");
    }

    private Optional<TracedPool> traceOf(PoolId pool, List<Sample> samples, int pools) {
        if (!(registry.capability(pool, BorrowTracing.class)
                instanceof Capability.Present<BorrowTracing>(var tracing))) {
            return Optional.empty();
        }
        // Where the limit is not known, no caller is taken to give up.
        long timeoutMillis = (long) Math.min(
                Integer.MAX_VALUE,
                registry.info(pool)
                        .map(info -> info.waitLimitMs().orElse(Integer.MAX_VALUE))
                        .orElse(Double.MAX_VALUE));
        int callers = Math.max(MIN_CALLERS_EACH, BorrowTracing.MAX_BORROWS / pools);
        return Optional.of(TracedPool.of(tracing.trace(), samples, timeoutMillis, callers));
    }
}
