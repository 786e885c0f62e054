package dev.poolscope.findings;

import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.PoolId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one finding of each incident: its cause, with the rest as symptoms under it. */
public final class Incidents {
    private Incidents() {}

    /** Whether it says only that callers wait, which comes and goes with the load. */
    public static boolean isAQueue(FindingKind kind) {
        return kind == FindingKind.EXHAUSTED || kind == FindingKind.TOO_SMALL;
    }

    static boolean explainsAQueue(Finding finding) {
        return finding.severity() == Severity.SERIOUS && finding.kind().compareTo(FindingKind.TOO_SMALL) < 0;
    }

    /** Takes findings without symptoms, and ranks the result. */
    public static List<Finding> group(Collection<Finding> findings, Predicate<Finding> isFading) {
        var byLink = new HashMap<Link, List<Finding>>();
        List<Finding> telling = withoutExplainedQueues(findings);
        for (Finding finding : telling) {
            finding.links()
                    .forEach(link ->
                            byLink.computeIfAbsent(link, _ -> new ArrayList<>()).add(finding));
        }
        byLink.entrySet()
                .removeIf(shared -> shared.getKey() instanceof Link.Behind
                        || (shared.getKey() instanceof Link.Session
                                && shared.getValue().stream().noneMatch(one -> one.kind() == FindingKind.LOCK_WAIT)));
        var taken = new HashSet<String>();
        var incidents = new ArrayList<Finding>();
        for (Finding first : telling) {
            if (!taken.add(first.id())) {
                continue;
            }
            var parts = new ArrayList<>(List.of(first));
            for (int next = 0; next < parts.size(); next++) {
                for (Link link : parts.get(next).links()) {
                    Stream.ofNullable(byLink.remove(link))
                            .flatMap(List::stream)
                            .filter(linked -> taken.add(linked.id()))
                            .forEach(parts::add);
                }
            }
            incidents.add(parts.size() == 1 ? first : merge(parts, isFading));
        }
        incidents.sort(Finding.RANK);
        return acrossPoolers(incidents, isFading);
    }

    /** A pooler's pool and the pools behind it show the same trouble, so the less telling side goes under the other. */
    private static List<Finding> acrossPoolers(List<Finding> ranked, Predicate<Finding> isFading) {
        Set<PoolId> poolers = ranked.stream()
                .flatMap(incident -> poolersOf(incident).stream())
                .collect(Collectors.toSet());
        if (poolers.isEmpty()) {
            return List.copyOf(ranked);
        }
        var incidents = new ArrayList<>(ranked);
        for (Finding symptom : ranked.reversed()) {
            if (symptom.pool() != null
                    && (poolers.contains(symptom.pool()) || !poolersOf(symptom).isEmpty())
                    && incidents.contains(symptom)) {
                incidents.stream()
                        .filter(cause -> explains(cause, symptom))
                        .findFirst()
                        .ifPresent(cause -> {
                            incidents.remove(symptom);
                            incidents.set(incidents.indexOf(cause), under(cause, symptom.parts(), isFading));
                        });
            }
        }
        incidents.sort(Finding.RANK);
        return List.copyOf(incidents);
    }

    private static boolean explains(Finding cause, Finding symptom) {
        if (poolersOf(symptom).contains(cause.pool())) {
            return isAQueue(symptom.kind()) && (explainsAQueue(cause) || isAQueue(cause.kind()));
        }
        return poolersOf(cause).contains(symptom.pool())
                && switch (symptom.kind()) {
                    case EXHAUSTED, TOO_SMALL -> explainsAQueue(cause) && !isAQueue(cause.kind());
                    case LEAK, IDLE_IN_TRANSACTION ->
                        cause.kind() == symptom.kind() || cause.kind() == FindingKind.HELD_OUTSIDE_SQL;
                    case SLOW_SQL -> cause.kind() == symptom.kind() || cause.kind() == FindingKind.REPEATED_SQL;
                    default -> false;
                };
    }

    private static Set<PoolId> poolersOf(Finding incident) {
        return incident.parts().stream()
                .flatMap(part -> part.links().stream())
                .flatMap(link -> link instanceof Link.Behind(PoolId pooler) ? Stream.of(pooler) : Stream.empty())
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** The oldest finding of the first kind that is still seen leads, so that the incident keeps its id. An application's goes before its pooler's. */
    private static Finding merge(List<Finding> parts, Predicate<Finding> isFading) {
        Set<FindingKind> seen =
                parts.stream().filter(isFading.negate()).map(Finding::kind).collect(Collectors.toSet());
        Set<PoolId> poolers =
                parts.stream().flatMap(part -> poolersOf(part).stream()).collect(Collectors.toCollection(HashSet::new));
        parts.sort(Comparator.comparing((Finding part) -> !seen.contains(part.kind()))
                .thenComparing(Finding::kind)
                .thenComparing(part -> poolers.contains(part.pool()))
                .thenComparingLong(Finding::since)
                .thenComparing(Finding::id));
        return under(parts.getFirst(), parts.subList(1, parts.size()), isFading);
    }

    private static Finding under(Finding cause, List<Finding> more, Predicate<Finding> isFading) {
        List<Finding> symptoms = Stream.concat(cause.symptoms().stream(), more.stream())
                .map(part -> part.kind() == FindingKind.TOO_SMALL && !isAQueue(cause.kind()) ? part.asQueue() : part)
                .toList();
        Severity worst = cause.severity();
        long since = cause.since();
        for (Finding symptom : symptoms) {
            worst = Collections.min(List.of(worst, symptom.severity()));
            since = Math.min(since, symptom.since());
        }
        boolean stale = isFading.test(cause) && !symptoms.stream().allMatch(isFading);
        return (stale ? cause.withoutRemedy() : cause).as(worst, since).withSymptoms(symptoms);
    }

    /** Leaves out "exhausted" and "too small" where something more telling explains that pool's queue. */
    static List<Finding> withoutExplainedQueues(Collection<Finding> findings) {
        var firstCause = new HashMap<PoolId, FindingKind>();
        for (Finding cause : findings) {
            if (explainsAQueue(cause)) {
                cause.pools()
                        .forEach(pool -> firstCause.merge(
                                pool, cause.kind(), BinaryOperator.minBy(Comparator.<FindingKind>naturalOrder())));
            }
        }
        return findings.stream()
                .filter(finding -> !isAQueue(finding.kind())
                        || finding.pools().isEmpty()
                        || finding.pools().stream()
                                .anyMatch(pool -> firstCause.getOrDefault(pool, finding.kind()) == finding.kind()))
                .toList();
    }
}
