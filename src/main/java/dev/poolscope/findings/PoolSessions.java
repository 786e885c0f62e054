package dev.poolscope.findings;

import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.Vendor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pool as its server sees it: its sessions, its login and that login's limits. */
final class PoolSessions {
    private final @Nullable ServerState server;
    private final SessionMatcher matcher;
    private final SessionMatcher.Pool identity;
    private final List<ConnectionView> views;
    private @Nullable List<ServerSession> likely;

    PoolSessions(@Nullable ServerState server, SessionMatcher.Pool identity) {
        this.server = server;
        this.identity = identity;
        this.matcher = new SessionMatcher(server);
        // A hidden session tells nothing about its connection.
        this.views = matcher.views(identity).stream()
                .map(view -> view.sessionIs(ServerSession.State.HIDDEN)
                        ? ConnectionView.withoutSession(view.connection())
                        : view)
                .toList();
    }

    /** Each of the pool's connections, with its session if that is known. */
    List<ConnectionView> views() {
        return views;
    }

    /** Whether its connections have sessions only while a pooler lends them one. */
    boolean areBehindPooler() {
        return identity.connections().stream().anyMatch(PooledConnection::viaPooler);
    }

    /** The visible sessions that are proven or likely to be the pool's. */
    List<ServerSession> likely() {
        if (likely == null) {
            likely = matcher.sessionsOf(identity).stream()
                    .map(SessionMatcher.Tie::session)
                    .filter(session -> session.state() != ServerSession.State.HIDDEN)
                    .toList();
        }
        return likely;
    }

    /** The sessions that could be the pool's. They may raise a suspicion, but never a finding. */
    List<ServerSession> possible() {
        return server == null
                ? List.of()
                : server.sessions().stream()
                        .filter(session -> matcher.couldBelong(session, identity))
                        .toList();
    }

    /** Whether the server would show its sessions if they were there. */
    boolean areVisible() {
        return server != null
                && server.fault() == null
                && (server.missingGrant() == null
                        || (server.vendor().has(Vendor.Trait.LISTS_HIDDEN_SESSIONS)
                                && possible().stream()
                                        .noneMatch(session -> session.state() == ServerSession.State.HIDDEN)));
    }

    /** The pool's user as its server spells it; null if that is unknown. */
    @Nullable
    String user() {
        return likely().isEmpty()
                ? matcher.userOf(identity)
                : likely().getFirst().user();
    }

    @Nullable
    String database() {
        return likely().isEmpty() ? identity.database() : likely().getFirst().database();
    }

    /** When its server ends this login's idle sessions; zero for never, and empty if that cannot be seen. */
    Optional<Duration> idleLimit() {
        return Optional.ofNullable(server)
                .map(ServerState::limits)
                .flatMap(limits ->
                        limits.idle().of(identity.user() == null ? user() : matcher.userOf(identity), database()));
    }

    OptionalInt freeSlots() {
        return server == null ? OptionalInt.empty() : server.freeSlots(user(), database());
    }

    /** Whether each of these sessions is proven to be one of its connections'. */
    boolean areProven(List<ServerSession> sessions) {
        return viewsOf(sessions).stream().filter(view -> !view.isLikely()).count() == sessions.size();
    }

    List<ConnectionView> viewsOf(List<ServerSession> sessions) {
        Set<SessionKey> keys = sessions.stream().map(ServerSession::key).collect(Collectors.toSet());
        return views.stream()
                .filter(view ->
                        view.session() != null && keys.contains(view.session().key()))
                .toList();
    }
}
