package dev.poolscope.recording.report;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.profile.Profile;
import dev.poolscope.recording.event.Excerpt;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Histories;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Who was hurt in a range, and when.
 *
 * @param pools all of the excerpt's, worst first
 * @param incidents the findings that are more than notes, worst first
 * @param episodes the times of timeouts and refusals, in order, split at their longest pauses
 * @param profiles those read so far, since several sections ask for the same
 */
record Impact(
        Excerpt excerpt,
        List<PoolSummary> pools,
        List<FindingSpan> incidents,
        List<Span> episodes,
        Map<Scope, Profile> profiles) {
    private static final List<Metric> FAILURES = List.of(Metric.TIMEOUTS, Metric.REFUSALS);
    private static final long MINUTE = 60_000;
    private static final int MAX_COLUMNS = 2_000;
    private static final int MAX_FOCUS = 3;
    private static final int MAX_EPISODES = 3;
    private static final int STEPS_PER_MARGIN = 12;

    record Span(long from, long to) {
        boolean overlaps(Span other) {
            return from <= other.to && other.from <= to;
        }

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
        return new Impact(excerpt, pools, incidents, episodesOf(failing, excerpt), new HashMap<>());
    }

    /** Finds the minutes first, so that a long recording is read in detail only there. */
    private static List<Span> episodesOf(List<PoolId> failing, Excerpt excerpt) {
        long length = excerpt.to() - excerpt.from();
        int columns = Math.clamp(length / MINUTE, 1, MAX_COLUMNS);
        long[] times = failing.stream()
                .flatMap(pool ->
                        excerpt.timeline().traces(pool, FAILURES, excerpt.from(), excerpt.to(), columns).stream())
                .flatMapToLong(trace -> IntStream.range(0, trace.size())
                        .filter(i -> trace.value(i) > 0)
                        .mapToLong(trace::time))
                .sorted()
                .toArray();
        long margin = length / columns + MINUTE;
        Stream<Integer> pauses = IntStream.range(1, times.length)
                .filter(i -> times[i] - times[i - 1] > margin + length / columns)
                .boxed()
                .sorted(Comparator.comparingLong(i -> times[i - 1] - times[i]))
                .limit(MAX_EPISODES - 1);
        var episodes = new ArrayList<Span>();
        int start = 0;
        for (int end : Stream.concat(pauses, Stream.of(times.length)).sorted().toList()) {
            if (end > start) {
                exactly(failing, excerpt, new Span(times[start], times[end - 1]), margin)
                        .ifPresent(episodes::add);
            }
            start = end;
        }
        return episodes;
    }

    private static Optional<Span> exactly(List<PoolId> failing, Excerpt excerpt, Span rough, long margin) {
        long step = margin / STEPS_PER_MARGIN;
        long from = Math.max(excerpt.from(), rough.from - margin);
        long to = Math.min(excerpt.to(), rough.to + margin);
        var first = new LongSummaryStatistics();
        for (long at = from; at <= to && first.getCount() == 0; at += step) {
            addFailures(failing, excerpt, new Span(at, Math.min(to, at + step - 1)), first);
        }
        var last = new LongSummaryStatistics();
        for (long at = to; at >= from && last.getCount() == 0; at -= step) {
            addFailures(failing, excerpt, new Span(Math.max(from, at - step + 1), at), last);
        }
        return first.getCount() == 0 || last.getCount() == 0
                ? Optional.empty()
                : Optional.of(new Span(first.getMin(), last.getMax()));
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

    /** When each replica of this pool was first seen, roughly, but for those that were there from the start. */
    List<Long> newReplicas(PoolId service) {
        long length = excerpt.to() - excerpt.from();
        int columns = Math.clamp(length / 5_000, 1, MAX_COLUMNS);
        Map<PoolId, List<Metric>> replicas = excerpt.timeline().members(List.of(service)).stream()
                .collect(Collectors.toMap(pool -> pool, _ -> List.of(Metric.TOTAL)));
        if (replicas.size() < 2) {
            return List.of();
        }
        List<Long> starts = excerpt.timeline().traces(replicas, excerpt.from(), excerpt.to(), columns).values().stream()
                .map(List::getFirst)
                .flatMap(trace -> IntStream.range(0, trace.size())
                        .filter(i -> trace.value(i) >= 0)
                        .limit(1)
                        .mapToObj(trace::time))
                .sorted()
                .toList();
        // Replicas are attached one after the other.
        return starts.stream()
                .filter(start -> start - starts.getFirst() > MINUTE + length / columns)
                .toList();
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
        return episodes.isEmpty() && incidents.isEmpty();
    }

    /** The failures and the worst of the findings; the whole range if it is quiet. */
    Span span() {
        return Stream.concat(
                        episodes.stream(),
                        incidents.stream()
                                .filter(span ->
                                        span.finding().severity() == Finding.Severity.SERIOUS || episodes.isEmpty())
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
