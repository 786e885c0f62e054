package dev.poolscope.recording.report;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.profile.Profile;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Histories;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who was hurt in a range, and when.
 *
 * @param pools all of the excerpt's, worst first
 * @param incidents the findings that are more than notes, worst first
 * @param failures from the first timeout or refusal to the last; null if there was none
 * @param profiles those read so far, since several sections ask for the same
 */
record Impact(
        Excerpt excerpt,
        List<PoolSummary> pools,
        List<FindingSpan> incidents,
        @Nullable Span failures,
        Map<Scope, Profile> profiles) {
    private static final List<Metric> FAILURES = List.of(Metric.TIMEOUTS, Metric.REFUSALS);
    private static final long MINUTE = 60_000;
    private static final int MAX_COLUMNS = 2_000;
    private static final int MAX_FOCUS = 3;
    private static final int STEPS_PER_MARGIN = 12;

    record Span(long from, long to) {
        Span join(Span other) {
            return new Span(Math.min(from, other.from), Math.max(to, other.to));
        }
    }

    record Scope(List<PoolId> pools, Span span) {}

    static Impact of(Excerpt excerpt) {
        List<PoolSummary> pools =
                PoolSummary.worstFirst(excerpt.timeline(), excerpt.pools(), excerpt.from(), excerpt.to());
        List<PoolId> failing = pools.stream()
                .filter(pool -> pool.failures() > 0)
                .map(PoolSummary::pool)
                .toList();
        // Of equally severe findings, one that lasted explains more than one that flickered.
        List<FindingSpan> incidents = excerpt.events().findings().stream()
                .filter(span -> span.finding().severity() != Finding.Severity.NOTE)
                .sorted(Comparator.comparing(
                                (FindingSpan span) -> span.finding().severity())
                        .thenComparing(span -> span.finding().kind() == FindingKind.EXHAUSTED)
                        .thenComparingLong(span -> spanOf(span, excerpt).from - spanOf(span, excerpt).to))
                .toList();
        return new Impact(excerpt, pools, incidents, failuresOf(failing, excerpt), new HashMap<>());
    }

    /** Finds the minutes first, so that a long recording is read in detail only there. */
    private static @Nullable Span failuresOf(List<PoolId> failing, Excerpt excerpt) {
        long length = excerpt.to() - excerpt.from();
        int columns = Math.clamp(length / MINUTE, 1, MAX_COLUMNS);
        var rough = new LongSummaryStatistics();
        for (PoolId pool : failing) {
            for (Trace trace : excerpt.timeline().traces(pool, FAILURES, excerpt.from(), excerpt.to(), columns)) {
                IntStream.range(0, trace.size())
                        .filter(i -> trace.value(i) > 0)
                        .forEach(i -> rough.accept(trace.time(i)));
            }
        }
        if (rough.getCount() == 0) {
            return null;
        }
        long margin = length / columns + MINUTE;
        long step = margin / STEPS_PER_MARGIN;
        long from = Math.max(excerpt.from(), rough.getMin() - margin);
        long to = Math.min(excerpt.to(), rough.getMax() + margin);
        var first = new LongSummaryStatistics();
        for (long at = from; at <= to && first.getCount() == 0; at += step) {
            addFailures(failing, excerpt, new Span(at, Math.min(to, at + step - 1)), first);
        }
        var last = new LongSummaryStatistics();
        for (long at = to; at >= from && last.getCount() == 0; at -= step) {
            addFailures(failing, excerpt, new Span(Math.max(from, at - step + 1), at), last);
        }
        return first.getCount() == 0 || last.getCount() == 0 ? null : new Span(first.getMin(), last.getMax());
    }

    private static void addFailures(List<PoolId> pools, Excerpt excerpt, Span span, LongSummaryStatistics times) {
        excerpt.timeline().scan(pools, span.from, span.to, (_, sample) -> {
            if (FAILURES.stream().anyMatch(metric -> sample.get(metric) > 0)) {
                times.accept(sample.time());
            }
        });
    }

    /** The part of it that lies in the range. */
    static Span spanOf(FindingSpan span, Excerpt excerpt) {
        long from = Math.max(span.finding().since(), excerpt.from());
        return new Span(
                from, Math.max(from, Math.min(Objects.requireNonNullElse(span.until(), Long.MAX_VALUE), excerpt.to())));
    }

    static Stream<PoolId> poolsOf(FindingSpan span) {
        return span.finding().parts().stream().flatMap(part -> Stream.ofNullable(part.pool()));
    }

    Sample total() {
        return Rollup.of(pools.stream().map(PoolSummary::sample).toList());
    }

    /** The pools whose callers failed, or that have a finding; worst first. */
    List<PoolSummary> affected() {
        Set<PoolId> named = incidents.stream().flatMap(Impact::poolsOf).collect(Collectors.toSet());
        return pools.stream()
                .filter(pool -> pool.failures() > 0 || named.contains(pool.pool()))
                .toList();
    }

    boolean isQuiet() {
        return failures == null && incidents.isEmpty();
    }

    /** The failures and the worst of the findings; the whole range if it is quiet. */
    Span span() {
        return Stream.concat(
                        Stream.ofNullable(failures),
                        incidents.stream()
                                .filter(span ->
                                        span.finding().severity() == Finding.Severity.SERIOUS || failures == null)
                                .map(span -> spanOf(span, excerpt)))
                .reduce(Span::join)
                .orElseGet(() -> new Span(excerpt.from(), excerpt.to()));
    }

    /** The worst few pools, which the chart and the shares are about. */
    List<PoolId> focus() {
        return (isQuiet() ? pools : affected())
                .stream().limit(MAX_FOCUS).map(PoolSummary::pool).toList();
    }

    /** Names the {@link #focus} where there are more pools, as in " in orders, search"; else empty. */
    String inFocus() {
        return focus().size() == pools.size() ? "" : " in " + Summarizer.listed(focus(), "pool");
    }

    /** A sample's time is the end of its interval, so the second before a span belongs to it. */
    Profile profile(List<PoolId> of, Span span) {
        Histories histories = excerpt.histories();
        return profiles.computeIfAbsent(
                new Scope(of, span),
                _ -> Profile.of(
                        receiver -> histories
                                .time()
                                .forEach(excerpt.timeline().members(of), span.from - 1_000, span.to, receiver),
                        histories.code()));
    }
}
