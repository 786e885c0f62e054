package dev.poolscope.findings;

import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is wrong now, and what could not be looked at.
 *
 * @param findings worst first, causes above symptoms
 * @param fading the ids of the findings that were not there at the last look, and will clear unless they return
 * @param lastSeen when each finding was last there, by its id, in epoch milliseconds
 * @param poolsChecked how many pools the rules have run on
 * @param poolsPending how many still wait for their first turn, for enough samples, or for a finding to be confirmed
 */
public record Diagnosis(
        List<Finding> findings,
        Set<String> fading,
        Map<String, Long> lastSeen,
        List<Finding> muted,
        List<NotChecked> notChecked,
        Basis basis,
        int poolsChecked,
        int poolsPending) {
    public static final Diagnosis EMPTY = new Diagnosis(
            List.of(),
            Set.of(),
            Map.of(),
            List.of(),
            List.of(),
            new Basis(Map.of(), Verdict.NOTHING_SEEN, List.of()),
            0,
            0);

    /**
     * What was seen and what was missing, the findings apart.
     *
     * @param others of servers and sources
     * @param suspicions incidents in pools that no rule could explain
     */
    public record Basis(Map<PoolId, Verdict> pools, Verdict others, List<Verdict.Gap> suspicions) {}

    /**
     * A rule that lacks its inputs.
     *
     * @param reason says how to enable it
     * @param subjects the pools, sources or servers that it could not judge
     */
    public record NotChecked(FindingKind kind, String reason, List<String> subjects) {
        /** The rules that lack the same thing. */
        public record Group(List<FindingKind> kinds, String reason, List<String> subjects) {
            /** A verdict's gaps by their reason. They belong to no one kind. */
            public static List<Group> of(Verdict verdict) {
                var subjects = new LinkedHashMap<String, List<String>>();
                verdict.gaps()
                        .forEach(gap -> subjects.computeIfAbsent(gap.reason(), _ -> new ArrayList<>())
                                .add(gap.subject()));
                return subjects.entrySet().stream()
                        .map(same -> new Group(List.of(), same.getKey(), same.getValue()))
                        .toList();
            }

            public String named(int most) {
                return Words.some(subjects, most);
            }
        }

        public static List<Group> byReason(List<NotChecked> all) {
            return all.stream()
                    .collect(Collectors.groupingBy(NotChecked::reason, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(same -> new Group(
                            same.stream().map(NotChecked::kind).distinct().toList(),
                            same.getFirst().reason(),
                            same.stream()
                                    .flatMap(gap -> gap.subjects().stream())
                                    .distinct()
                                    .toList()))
                    .toList();
        }
    }

    public boolean isFading(Finding finding) {
        return fading.contains(finding.id());
    }

    public Verdict verdict() {
        return verdict(_ -> true);
    }

    /** The verdict on the pools, servers and sources whose name passes. */
    public Verdict verdict(Predicate<String> subjects) {
        var parts = new ArrayList<Verdict>();
        findings.stream()
                .filter(finding -> finding.concerns(subjects))
                .forEach(finding -> parts.add(Verdict.problem(finding.summary())));
        basis.suspicions.stream()
                .filter(gap -> subjects.test(gap.subject()))
                .forEach(gap -> parts.add(Verdict.missing(gap.subject(), gap.reason())));
        basis.pools.forEach((pool, verdict) -> {
            if (subjects.test(pool.toString())) {
                parts.add(verdict);
            }
        });
        parts.add(new Verdict(
                basis.others.seen(),
                basis.others.problems(),
                basis.others.gaps().stream()
                        .filter(gap -> subjects.test(gap.subject()))
                        .toList()));
        return Verdict.all(parts);
    }

    /** Each pool's verdict, with its worst finding that is not clearing. */
    public Map<PoolId, Assessment> assessments() {
        var assessments = new HashMap<PoolId, Assessment>();
        basis.pools.forEach((pool, verdict) -> assessments.put(pool, new Assessment(verdict, null)));
        for (Finding finding : findings.reversed()) {
            var open = new Assessment(
                    Verdict.problem(finding.summary()),
                    new Assessment.OpenFinding(finding.kind().label(), finding.severity() == Finding.Severity.NOTE));
            for (Finding part : finding.parts()) {
                if (part.pool() != null && !isFading(part)) {
                    assessments.put(part.pool(), open);
                    part.pools().forEach(replica -> assessments.put(replica, open));
                }
            }
        }
        return assessments;
    }

    /**
     * With what was seen over a stretch of time in place of what stands now. A suspicion often comes a look before the
     * finding that explains it, and is then left out.
     */
    public Diagnosis with(List<Finding> others, List<Verdict.Gap> suspicions) {
        Set<String> explained = Stream.concat(others.stream(), muted.stream())
                .flatMap(finding -> finding.parts().stream())
                .filter(Suspicions::areExplainedBy)
                .flatMap(part -> part.pools().stream())
                .map(PoolId::toString)
                .collect(Collectors.toSet());
        var wider = new Basis(
                basis.pools,
                basis.others,
                suspicions.stream()
                        .filter(gap -> !explained.contains(gap.subject()))
                        .toList());
        return new Diagnosis(others, fading, lastSeen, muted, notChecked, wider, poolsChecked, poolsPending);
    }

    public Diagnosis and(Verdict further) {
        var wider = new Basis(basis.pools, basis.others.and(further), basis.suspicions);
        return new Diagnosis(findings, fading, lastSeen, muted, notChecked, wider, poolsChecked, poolsPending);
    }

    public Diagnosis plus(NotChecked gap) {
        return new Diagnosis(
                findings,
                fading,
                lastSeen,
                muted,
                Stream.concat(Stream.of(gap), notChecked.stream()).toList(),
                basis,
                poolsChecked,
                poolsPending);
    }
}
