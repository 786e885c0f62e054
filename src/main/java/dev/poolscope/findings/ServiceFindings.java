package dev.poolscope.findings;

import dev.poolscope.findings.Debouncer.Standing;
import dev.poolscope.findings.Finding.Replica;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one finding of the same fault in the replicas of a service, and keeps it while they are replaced. */
final class ServiceFindings {
    /** A fault takes time to show in a new replica, so one whose replicas have left waits this many {@code clearAfter}. */
    private static final int DEPLOY_FACTOR = 10;

    private static final long NOT_HELD = Long.MIN_VALUE;
    private static final int MAX_NAMED = 5;
    private static final int MAX_LISTED = 8;

    /** The replica whose words and evidence are shown comes first. */
    private static final Comparator<Standing> LEAD = Comparator.comparing(Standing::fading)
            .thenComparing(Standing::finding, Comparator.comparing(Finding::severity))
            .thenComparingInt(one -> one.finding().remedy() instanceof Remedy.Resize resize ? -resize.maximum() : 0)
            .thenComparing(one -> one.finding().remedy() == null)
            .thenComparing(one -> one.finding().method() == null)
            .thenComparingLong(one -> one.finding().since())
            .thenComparing(one -> one.finding().id());

    /** {@code until} is when it ends if no replica has it by then, in monotonic milliseconds. */
    private record Known(Standing last, long until) {}

    private Map<String, Known> known = Map.of();

    /** Findings of other pools and of servers pass through, as does one that is muted for its replica alone. */
    List<Standing> merge(List<Standing> all, FleetSnapshot fleet, long now, FindingPolicy policy) {
        if (known.isEmpty() && all.isEmpty()) {
            return all;
        }
        var origins = new HashMap<PoolId, Origin>();
        var running = new HashSet<PoolId>();
        for (PoolReading pool : fleet.pools()) {
            origins.put(pool.id(), pool.info().origin());
            if (pool.phase() == PoolReading.Phase.RUNNING) {
                running.add(pool.id());
            }
        }
        var result = new ArrayList<Standing>();
        var byId = new LinkedHashMap<String, List<Standing>>();
        for (Standing one : all) {
            Finding own = one.finding();
            PoolId pool = own.pool();
            Origin origin = origins.get(pool);
            if (pool != null && origin == null) {
                continue;
            }
            Finding shared = pool != null && origin != null && origin.isReplica() ? ofService(own, pool, origin) : own;
            if (shared.replicas().isEmpty() || (policy.mutes(own) && !policy.mutes(shared))) {
                result.add(one);
            } else {
                byId.computeIfAbsent(shared.id(), _ -> new ArrayList<>()).add(one.with(shared));
            }
        }
        var next = new LinkedHashMap<String, Known>();
        known.forEach((id, earlier) -> {
            Finding last = earlier.last.finding();
            boolean justLeft = !running.containsAll(last.pools()) && earlier.until == NOT_HELD;
            long until = justLeft ? now + DEPLOY_FACTOR * policy.millis(Threshold.CLEAR_AFTER) : earlier.until;
            boolean attached =
                    fleet.service(Objects.requireNonNull(last.pool())).isPresent();
            if (attached && (until > now || byId.containsKey(id))) {
                next.put(id, new Known(new Standing(last.withoutRemedy(), true, earlier.last.lastSeen()), until));
            }
        });
        byId.forEach((id, parts) -> {
            Standing merged = join(parts, fleet);
            Known earlier = next.get(id);
            if (earlier != null) {
                Finding finding = merged.finding();
                merged = merged.with(
                        finding.as(finding.severity(), earlier.last.finding().since()));
            }
            next.put(id, new Known(merged, NOT_HELD));
        });
        known = next;
        result.addAll(withQueuesLinked(next.values().stream().map(Known::last).toList()));
        return result;
    }

    private static Finding ofService(Finding own, PoolId pool, Origin origin) {
        PoolId service = Objects.requireNonNull(origin.servicePool());
        Set<Link> links = own.links().stream()
                .map(link -> link instanceof Link.Pool shared ? new Link.Pool(shared.kind(), service) : link)
                .collect(Collectors.toSet());
        return own.ofService(
                        service,
                        List.of(new Replica(pool, origin.service(), Objects.requireNonNull(origin.instance()))))
                .withLinks(links);
    }

    /** A replica in which it is clearing still counts, so that the list holds still near a limit. */
    private static Standing join(List<Standing> all, FleetSnapshot fleet) {
        Standing first = all.stream().min(LEAD).orElseThrow();
        List<Finding> parts = all.stream().sorted(LEAD).map(Standing::finding).toList();
        Finding lead = first.finding();
        PoolId service = Objects.requireNonNull(lead.pool());
        List<Replica> replicas =
                parts.stream().flatMap(part -> part.replicas().stream()).toList();
        var facts = new ArrayList<>(lead.evidence());
        if (parts.size() > 1) {
            facts.add(new Evidence(
                    "Replicas",
                    parts.stream()
                                    .limit(MAX_LISTED)
                                    .map(part -> part.replicas().getFirst().instance() + ": " + part.summary())
                                    .collect(Collectors.joining("\n"))
                            + (parts.size() > MAX_LISTED ? "\nand " + (parts.size() - MAX_LISTED) + " more" : "")));
        }
        Finding joined = lead.ofService(service, replicas)
                .saying(
                        lead.summary() + " "
                                + where(replicas, fleet.members(service).size()),
                        List.copyOf(facts),
                        Remedy.together(
                                service,
                                parts.stream()
                                        .flatMap(part -> Stream.ofNullable(part.remedy()))
                                        .toList()))
                .withLinks(parts.stream().flatMap(part -> part.links().stream()).collect(Collectors.toSet()))
                .as(
                        lead.severity(),
                        parts.stream().mapToLong(Finding::since).min().orElseThrow());
        return new Standing(
                joined,
                first.fading(),
                all.stream().mapToLong(Standing::lastSeen).max().orElseThrow());
    }

    /** As in "Seen in a, and also in b and c (3 of 4 replicas)." The figures before it are those of the first. */
    private static String where(List<Replica> replicas, int all) {
        List<String> others =
                replicas.stream().skip(1).map(Replica::instance).sorted().toList();
        String also = others.isEmpty() ? "" : ", and also in " + Words.some(others, MAX_NAMED);
        return "Seen in " + replicas.getFirst().instance() + also + " (" + replicas.size() + " of "
                + Words.count(all, "replica") + ").";
    }

    /** Callers that one replica fails go to the others, so their queues belong to its incident. */
    private static List<Standing> withQueuesLinked(List<Standing> merged) {
        var causes = new HashMap<String, Finding>();
        merged.stream()
                .filter(one -> !one.fading())
                .map(Standing::finding)
                .filter(Incidents::explainsAQueue)
                .sorted(Finding.RANK)
                .forEach(cause -> causes.putIfAbsent(cause.subject(), cause));
        return merged.stream()
                .map(one -> {
                    Finding finding = one.finding();
                    if (!Incidents.isAQueue(finding.kind()) && !finding.equals(causes.get(finding.subject()))) {
                        return one;
                    }
                    var links = new HashSet<>(finding.links());
                    links.add(new Link.Pool(FindingKind.EXHAUSTED, Objects.requireNonNull(finding.pool())));
                    return one.with(finding.withLinks(links));
                })
                .toList();
    }
}
