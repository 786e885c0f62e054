package dev.poolscope.recording.event;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.SqlForm;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What happened besides the samples. Each list is in time order. */
public record Events(
        List<JournalEntry> changes, List<FindingSpan> findings, List<Capture> captures, List<BudgetEntry> budgets) {
    public static final Events NONE = new Events(List.of(), List.of(), List.of(), List.of());

    /** Those that touch a wanted pool, or no pool in particular. */
    public Events about(Predicate<PoolId> wanted) {
        return new Events(
                changes.stream()
                        .filter(change -> change.pools().isEmpty()
                                || change.pools().stream().anyMatch(wanted))
                        .toList(),
                findings.stream()
                        .filter(span -> span.finding().parts().stream()
                                .anyMatch(part -> part.pool() == null
                                        || wanted.test(part.pool())
                                        || part.pools().stream().anyMatch(wanted)))
                        .toList(),
                captures.stream().filter(capture -> wanted.test(capture.pool())).toList(),
                budgets);
    }

    /** Those of a range, and of each server the budget at its end. */
    public Events within(long from, long to) {
        var latest = new TreeMap<String, BudgetEntry>();
        budgets.stream().filter(budget -> budget.time() <= to).forEach(budget -> latest.put(budget.server(), budget));
        return new Events(
                changes.stream()
                        .filter(change -> change.time() >= from && change.time() <= to)
                        .toList(),
                findings.stream()
                        .filter(span -> span.finding().since() <= to && (span.until() == null || span.until() >= from))
                        .toList(),
                captures.stream()
                        .filter(capture -> capture.time() >= from && capture.time() <= to)
                        .toList(),
                List.copyOf(latest.values()));
    }

    /** A change or capture may come before the first sample, as the start of a pool does. */
    public long earliest(long firstSample) {
        return moments().reduce(firstSample, Math::min);
    }

    public long latest(long lastSample) {
        return moments().reduce(lastSample, Math::max);
    }

    private Stream<Long> moments() {
        return Stream.concat(
                changes.stream().map(JournalEntry::time), captures.stream().map(Capture::time));
    }

    public Events withSql(SqlForm form) {
        return new Events(
                changes,
                findings.stream().map(span -> span.withSql(form)).toList(),
                captures.stream().map(capture -> capture.withSql(form)).toList(),
                budgets);
    }
}
