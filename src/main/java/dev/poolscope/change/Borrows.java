package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.HowTo;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The borrows that a change names, each with its connection and proven session as they are now. */
final class Borrows {
    static final String OVER = "That borrow was already over, so whoever has the connection now was left alone.";

    final PoolRegistry registry;
    final PoolId pool;
    final ConnectionClosing closing;
    final @Nullable ServerLink link;
    /** Those that are still current. */
    final List<ConnectionView> found = new ArrayList<>();

    private final Map<String, Optional<String>> refusals = new HashMap<>();
    private final List<BorrowRef> wanted;
    private final ConnectionListing listing;
    private final @Nullable ServerState server;
    private final @Nullable PoolInfo info;
    private final boolean clientsAreListed;

    Borrows(PoolRegistry registry, List<BorrowRef> wanted) {
        this.wanted = wanted.stream().distinct().toList();
        pool = wanted.getFirst().pool();
        closing = registry.capability(pool, ConnectionClosing.class).orThrow();
        listing = registry.capability(pool, ConnectionListing.class).orThrow();
        this.registry = registry;
        PoolInspection now = registry.inspect(pool, false);
        server = now.server();
        link = server == null ? null : registry.link(server.name()).orElse(null);
        Set<BorrowRef> refs = Set.copyOf(wanted);
        now.views().stream().filter(view -> refs.contains(view.ref())).forEach(found::add);
        info = registry.info(pool).orElse(null);
        clientsAreListed = now.views().stream().anyMatch(view -> poolerOf(view).isPresent());
        if (!found.stream().allMatch(ConnectionView::inUse)) {
            var _ = gently();
        }
    }

    /** For a change that must not cut a holder off. */
    Borrows gently() {
        closing.whyOnlyByForce().ifPresent(reason -> {
            throw new BadInputException(reason);
        });
        return this;
    }

    /** As in "connection 7 of orders" or "3 connections of orders". */
    String describe() {
        return (wanted.size() == 1
                        ? "connection " + wanted.getFirst().connection()
                        : Words.count(wanted.size(), "connection"))
                + " of " + pool;
    }

    /** The pooler's source, if its console proves which of its clients this connection is. */
    static Optional<String> poolerOf(ConnectionView view) {
        return view.connection().relay().filter(SessionClaim.Relay::proven).map(SessionClaim.Relay::source);
    }

    /** Whether the pooler lists the pool's other connections as its clients, and no longer this one. */
    boolean wasDroppedByPooler(ConnectionView view) {
        return clientsAreListed
                && view.connection().viaPooler()
                && view.connection().client().isPresent()
                && view.connection().relay().isEmpty();
    }

    /** Why a connection has no proven session. */
    String whyUnproven() {
        if (server == null) {
            return "no server is set for this pool";
        }
        Fault fault = server.fault();
        if (fault != null) {
            return "the monitor connection is down: " + fault.message().replaceFirst("\\.$", "");
        }
        if (found.stream()
                .anyMatch(view -> view.connection().viaPooler()
                        && view.connection().relay().isEmpty())) {
            return registry.poolerOf(pool).isPresent()
                    ? "PgBouncer's console shows no client that is this connection"
                    : "a pooler hides which session serves it (" + HowTo.ATTACH_POOLER.on(registry.surface()) + ")";
        }
        boolean hidden = server.missingGrant() != null
                && sessionsOfSameLogin().anyMatch(session -> session.state() == ServerSession.State.HIDDEN);
        return "no session on " + server.name() + " is shown to be this connection's"
                + (hidden
                        ? " (to see other users' sessions: " + server.missingGrant() + ")"
                        : ", as happens through a proxy or address translation");
    }

    /** Sessions of the pool's login that others wait for. Nothing shows which connection, or which pool, they serve. */
    List<ServerSession> blockersOfSameLogin() {
        if (server == null) {
            return List.of();
        }
        Set<Long> blockers = server.sessions().stream()
                .flatMap(session -> session.blockers().stream())
                .collect(Collectors.toSet());
        return sessionsOfSameLogin()
                .filter(session -> blockers.contains(session.key().id()))
                .toList();
    }

    private Stream<ServerSession> sessionsOfSameLogin() {
        if (server == null || info == null) {
            return Stream.empty();
        }
        var matcher = new SessionMatcher(server);
        SessionMatcher.Pool login = SessionMatcher.Pool.of(info, 0, List.of());
        return server.sessions().stream().filter(session -> matcher.couldBelong(session, login));
    }

    /** The right that the monitor login lacks for ending this session, as a clause. It blocks. */
    Optional<String> whyNotAllowed(ServerSession session) {
        ServerLink monitor = Objects.requireNonNull(link);
        return refusals.computeIfAbsent(String.valueOf(session.user()), monitor::whyNotSignal);
    }

    Set<String> idsInPool() {
        return listing.connections(false).stream()
                .map(connection -> connection.ref().connection())
                .collect(Collectors.toSet());
    }

    /** Joins the results in the order requested. A borrow without a result had already ended. */
    Outcome outcome(String action, String pastTense, Map<BorrowRef, Outcome> results) {
        List<Outcome> parts = wanted.stream()
                .map(ref -> results.getOrDefault(ref, part(ref, JournalEntry.Status.SKIPPED, OVER)))
                .toList();
        return Outcome.of(
                action,
                parts,
                pastTense + " " + Words.count(Outcome.count(parts, JournalEntry.Status.DONE), "connection"));
    }

    static Outcome part(BorrowRef ref, JournalEntry.Status status, String result) {
        return new Outcome("Connection " + ref.connection(), status, result);
    }
}
