package dev.poolscope.findings;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.Vendor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** What the threads that hold connections are doing with them. */
final class Holders {
    private Holders() {}

    /** How long its borrower has left it unused, as far as that is certain. */
    static double unusedMs(PoolCase pool, ConnectionView view) {
        PooledConnection connection = view.connection();
        ServerSession session = view.session();
        if (session == null) {
            return connection.heldMs();
        }
        // Where a connection is checked as it is lent, the server's idle time dates a borrow that we did not see.
        return connection.heldAtLeast()
                        && pool.server()
                                .filter(server -> pool.info().lendingResetsIdleTime(server.vendor()))
                                .isPresent()
                ? session.stateMs()
                : Math.min(connection.heldMs(), session.stateMs());
    }

    /** The thread's id; -1 if it is not known. */
    static long threadId(ConnectionView view) {
        Caller holder = view.connection().holder();
        return holder == null ? -1 : holder.threadId();
    }

    static Map<Long, Long> countByThread(List<ConnectionView> views) {
        return views.stream()
                .filter(view -> view.connection().holder() != null)
                .collect(Collectors.groupingBy(Holders::threadId, Collectors.counting()));
    }

    static boolean isInDriver(ConnectionView view) {
        Caller holder = view.connection().holder();
        return holder != null && holder.stack().stream().anyMatch(Vendor::isDriverCode);
    }

    /** Where its holder works with it, or else where it was borrowed. Empty if unknown. */
    static List<String> stack(ConnectionView view) {
        Caller holder = view.connection().holder();
        return holder == null || holder.stack().isEmpty() || hasMovedOn(view)
                ? view.connection().borrowSite()
                : holder.stack();
    }

    /** The thread has ended, or is back in its executor waiting for the next task. */
    static boolean hasMovedOn(ConnectionView view) {
        Caller holder = view.connection().holder();
        return holder != null
                && (!holder.alive()
                        || holder.stack().stream().anyMatch(frame -> frame.contains("ThreadPoolExecutor.getTask")));
    }

    /** Neither a session nor a stack shows what it is doing, so a lock or a statement looks like a leak. */
    static boolean isUnseen(ConnectionView view) {
        Caller holder = view.connection().holder();
        return view.session() == null
                && (holder == null || (holder.alive() && holder.stack().isEmpty()));
    }

    static List<ServerSession> sessions(List<ConnectionView> views) {
        return views.stream()
                .map(ConnectionView::session)
                .filter(Objects::nonNull)
                .toList();
    }

    static List<BorrowRef> refs(List<ConnectionView> views) {
        return views.stream().map(ConnectionView::ref).toList();
    }
}
