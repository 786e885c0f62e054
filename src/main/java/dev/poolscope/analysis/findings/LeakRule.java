package dev.poolscope.analysis.findings;

import dev.poolscope.model.Durations;
import dev.poolscope.model.Finding;
import dev.poolscope.model.Finding.BiggerPool;
import dev.poolscope.model.FindingKind;
import dev.poolscope.model.ServerSession.State;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Borrowed connections are neither used nor returned. */
final class LeakRule extends Rule {

    private static final int A_PATTERN = 3;

    LeakRule() {
        super(FindingKind.LEAK, Scope.TROUBLED_POOL, Input.COUNTS, Input.THREADS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (earlier.stream().anyMatch(finding -> finding.kind() == FindingKind.POOL_DEADLOCK)) {
            return Optional.empty();
        }
        List<Slot> leaked = leaked(pool);
        if (leaked.isEmpty()) {
            return Optional.empty();
        }
        Slot oldest = leaked.getFirst();
        String time = Durations.describe(oldest.unusedMs());
        boolean blind = leaked.stream()
                .allMatch(slot -> slot.session() == null && slot.connection().holder() == null);
        String summary = Wording.share(pool, leaked.size(), "is", "are")
                + (oldest.session() != null
                        ? " borrowed but idle on the server, for up to "
                        : " borrowed and not returned, for up to ")
                + time
                + (blind ? "; a lock or a long statement looks the same without the server's side." : ".");
        Slot traced = leaked.stream()
                .filter(slot -> !slot.connection().borrowSite().isEmpty())
                .findFirst()
                .orElse(oldest);
        boolean unknownHolders =
                leaked.stream().allMatch(slot -> slot.connection().holder() == null);
        return incident(pool, summary)
                .connections(leaked)
                .fact(
                        "Borrow site",
                        traced.connection().borrowSite().isEmpty()
                                ? "Not recorded. Switch on the recording of borrow sites on the pool's Connections tab, and the next leak shows it"
                                : "")
                .holder(traced)
                .lastStatement(traced.session())
                .fact(
                        "Holders",
                        unknownHolders && !pool.waiters().isEmpty()
                                ? "Unknown, since the borrows began before watching did; if the waiting threads hold"
                                        + " them, this is a pool deadlock"
                                : "")
                .forceClose(pool.observation().closable() && !blind, leaked)
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Make the code that borrows them close them on every path, as try-with-resources does."
                                + " Force-closing frees the slots until it leaks again.");
    }

    /** Longest unused first. */
    private static List<Slot> leaked(PoolCase pool) {
        long urgent = pool.policy().urgentMillis(Threshold.LEAK_AFTER);
        List<Slot> unused = pool.borrowed().stream()
                .filter(slot -> slot.unusedMs() >= urgent && !slot.is(State.ACTIVE) && !slot.is(State.HIDDEN))
                .sorted(Comparator.comparingDouble(Slot::unusedMs).reversed())
                .toList();
        if (unused.isEmpty()) {
            return unused;
        }
        Map<Long, Long> heldByThread = Slot.countByHolder(pool.borrowed());
        Predicate<Slot> abandoned =
                slot -> slot.holderHasMovedOn() || heldByThread.getOrDefault(slot.holderId(), 0L) >= A_PATTERN;
        boolean pressing = unused.size() >= A_PATTERN || 2 * unused.size() >= pool.maximum();

        double limit =
                Math.max(pool.longUsualBorrowMs(), (double) (pressing ? urgent : pool.limit(Threshold.LEAK_AFTER)));
        return unused.stream()
                .filter(slot -> slot.session() != null || !slot.holderIsInDriver() || abandoned.test(slot))
                .filter(slot ->
                        abandoned.test(slot) || (slot.unusedMs() >= limit && !slot.is(State.IDLE_IN_TRANSACTION)))
                .toList();
    }
}
