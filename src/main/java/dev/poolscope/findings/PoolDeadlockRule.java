package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Every connection is held by a thread that waits for another one. */
final class PoolDeadlockRule extends Rule {
    /** Spring's frame for a transaction that starts inside another, as REQUIRES_NEW does. */
    private static final String NESTED_TRANSACTION = "handleExistingTransaction";

    private static final double LISTING_MS = 50;

    PoolDeadlockRule() {
        super(FindingKind.POOL_DEADLOCK, Scope.TROUBLED_POOL, Input.COUNTS, Input.THREADS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        List<ConnectionView> borrowed = pool.borrowed();
        if (borrowed.size() < pool.maximum() || pool.waiters().isEmpty()) {
            return Optional.empty();
        }
        List<ConnectionView> known = pool.heldByWaiters();
        Map<Long, Long> heldByThread = Holders.countByThread(known);
        List<Waiter> holding = new ArrayList<>(pool.waiters().stream()
                .filter(waiter -> heldByThread.containsKey(waiter.caller().threadId()))
                .toList());
        int others = borrowed.size() - known.size();
        if (others > 0) {
            boolean holdersUnknown = borrowed.stream()
                            .filter(view -> view.connection().holder() == null)
                            .count()
                    == others;
            List<Waiter> inferred = holdersUnknown ? inferHolders(pool, heldByThread.keySet(), others) : List.of();
            if (inferred.isEmpty()) {
                return Optional.empty();
            }
            holding.addAll(inferred);
        }
        if (isLeakByWaiters(pool, heldByThread)
                || mayHaveMovedOn(pool, heldByThread.keySet())
                || (others == 0 && !outlastsTheListing(known, holding))) {
            return Optional.empty();
        }
        long each =
                heldByThread.values().stream().mapToLong(Long::longValue).max().orElse(1);
        // Callers whose wait has just timed out are missing from the queue of the moment.
        Sample recent = pool.recent().total();
        long callers = Math.max(pool.waiters().size(), (long)
                Math.max(recent.get(Metric.WAITING), recent.getOr(Metric.PEAK_WAITING, 0)));
        long safe = callers * each + 1;
        String summary = "All %s are held by %s waiting for another, so none can finish."
                .formatted(Words.count(borrowed.size(), "connection"), Words.count(holding.size(), "thread"));
        boolean fits = safe <= Setting.LARGEST_POOL
                && safe - pool.maximum() <= pool.roomToGrow().orElse(pool.maximum());
        return incident(pool, summary)
                .blame("in", holding.getFirst().caller().stack())
                .severity(Severity.SERIOUS)
                .fact(
                        "Safe size",
                        !fits
                                ? ""
                                : "%s × (%d connections each − 1) + 1 = %d"
                                        .formatted(Words.count(callers, "caller"), each + 1, safe))
                .fact(
                        "Holders",
                        others == 0
                                ? ""
                                : "Inferred, since the borrows began before watching did: exactly as many threads wait"
                                        + " at one place as connections are held."
                                        + (pool.info().waitsForEver()
                                                ? " They may be leaked instead, since no timeout would free them"
                                                : " If these outlast the waiters' timeout, they are leaked"))
                .connections(borrowed)
                .stack(
                        "First borrow",
                        known.isEmpty()
                                ? List.of()
                                : known.getFirst().connection().borrowSite())
                .stack("Second borrow", holding.getFirst().caller().stack())
                .remedy(pool.observation().resizable() && fits, new Remedy.Resize("Resize to " + safe, pool.id(), (int)
                        safe))
                .advise(
                        BiggerPool.ONLY_HIDES_IT,
                        "Fix the code so that it does not borrow while it holds a connection, as REQUIRES_NEW does. Until then "
                                + (fits
                                        ? "the safe size for %s is %d.".formatted(Words.count(callers, "caller"), safe)
                                        : "let at most %s run it at once; the server is not known to have room for a pool that is safe for more."
                                                .formatted(Words.count(
                                                        Math.max(1, (pool.maximum() - 1) / each), "caller"))));
    }

    /** Holders are listed just before waiters, and in a fair pool they may all have returned and queued again since. */
    private static boolean outlastsTheListing(List<ConnectionView> held, List<Waiter> holding) {
        return held.stream().anyMatch(view -> view.connection().heldMs() >= LISTING_MS)
                && holding.stream().anyMatch(waiter -> waiter.waitedMs() >= LISTING_MS);
    }

    /**
     * Threads that have leaked connections and borrow again look the same. But a deadlocked thread gives its connections
     * back when its wait times out, so none of them is much older than the wait.
     */
    private static boolean isLeakByWaiters(PoolCase pool, Map<Long, Long> heldByThread) {
        var waited = new HashMap<Long, Double>();
        pool.waiters().forEach(waiter -> waited.put(waiter.caller().threadId(), waiter.waitedMs()));
        double timeout = pool.info().waitLimitMs().orElse(Double.POSITIVE_INFINITY);
        double maxUnusedMs = Math.min(1.5 * timeout, (double) pool.policy().urgentMillis(Threshold.LEAK_AFTER));
        boolean outlastsTheWait = pool.heldByWaiters().stream()
                .anyMatch(view ->
                        Holders.unusedMs(pool, view) - waited.getOrDefault(Holders.threadId(view), 0.0) > maxUnusedMs);
        return outlastsTheWait || heldByThread.values().stream().anyMatch(held -> held > 3);
    }

    /**
     * A thread that has leaked a connection and taken its next task waits just where callers that hold nothing do. So
     * does one that borrows twice in a loop, but that gives its connection back when the wait times out.
     */
    private static boolean mayHaveMovedOn(PoolCase pool, Set<Long> holders) {
        Set<List<String>> firstBorrows = pool.waiters().stream()
                .filter(waiter -> !holders.contains(waiter.caller().threadId()))
                .map(waiter -> Wording.callerFrames(waiter.caller().stack()))
                .filter(stack -> !stack.isEmpty())
                .collect(Collectors.toSet());
        boolean allKnown = pool.heldByWaiters().size() == pool.borrowed().size();
        boolean freedByTimeouts = pool.recent().samples().stream()
                .anyMatch(sample -> sample.get(Metric.TIMEOUTS) > 0 && sample.get(Metric.RETURNS) > 0);
        return pool.heldByWaiters().stream().anyMatch(view -> {
            List<String> waitingAt = Wording.callerFrames(Holders.stack(view));
            return pool.code().hasLeft(view.connection().borrowSite(), waitingAt)
                    || (allKnown && !freedByTimeouts && firstBorrows.contains(waitingAt));
        });
    }

    /** Infers a deadlock when as many threads wait at one call site as there are connections with no known holder. */
    private static List<Waiter> inferHolders(PoolCase pool, Set<Long> knownHolders, int connections) {
        if (pool.recent().total().get(Metric.RETURNS) > 0
                || pool.borrowed().stream().anyMatch(view -> view.sessionIs(ServerSession.State.ACTIVE))) {
            return List.of();
        }
        List<Waiter> waiters = pool.waiters().stream()
                .filter(waiter -> !knownHolders.contains(waiter.caller().threadId())
                        && !waiter.caller().stack().isEmpty())
                .toList();
        List<Waiter> nested = waiters.stream()
                .filter(waiter ->
                        waiter.caller().stack().stream().anyMatch(frame -> frame.contains(NESTED_TRANSACTION)))
                .toList();
        if (nested.size() == connections) {
            return nested;
        }
        Collection<List<Waiter>> bySite = waiters.stream()
                .collect(Collectors.groupingBy(
                        waiter -> Wording.callerFrames(waiter.caller().stack())))
                .values();
        // Had its holder been waiting all this time, that wait would have timed out and freed the connection.
        double longest = 1.5 * pool.info().waitLimitMs().orElse(Double.POSITIVE_INFINITY);
        // Where all wait at one place, only an idle server tells this from callers who queue behind long statements.
        boolean telling = connections > 1 && (bySite.size() > 1 || pool.isOnItsServer());
        // With no timeout, callers pile up behind a leak too, and pass through every number on the way.
        telling &= !pool.info().waitsForEver() || bySite.size() > 1;
        return !telling || pool.borrowed().stream().anyMatch(view -> Holders.unusedMs(pool, view) > longest)
                ? List.of()
                : bySite.stream()
                        .filter(site -> site.size() == connections)
                        .findFirst()
                        .orElse(List.of());
    }
}
