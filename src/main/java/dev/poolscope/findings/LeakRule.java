package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.profile.Use;
import dev.poolscope.server.ServerSession.State;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
        List<ConnectionView> unreturned = leaked(pool);
        boolean blind = unreturned.stream().allMatch(Holders::isUnseen);
        List<ConnectionView> leaked = blind
                ? unreturned
                : unreturned.stream().filter(view -> !Holders.isUnseen(view)).toList();
        if (leaked.isEmpty() || (blind && !pool.recent().isStarving())) {
            return Optional.empty();
        }
        ConnectionView oldest = leaked.getFirst();
        String time = Wording.longest(oldest, Holders.unusedMs(pool, oldest));
        String summary = Wording.share(pool, leaked.size(), "is", "are")
                + (oldest.session() != null ? " borrowed but idle on the server, " : " borrowed and not returned, ")
                + time
                + (blind ? ": a leak, a lock or a long statement." : ".");
        if (blind) {
            return incident(pool, summary)
                    .unexplainedIf(true)
                    .connections(leaked)
                    .advise(
                            BiggerPool.UNKNOWN,
                            pool.whyMissing(Input.OWN_SESSIONS).orElse("The server shows no session for them."));
        }
        ConnectionView traced = leaked.stream()
                .filter(view -> !view.connection().borrowSite().isEmpty())
                .findFirst()
                .orElse(oldest);
        // A thread that has leaked a connection may be doing anything by now.
        List<String> site = traced.connection().borrowSite().isEmpty() && isStillAtWork(pool, traced)
                ? Holders.stack(traced)
                : traced.connection().borrowSite();
        boolean unknownHolders =
                leaked.stream().allMatch(view -> view.connection().holder() == null);
        return incident(pool, summary)
                .heldBy(Holders.sessions(leaked))
                .blame(traced.connection().borrowSite().isEmpty() ? "held in" : "borrowed in", site)
                .connections(leaked)
                .fact(
                        "Borrow site",
                        traced.connection().borrowSite().isEmpty() ? "Not seen; the next leak shows it" : "")
                .fact("Not listed", UnlistedBorrowsRule.count(pool) == 0 ? "" : UnlistedBorrowsRule.sentence(pool))
                .holder(traced)
                .lastStatement(traced.session())
                .statement(pool.connectionTime()
                        .all()
                        .where(use -> pool.code()
                                .firstFrame(site)
                                .filter(frame -> ApplicationCode.method(frame).equals(use.method(pool.code())))
                                .isPresent()))
                .fact(
                        "Holders",
                        unknownHolders && !pool.waiters().isEmpty()
                                ? "Unknown, since the borrows began before watching did; if the waiting threads hold"
                                        + " them, this is a pool deadlock"
                                : "")
                .forceClose(
                        pool.observation().closable(),
                        leaked.stream()
                                .filter(view -> Holders.hasMovedOn(view)
                                        || Holders.unusedMs(pool, view)
                                                >= pool.policy().millis(Threshold.LEAK_AFTER))
                                .toList())
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Make the code that borrows them close them on every path, as try-with-resources does."
                                + " Force-closing frees the slots until it leaks again.");
    }

    /** Longest unused first. */
    private static List<ConnectionView> leaked(PoolCase pool) {
        long urgent = pool.policy().urgentMillis(Threshold.LEAK_AFTER);
        List<ConnectionView> unused = pool.borrowed().stream()
                .filter(view -> Holders.unusedMs(pool, view) >= urgent && !view.sessionIs(State.ACTIVE))
                .sorted(Comparator.comparingDouble((ConnectionView view) -> Holders.unusedMs(pool, view))
                        .reversed())
                .toList();
        if (unused.isEmpty()) {
            return unused;
        }
        Map<Long, Long> heldByThread = Holders.countByThread(pool.borrowed());
        Predicate<ConnectionView> abandoned =
                view -> Holders.hasMovedOn(view) || heldByThread.getOrDefault(Holders.threadId(view), 0L) >= A_PATTERN;
        boolean pressing = unused.size() >= A_PATTERN || 2 * unused.size() >= pool.maximum();

        double limit = Math.max(
                pool.history().longUsualBorrowMs(), (double) (pressing ? urgent : pool.limit(Threshold.LEAK_AFTER)));
        return unused.stream()
                .filter(view -> view.session() != null || !Holders.isInDriver(view))
                .filter(view -> abandoned.test(view)
                        || (Holders.unusedMs(pool, view) >= limit
                                && !view.sessionIs(State.IDLE_IN_TRANSACTION)
                                && !OpenTransactionRule.holds(pool, view)
                                && !mayYetReturn(pool, view)))
                .toList();
    }

    /** Its holder waits for another service, still runs SQL, or is in the application's code and not yet overdue. */
    private static boolean mayYetReturn(PoolCase pool, ConnectionView view) {
        Set<Use> uses = pool.connectionTime().ofHolder(view).uses().keySet();
        return isStillAtWork(pool, view)
                && (Holders.unusedMs(pool, view) < pool.policy().millis(Threshold.LEAK_AFTER)
                        || uses.stream()
                                .anyMatch(use -> ConnectionTime.isRemote(use)
                                        || (view.session() == null
                                                && use.activity().isInDatabase())));
    }

    private static boolean isStillAtWork(PoolCase pool, ConnectionView view) {
        return !Holders.hasMovedOn(view)
                && !Wording.isBorrowing(Holders.stack(view))
                && !pool.connectionTime().ofHolder(view).isEmpty();
    }
}
