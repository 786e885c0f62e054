package dev.poolscope.recording.report;

import dev.poolscope.findings.Evidence;
import dev.poolscope.findings.Finding;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.profile.Profile;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.report.Impact.Span;
import dev.poolscope.recording.report.Summary.Line;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The "Why" of a summary: the worst findings, each with its statement. */
final class Causes {
    private static final int MAX_SQL_CHARS = 300;

    /** A statement with less of the connection time than this is no cause. */
    private static final double MIN_STATEMENT_SHARE = 0.2;

    private final Impact impact;
    private final Excerpt excerpt;
    private final Function<Span, String> times;

    Causes(Impact impact, Function<Span, String> times) {
        this.impact = impact;
        this.excerpt = impact.excerpt();
        this.times = times;
    }

    /** The episodes of each finding, worst first. */
    List<List<FindingSpan>> distinctIncidents() {
        return List.copyOf(impact.incidents().stream()
                .collect(Collectors.groupingBy(
                        span -> span.finding().id() + " " + span.finding().method(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    /** The worst finding of each time that callers failed comes first. */
    private List<List<FindingSpan>> causesFirst() {
        List<List<FindingSpan>> all = distinctIncidents();
        Stream<List<FindingSpan>> causes = impact.episodes().stream()
                .flatMap(failures -> impact.incidents().stream()
                        .filter(span -> Impact.spanOf(span, excerpt).overlaps(failures))
                        .limit(1))
                .flatMap(cause -> all.stream().filter(episodes -> episodes.contains(cause)));
        return Stream.concat(causes, all.stream()).distinct().toList();
    }

    List<Line> lines() {
        List<List<FindingSpan>> incidents = causesFirst();
        var lines = new ArrayList<Line>();
        if (incidents.isEmpty()) {
            Profile profile = impact.profile(impact.focus(), impact.span());
            return List.of(
                    profile.isEmpty()
                            ? Line.of("Not known: no connection time was sampled then.")
                            : withStatement(
                                    "From " + Words.count(profile.weight().samples(), "sample") + impact.inFocus()
                                            + ": " + profile.sentence(),
                                    List.of(),
                                    profile));
        }
        for (List<FindingSpan> episodes : incidents.subList(0, Math.min(Summarizer.MAX_LISTED, incidents.size()))) {
            FindingSpan worst = episodes.getFirst();
            Finding finding = worst.finding();
            Span span = Impact.spanOf(worst, excerpt);
            Profile profile = impact.profile(
                    Impact.poolsOf(worst)
                            .distinct()
                            .filter(excerpt.pools()::contains)
                            .toList(),
                    span);
            // The shares of a leak or a setting would point at whatever else ran.
            boolean explains = !profile.isEmpty() && finding.severity() == Finding.Severity.SERIOUS;
            String text = (impact.incidents().size() == 1
                            ? ""
                            : times.apply(span) + (episodes.size() == 1 ? "" : ", the longest of " + episodes.size())
                                    + ": ")
                    + finding.summary()
                    + (explains && !namesSameMethod(finding, profile) ? " " + profile.sentence() : "")
                    + (lines.isEmpty() && finding.biggerPool() != Finding.BiggerPool.UNKNOWN
                            ? " " + finding.biggerPool().sentence()
                            : "");
            lines.add(withStatement(text, finding.evidence(), explains ? profile : profile.where(_ -> false)));
        }
        if (incidents.size() > Summarizer.MAX_LISTED) {
            lines.add(Line.of("Also: "
                    + Summarizer.listed(
                            incidents.stream()
                                    .skip(Summarizer.MAX_LISTED)
                                    .map(episodes ->
                                            episodes.getFirst().finding().title())
                                    .toList(),
                            "finding")
                    + "."));
        }
        return lines;
    }

    private static boolean namesSameMethod(Finding finding, Profile profile) {
        return profile.byCode().stream()
                .limit(1)
                .anyMatch(top -> ApplicationCode.shortMethod(top.key()).equals(finding.method()));
    }

    /** With the finding's own statement, or else the one that took most of the time. */
    private static Line withStatement(String text, List<Evidence> evidence, Profile profile) {
        return evidence.stream()
                .flatMap(fact ->
                        Stream.ofNullable(fact.sql()).map(sql -> new Line(text + " " + fact.label() + ":", cut(sql))))
                .findFirst()
                .or(() -> profile.bySql().stream()
                        .findFirst()
                        .filter(top -> top.time().share() >= MIN_STATEMENT_SHARE)
                        .map(top -> new Line(
                                text + " " + Words.percent(top.time().share()) + " of connection time is in:",
                                cut(top.key()))))
                .orElseGet(() -> Line.of(text));
    }

    private static String cut(String sql) {
        return StringUtils.abbreviate(sql.strip().replaceAll("\\s*\\R\\s*", " "), "…", MAX_SQL_CHARS);
    }
}
