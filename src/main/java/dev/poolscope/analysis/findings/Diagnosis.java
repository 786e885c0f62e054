package dev.poolscope.analysis.findings;

import dev.poolscope.model.Finding;
import dev.poolscope.model.FindingKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is wrong now, and what could not be looked at.
 *
 * @param findings worst first, causes above symptoms
 * @param fading the ids of the findings that were not there at the last look, and will clear unless they return
 * @param poolsChecked how many pools the rules have run on
 * @param poolsPending how many still wait for their first turn, or for what it found to be confirmed
 */
public record Diagnosis(
        List<Finding> findings,
        Set<String> fading,
        List<Finding> muted,
        List<NotChecked> notChecked,
        int poolsChecked,
        int poolsPending) {
    public static final Diagnosis EMPTY = new Diagnosis(List.of(), Set.of(), List.of(), List.of(), 0, 0);

    /**
     * A rule that lacks its inputs.
     *
     * @param reason says how to enable it
     * @param subjects the pools, sources or servers that it could not judge
     */
    public record NotChecked(FindingKind kind, String reason, List<String> subjects) {
        /** The rules that lack the same thing. */
        public record Group(List<FindingKind> kinds, String reason, List<String> subjects) {
            public String named(int most) {
                return subjects.stream().limit(most).collect(Collectors.joining(", "))
                        + (subjects.size() > most ? " and " + (subjects.size() - most) + " more" : "");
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

    public Diagnosis withFindings(List<Finding> others) {
        return new Diagnosis(others, fading, muted, notChecked, poolsChecked, poolsPending);
    }

    public Diagnosis plus(NotChecked gap) {
        return new Diagnosis(
                findings,
                fading,
                muted,
                Stream.concat(Stream.of(gap), notChecked.stream()).toList(),
                poolsChecked,
                poolsPending);
    }
}
