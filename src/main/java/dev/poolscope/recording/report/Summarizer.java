package dev.poolscope.recording.report;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.findings.Finding;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.report.Impact.Span;
import dev.poolscope.recording.report.Summary.Line;
import dev.poolscope.recording.report.Summary.Section;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Moments;
import dev.poolscope.util.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts an {@link Impact} into words. However much happened, each section stays a few lines long. */
final class Summarizer {
    static final int MAX_LISTED = 3;
    private static final int MAX_CHANGES = 5;

    private final Impact impact;
    private final Excerpt excerpt;
    private final Causes causes;

    Summarizer(Impact impact) {
        this.impact = impact;
        this.excerpt = impact.excerpt();
        causes = new Causes(impact, this::times);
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
                        new Section("Why", causes.lines()),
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
        int others = causes.distinctIncidents().size() - 1;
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
