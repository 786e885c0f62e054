package dev.poolscope.findings;

import dev.poolscope.pool.ConnectionView;
import dev.poolscope.server.ServerSession;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The pool's connections wait for a lock on the server. */
final class LockWaitRule extends Rule {
    LockWaitRule() {
        super(FindingKind.LOCK_WAIT, Scope.TROUBLED_POOL, Input.COUNTS, Input.SESSIONS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        List<ServerSession> blocked = pool.workingSessions().stream()
                .filter(session -> !session.blockers().isEmpty() && session.state() != ServerSession.State.ENDING)
                .sorted(Comparator.comparingDouble(ServerSession::stateMs).reversed())
                .toList();
        // On a hot row no single wait is long, yet most of the pool is always in one.
        boolean fillsThePool = pool.recent().isStarving() && 2 * blocked.size() >= pool.maximum();
        boolean relevant = pool.isOnItsServer() || pool.isHeldUpBy(blocked.size());
        if (blocked.isEmpty()
                || !relevant
                || !(fillsThePool || blocked.getFirst().stateMs() >= pool.limit(Threshold.LOCK_WAIT_AFTER))) {
            return Optional.empty();
        }
        var chain = LockChain.from(blocked.getFirst(), pool.server().orElseThrow());
        boolean proven = pool.sessions().areProven(List.of(blocked.getFirst()));
        List<ConnectionView> own = pool.sessions().viewsOf(List.of(chain.root()));
        Optional<Borrower> borrower = pool.borrowerOf(chain.root()).filter(_ -> chain.hasRoot());
        String place = borrower.map(known -> ", " + known.placeFrom(pool.info()) + ".")
                .orElse(!chain.hasRoot() || !proven ? "." : own.isEmpty() ? ", outside this pool." : ", in this pool.");
        String summary = Wording.sessions(pool, blocked, "waits", "wait") + " for a lock " + chain.holder() + place;
        Draft draft = chain.describe(incident(pool, summary), pool.policy());
        Optional<ConnectionView> blocker = borrower.map(Borrower::view);
        List<String> blocking = blocker.map(Holders::stack).orElse(List.of());
        List<String> waiting = pool.sessions().viewsOf(List.of(blocked.getFirst())).stream()
                .findFirst()
                .map(Holders::stack)
                .orElse(List.of());
        if (blocker.isPresent() && pool.code().firstFrame(blocking).isPresent()) {
            draft.blame(blocker.get());
        } else {
            draft.blame("and the wait is in", waiting);
        }
        if (proven && chain.isWorthEnding(pool.policy())) {
            // Killing the session alone would leave its connection's slot taken.
            borrower.filter(Borrower::closable)
                    .ifPresent(known -> draft.remedy(
                            true,
                            new Remedy.CloseConnections(
                                    Remedy.Closing.BLOCKING,
                                    List.of(known.view().ref()))));
        }
        draft.fact(
                        "Blocker's pool",
                        blocker.filter(view -> !view.ref().pool().equals(pool.id()))
                                .map(view -> view.ref().pool() + ": " + view.describe())
                                .orElse(""))
                .stack("Blocker at", blocking)
                .stack("Waiting at", waiting)
                .connections(pool.sessions().viewsOf(blocked))
                .remedy(
                        proven
                                && chain.isWorthEnding(pool.policy())
                                && pool.sessions().areProven(List.of(chain.root()))
                                && pool.observation().closable(),
                        new Remedy.CloseConnections(Remedy.Closing.BLOCKING, Holders.refs(own)));
        return chain.advise(draft, proven, pool.policy());
    }
}
