package dev.poolscope.recording.report;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.findings.Evidence;
import dev.poolscope.findings.Finding;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.profile.Profile;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.report.Impact.Span;
import dev.poolscope.recording.report.Summary.Line;
import dev.poolscope.recording.report.Summary.Section;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Moments;
import dev.poolscope.util.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Puts an {@link Impact} into words. However much happened, each section stays a few lines long. */
final class Summarizer {
    private static final int MAX_LISTED = 3;
    private static final int MAX_CHANGES = 5;
    private static final int MAX_SQL_CHARS = 300;

    /** A statement with less of the connection time than this is no cause. */
    private static final double MIN_STATEMENT_SHARE = 0.2;

    private final Impact impact;
    private final Excerpt excerpt;

    Summarizer(Impact impact) {
        this.impact = impact;
        this.excerpt = impact.excerpt();
    }

    Summary summary() {
        String scope =
                subject() + " · " + Moments.range(excerpt.from(), excerpt.to()) + " (" + ZoneId.systemDefault() + ")";
        var happened = new Section("What happened", List.of(Line.of(callers())));
        var done = new Section("What was done", changes());
        if (impact.isQuiet()) {
            var coverage = new Coverage(impact);
            var sections = new ArrayList<Section>();
            sections.add(happened);
            addUnlessEmpty(sections, "This rests on", coverage.seen);
            addUnlessEmpty(sections, "Not seen", coverage.missing);
            sections.add(done);
            return new Summary(coverage.headline(), scope, sections);
        }
        return new Summary(
                headline(),
                scope,
                List.of(
                        happened,
                        new Section("When", List.of(Line.of(when()))),
                        new Section("To whom", List.of(Line.of(whom()))),
                        new Section("Why", causes()),
                        done));
    }

    private static void addUnlessEmpty(List<Section> sections, String title, List<String> sentences) {
        if (!sentences.isEmpty()) {
            sections.add(new Section(title, sentences.stream().map(Line::of).toList()));
        }
    }

    private String subject() {
        if (excerpt.pools().isEmpty()) {
            return listed(excerpt.histories().sessions().servers(), "server");
        }
        return excerpt.pools().size() == 1
                ? excerpt.pools().getFirst().toString()
                : Words.count(excerpt.pools().size(), "pool");
    }

    static String listed(List<?> all, String noun) {
        return all.stream().limit(MAX_LISTED).map(Object::toString).collect(Collectors.joining(", "))
                + (all.size() > MAX_LISTED ? " and " + Words.count(all.size() - MAX_LISTED, "other " + noun) : "");
    }

    private String headline() {
        if (impact.incidents().isEmpty()) {
            return "Callers failed in " + impact.focus().getFirst() + ", with no finding";
        }
        Finding worst = impact.incidents().getFirst().finding();
        int others = distinctIncidents().size() - 1;
        return worst.title()
                + (worst.method() == null ? "" : ": " + worst.method())
                + (others == 0 ? "" : ", and " + Words.count(others, "other finding"));
    }

    private String callers() {
        Sample total = impact.total();
        var facts = new ArrayList<String>();
        if (total.get(Metric.TIMEOUTS) > 0) {
            facts.add(Words.count(Math.round(total.get(Metric.TIMEOUTS)), "request") + " for a connection timed out"
                    + (total.has(Metric.BORROWS)
                            ? ", and " + Metric.BORROWS.format(total.get(Metric.BORROWS)) + " got one."
                            : "."));
        } else if (total.has(Metric.TIMEOUTS)) {
            facts.add("No timeout was counted"
                    + (total.has(Metric.BORROWS)
                            ? " in " + Words.count(Math.round(total.get(Metric.BORROWS)), "borrow")
                            : "")
                    + ".");
        }
        if (total.get(Metric.REFUSALS) > 0) {
            facts.add("The pool turned " + Words.count(Math.round(total.get(Metric.REFUSALS)), "caller") + " away.");
        }
        double waiting = impact.pools().stream()
                .mapToDouble(PoolSummary::mostWaiting)
                .filter(most -> most > 0)
                .max()
                .orElse(0);
        if (waiting > 0) {
            facts.add("Up to " + Words.count(Math.round(waiting), "caller") + " queued at once"
                    + (total.has(Metric.ACQUIRE_MAX)
                            ? "; the longest wait was " + Durations.describe(total.get(Metric.ACQUIRE_MAX))
                            : "")
                    + ".");
        }
        if (facts.isEmpty()) {
            facts.add("What the callers met was not measured.");
        }
        if (impact.incidents().isEmpty()) {
            int notes = excerpt.events().findings().size();
            facts.add(
                    notes == 0
                            ? "No finding was recorded."
                            : "The findings have only " + Words.count(notes, "note") + ".");
        }
        return String.join(" ", facts);
    }

    private String when() {
        Span span = impact.span();
        List<Span> failures = impact.episodes();
        boolean open = impact.incidents().stream()
                .anyMatch(one -> (one.until() == null || one.until() > excerpt.to())
                        && (failures.isEmpty() || one.finding().severity() == Finding.Severity.SERIOUS));
        return Moments.range(span.from(), span.to()) + "."
                + (failures.isEmpty() || failures.equals(List.of(span))
                        ? ""
                        : failures.stream()
                                .map(this::times)
                                .collect(Collectors.joining(", and from ", " Callers failed from ", ".")))
                + (open ? " A finding was still open at the end." : "");
    }

    private String times(Span span) {
        return time(span.from()) + " to " + time(span.to());
    }

    /** With its date only where the range has several. */
    private String time(long time) {
        boolean oneDay =
                Moments.format(excerpt.from()).regionMatches(0, Moments.format(excerpt.to()), 0, "2026-03-01".length());
        return oneDay ? Moments.clock(time) : Moments.format(time);
    }

    private String whom() {
        List<String> pools = impact.affected().stream()
                .map(pool -> pool.pool()
                        + (pool.failures() > 0 && impact.affected().size() > 1
                                ? " (" + Metric.TIMEOUTS.format(pool.failures()) + " failed)"
                                : ""))
                .toList();
        List<String> servers = impact.incidents().stream()
                .flatMap(span -> Stream.ofNullable(span.finding().server()))
                .distinct()
                .toList();
        if (pools.isEmpty()) {
            return "Clients of " + listed(servers, "server") + ".";
        }
        return "Callers of " + listed(pools, "pool") + (servers.isEmpty() ? "" : ", on " + listed(servers, "server"))
                + ".";
    }

    /** The episodes of each finding, worst first. */
    private List<List<FindingSpan>> distinctIncidents() {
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

    private List<Line> causes() {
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
        for (List<FindingSpan> episodes : incidents.subList(0, Math.min(MAX_LISTED, incidents.size()))) {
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
                            : times(span) + (episodes.size() == 1 ? "" : ", the longest of " + episodes.size()) + ": ")
                    + finding.summary()
                    + (explains && !namesSameMethod(finding, profile) ? " " + profile.sentence() : "")
                    + (lines.isEmpty() && finding.biggerPool() != Finding.BiggerPool.UNKNOWN
                            ? " " + finding.biggerPool().sentence()
                            : "");
            lines.add(withStatement(text, finding.evidence(), explains ? profile : profile.where(_ -> false)));
        }
        if (incidents.size() > MAX_LISTED) {
            lines.add(Line.of("Also: "
                    + listed(
                            incidents.stream()
                                    .skip(MAX_LISTED)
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

    /** What came before the trouble, such as the start of the pools, was not done about it. */
    private List<Line> changes() {
        List<JournalEntry> all = excerpt.events().changes();
        long since = impact.span().from();
        List<JournalEntry> after =
                all.stream().filter(change -> change.time() >= since).toList();
        var lines = new ArrayList<Line>();
        after.stream()
                .limit(MAX_CHANGES)
                .forEach(change -> lines.add(Line.of(time(change.time()) + " " + change.action() + ", by "
                        + change.user() + ": " + change.status().label() + ".")));
        if (after.size() > MAX_CHANGES) {
            lines.add(Line.of("And " + Words.count(after.size() - MAX_CHANGES, "later change") + "."));
        } else if (after.isEmpty()) {
            lines.add(Line.of("Nothing was changed through Poolscope" + (all.isEmpty() ? "." : " once it had begun.")));
        }
        for (PoolId pool : impact.focus()) {
            List<Long> starts = impact.newReplicas(pool);
            if (!starts.isEmpty()) {
                lines.add(Line.of(pool + " got " + Words.count(starts.size(), "new replica")
                        + (starts.getFirst().equals(starts.getLast())
                                ? " at about " + time(starts.getFirst())
                                : " from about " + times(new Span(starts.getFirst(), starts.getLast())))
                        + "."));
            }
        }
        if (all.size() > after.size()) {
            JournalEntry last = all.get(all.size() - after.size() - 1);
            lines.add(Line.of("The last change before it: " + time(last.time()) + " " + last.action() + "."));
        }
        return lines;
    }
}
