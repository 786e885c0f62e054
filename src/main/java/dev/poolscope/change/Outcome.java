package dev.poolscope.change;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a change was seen to do.
 *
 * @param parts one for each change of a batch, each replica, or each connection acted on
 * @param canary null unless one replica went first
 */
public record Outcome(
        String action,
        JournalEntry.Status status,
        String result,
        List<Outcome> parts,
        @Nullable CanaryResult canary) {
    private static final List<JournalEntry.Status> SHORTFALLS =
            List.of(JournalEntry.Status.FAILED, JournalEntry.Status.UNVERIFIED, JournalEntry.Status.SKIPPED);

    public Outcome(String action, JournalEntry.Status status, String result, List<Outcome> parts) {
        this(action, status, result, parts, null);
    }

    Outcome(String action, JournalEntry.Status status, String result) {
        this(action, status, result, List.of());
    }

    static Outcome failed(String action, Throwable failure) {
        return new Outcome(action, JournalEntry.Status.FAILED, Fault.of(failure).message());
    }

    /**
     * As good as its worst part, leaving aside those whose target had gone.
     *
     * @param achieved what the parts that are done amount to, such as "Resized 3 pools"
     */
    static Outcome of(String action, List<Outcome> parts, String achieved) {
        JournalEntry.Status status = Stream.of(
                        JournalEntry.Status.FAILED, JournalEntry.Status.UNVERIFIED, JournalEntry.Status.DONE)
                .filter(candidate -> count(parts, candidate) > 0)
                .findFirst()
                .orElse(JournalEntry.Status.SKIPPED);
        return new Outcome(
                action, status, parts.size() == 1 ? parts.getFirst().result : summary(parts, achieved), parts);
    }

    /** As in "Started 80 pools; 4 failed. Start eu_7: The server is full." */
    private static String summary(List<Outcome> parts, String achieved) {
        var clauses = new StringJoiner("; ", "", ".").setEmptyValue("There was nothing to do.");
        if (count(parts, JournalEntry.Status.DONE) > 0) {
            clauses.add(achieved);
        }
        List<Outcome> problems = SHORTFALLS.stream()
                .flatMap(status ->
                        parts.stream().filter(part -> part.status == status).limit(1))
                .toList();
        problems.forEach(first -> clauses.add(count(parts, first.status) + " " + first.status.label()));
        return problems.isEmpty()
                ? clauses.toString()
                : clauses + " " + problems.getFirst().action + ": " + problems.getFirst().result;
    }

    /** Throws {@link TargetException} if the change failed. */
    public Outcome orThrow() {
        if (status == JournalEntry.Status.FAILED) {
            throw new TargetException(Fault.Kind.OTHER, result);
        }
        return this;
    }

    public boolean isDone() {
        return status == JournalEntry.Status.DONE;
    }

    public long count(JournalEntry.Status wanted) {
        return count(parts, wanted);
    }

    static long count(List<Outcome> parts, JournalEntry.Status wanted) {
        return parts.stream().filter(part -> part.status == wanted).count();
    }
}
