package dev.poolscope.pool;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.Vendor;
import java.util.List;
import java.util.Optional;

/** Dates the borrows from before the attach by what their proven sessions show. */
public final class EarlierBorrows {
    /** A pool that checks before lending skips the check for a connection that was used this recently. */
    private static final double UNCHECKED_MS = 3_000;

    private EarlierBorrows() {}

    /** The same views, with each "at least" as high as is certain. */
    public static List<ConnectionView> dated(PoolInfo pool, Vendor server, List<ConnectionView> views) {
        // Some pools lend a connection with a transaction already open, which then says nothing about the borrow.
        boolean lendsNoTransaction = pool.isPooler()
                || (pool.library() == PoolLibrary.HIKARI
                        && pool.known(Setting.AUTO_COMMIT).equals(Optional.of("true"))
                        && views.stream()
                                .noneMatch(view ->
                                        !view.inUse() && view.sessionIs(ServerSession.State.IDLE_IN_TRANSACTION)));
        return views.stream()
                .map(view -> view.provenSession()
                        .filter(_ -> view.inUse() && view.connection().heldAtLeast())
                        .map(session -> leastHeldMs(pool, server, session, lendsNoTransaction))
                        .filter(least -> least > view.connection().heldMs())
                        .map(least ->
                                new ConnectionView(view.connection().heldFor(least), view.session(), view.certainty()))
                        .orElse(view))
                .toList();
    }

    private static double leastHeldMs(PoolInfo pool, Vendor server, ServerSession session, boolean lendsNoTransaction) {
        double inState = switch (session.state()) {
            case ACTIVE -> session.stateMs();
            case IDLE, IDLE_IN_TRANSACTION -> pool.lendingResetsIdleTime(server) ? session.stateMs() - UNCHECKED_MS : 0;
            case ENDING, HIDDEN -> 0;
        };
        return lendsNoTransaction && session.transactionMs() > inState ? session.transactionMs() : inState;
    }
}
