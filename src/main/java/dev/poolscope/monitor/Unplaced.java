package dev.poolscope.monitor;

import dev.poolscope.pool.Placement;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.JdbcUrl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pool whose server is not decided yet. Its {@code info} still has the server that the user named. */
record Unplaced(PoolInfo info, @Nullable JdbcUrl url, SessionMatcher.Pool sessions) {
    PoolId id() {
        return info.id();
    }

    int open() {
        return sessions.open();
    }

    /** Equal for the pools of one source that use one server. */
    List<String> address() {
        return List.of(info.source(), url == null ? info.serviceId().name() : url.serverKey());
    }

    /** Whether the server of this pool would have been found by the sessions that its connections name. */
    boolean namesRealSessions() {
        List<PooledConnection> connections = sessions.connections();
        return !connections.isEmpty()
                && sessions.user() != null
                && connections.stream()
                        .map(PooledConnection::claim)
                        .allMatch(claim -> claim != null && !claim.viaPooler());
    }

    Placement elsewhere(String named) {
        return Placement.inDoubt(
                null,
                open(),
                named + " has none of this pool's sessions"
                        + (url == null ? "" : ", and its URL leads to " + url.address())
                        + "; name the server that it uses.");
    }

    /** A driver may close a leaked connection that has become garbage, while its pool goes on counting it. */
    String whyFewerSessions(String server) {
        List<PooledConnection> listed = sessions.connections();
        boolean mayBeLeaked = !info.listsEarlierBorrows()
                && listed.size() < open()
                && listed.stream().noneMatch(PooledConnection::viaPooler);
        return server + " has fewer sessions than this pool holds; "
                + (mayBeLeaked
                        ? "the pool goes on counting a leaked connection after its session has ended."
                        : "if a PgBouncer is in between, attach it too.");
    }
}
