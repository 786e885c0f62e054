package dev.poolscope.monitor;

import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolReading.Phase;
import dev.poolscope.pool.Sample;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one service's pool out of its replicas' readings, tick after tick. */
final class ServiceMerger {
    private static final int MAX_NAMED = 3;
    private static final List<Metric> TIMES = List.of(
            Metric.ACQUIRE_MEAN,
            Metric.ACQUIRE_P50,
            Metric.ACQUIRE_P99,
            Metric.ACQUIRE_MAX,
            Metric.USAGE_MEAN,
            Metric.USAGE_P50,
            Metric.USAGE_P99,
            Metric.USAGE_MAX);

    private final ScrapeRounds rounds = new ScrapeRounds();
    private final OddOne oddOne = new OddOne();
    private final PoolId id;
    private PoolInfo info;
    private @Nullable MergedSample lastCounted;
    private long lastMember;

    ServiceMerger(PoolReading first) {
        id = first.info().serviceId();
        info = infoOf(List.of(first), Map.of());
    }

    PoolInfo info() {
        return info;
    }

    /** When it last had a replica, in epoch milliseconds. */
    long lastMember() {
        return lastMember;
    }

    /**
     * Merges one tick's readings.
     *
     * @param source null if it is not known
     * @param own what the rules said of the service itself
     */
    ServicePool merge(long time, List<PoolReading> replicas, @Nullable SourceStatus source, Assessment own) {
        List<PoolReading> members = replicas.stream()
                .sorted(Comparator.comparing(ServiceMerger::instanceOf))
                .toList();
        List<PoolReading> running = members.stream()
                .filter(pool -> pool.phase() != Phase.STALE && pool.phase() != Phase.STOPPED)
                .toList();
        MergedSample merged = numbers(time, running);
        if (!members.isEmpty()) {
            lastMember = time;
            info = infoOf(members, merged.unknown());
        }
        Phase phase = !running.isEmpty()
                ? Phase.RUNNING
                : members.stream().anyMatch(pool -> pool.phase() == Phase.STOPPED) ? Phase.STOPPED : Phase.STALE;
        String partial = phase == Phase.STALE ? null : partial(members, source);
        var reading = new PoolReading(
                info,
                phase,
                merged.sample(),
                phase == Phase.STALE ? whyStale(members, source) : firstFault(running),
                assessment(members, own, partial),
                Histograms.NONE);
        return new ServicePool(
                reading,
                members.stream()
                        .map(pool -> pool.withHistograms(Histograms.NONE))
                        .toList(),
                oddOne.update(time, running),
                partial);
    }

    private MergedSample numbers(long time, List<PoolReading> running) {
        List<PoolReading> counted = info.isScraped()
                ? rounds.add(running)
                : running.stream()
                        .filter(pool -> pool.sample().has(Metric.INTERVAL))
                        .toList();
        MergedSample last = lastCounted;
        MergedSample merged = MergedSample.of(
                time,
                running,
                counted,
                last == null ? Double.POSITIVE_INFINITY : time - last.sample().time());
        if (!counted.isEmpty()) {
            lastCounted = merged;
        } else if (last != null && info.isScraped() && !running.isEmpty()) {
            return withTimesOf(last, merged);
        }
        return merged;
    }

    /** Between two scrapes the last times stand, as they do for each replica. */
    private static MergedSample withTimesOf(MergedSample last, MergedSample now) {
        Sample.Builder sample = Sample.at(now.sample().time());
        Metric.ALL.forEach(metric -> sample.set(
                metric, (TIMES.contains(metric) ? last : now).sample().get(metric)));
        return new MergedSample(sample.build(), last.unknown());
    }

    private PoolInfo infoOf(List<PoolReading> members, Map<Metric, String> unknown) {
        PoolInfo typical = typical(members);
        var details = new LinkedHashMap<>(typical.details());
        members.forEach(pool -> details.entrySet()
                .removeIf(fact -> !fact.getValue().equals(pool.info().details().get(fact.getKey()))));
        return new PoolInfo(
                id,
                typical.kind(),
                typical.server(),
                typical.url(),
                typical.user(),
                new Origin(
                        typical.origin().service(), null, id, typical.origin().host(), null),
                typical.library(),
                typical.settings(),
                unknown,
                details,
                typical.deployment());
    }

    /** One of the replicas with the commonest settings. */
    private static PoolInfo typical(List<PoolReading> members) {
        return members.stream()
                .map(PoolReading::info)
                .collect(Collectors.groupingBy(PoolInfo::settings, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(Comparator.comparingInt(List::size))
                .orElseThrow()
                .getFirst();
    }

    private static @Nullable String partial(List<PoolReading> members, @Nullable SourceStatus source) {
        var missing = new ArrayList<String>();
        members.stream()
                .filter(pool -> pool.phase() == Phase.STALE)
                .forEach(pool -> missing.add(instanceOf(pool) + " (no answer)"));
        int counted = members.size() - missing.size();
        for (SourceStatus.Replica replica : source == null ? List.<SourceStatus.Replica>of() : source.replicas()) {
            if (replica.lastAnswer() == 0) {
                missing.add(replica.name() + (replica.fault() == null ? " (being attached)" : " (not attached)"));
            }
        }
        return missing.isEmpty()
                ? null
                : "These figures cover " + counted + " of " + (counted + missing.size()) + " replicas, and leave out "
                        + Words.some(missing, MAX_NAMED) + ".";
    }

    private static Fault whyStale(List<PoolReading> members, @Nullable SourceStatus source) {
        if (source != null && source.fault() != null) {
            return source.fault();
        }
        return Objects.requireNonNullElseGet(
                firstFault(members), () -> new Fault(Fault.Kind.UNREACHABLE, "No replica shows this pool now."));
    }

    private static @Nullable Fault firstFault(List<PoolReading> pools) {
        for (PoolReading pool : pools) {
            if (pool.fault() != null) {
                return new Fault(
                        pool.fault().kind(),
                        instanceOf(pool) + ": " + pool.fault().message());
            }
        }
        return null;
    }

    private Assessment assessment(List<PoolReading> members, Assessment own, @Nullable String partial) {
        List<Assessment> all = Stream.concat(Stream.of(own), members.stream().map(PoolReading::assessment))
                .toList();
        Verdict verdict = Verdict.all(all.stream().map(Assessment::verdict).toList());
        return new Assessment(
                partial == null ? verdict : verdict.and(Verdict.missing(id.toString(), partial)),
                all.stream()
                        .flatMap(one -> Stream.ofNullable(one.finding()))
                        .min(Comparator.comparing(Assessment.OpenFinding::isNote))
                        .orElse(null));
    }

    private static String instanceOf(PoolReading pool) {
        return Objects.requireNonNull(pool.info().origin().instance());
    }
}
