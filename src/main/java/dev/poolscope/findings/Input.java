package dev.poolscope.findings;

import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.util.HowTo;
import dev.poolscope.util.Surface;
import java.util.List;
import java.util.Optional;

/** Something that a rule needs to know. */
enum Input {
    COUNTS,
    /** How fast connections come back, from the pool's timings or from its server. */
    TURNOVER,
    /** Which thread holds each connection. */
    THREADS,
    /** The sessions of its server. */
    SESSIONS,
    /** Which session belongs to which connection. */
    OWN_SESSIONS,
    /** Why a connection cannot be opened, from the pool's error or from the server's limits. */
    CONNECT_CAUSE,
    /** When its server ends the idle sessions of its login. */
    IDLE_LIMIT;

    static String noServer(Surface surface) {
        return "The pool's server is not known; " + HowTo.NAME_SERVER.on(surface) + ".";
    }

    /** Why this pool lacks it, and how to get it; empty if it is there. */
    Optional<String> whyMissing(PoolCase pool) {
        return switch (this) {
            case COUNTS -> counts(pool);
            case TURNOVER ->
                !pool.info().unknown().containsKey(Metric.RETURNS)
                                || pool.isListed()
                                || sessions(pool).isEmpty()
                        ? Optional.empty()
                        : Optional.of(
                                "This source does not show whether connections come back; attach to the application's"
                                        + " process, or " + HowTo.NAME_SERVER.on(pool.surface()) + ".");
            case THREADS ->
                pool.info().isPooler()
                        ? Optional.of("PgBouncer does not see threads; attach to the application behind it.")
                        : listing(pool);
            case SESSIONS -> sessions(pool);
            case IDLE_LIMIT ->
                pool.server()
                        .map(ServerState::limits)
                        .filter(_ -> pool.sessions().idleLimit().isEmpty())
                        .map(
                                _ -> "The server's idle limit for the pool's login cannot be seen, so its lifetime and"
                                        + " keepalive were not checked; use a monitor login that has no idle limit of its own, and may read the others'.");
            case OWN_SESSIONS -> listing(pool).or(() -> sessions(pool)).or(() -> ownSessions(pool));
            case CONNECT_CAUSE ->
                pool.info().reportsConnectFailures()
                                || pool.reading().fault() != null
                                || pool.server().isPresent()
                        ? Optional.empty()
                        : Optional.of(noServer(pool.surface()));
        };
    }

    /**
     * Whether the pool cannot be called fine without it. Where it can, {@link Suspicions} catches what the missing input
     * would have explained.
     */
    boolean isEssentialFor(PoolCase pool) {
        boolean stopped = pool.reading().canBeStarted();
        return switch (this) {
            case COUNTS -> !stopped;
            case SESSIONS -> !stopped && pool.wasGivenAServer();
            // Behind a proxy there are no sessions to match, but connections that come back are not all dead.
            case OWN_SESSIONS ->
                !stopped
                        && pool.wasGivenAServer()
                        && pool.isListed()
                        && !pool.history().hasHadReturns();
            // A source that times its borrows can list them, so the listing has failed.
            case THREADS -> !stopped && pool.reading().sample().has(Metric.OLDEST_BORROW);
            case IDLE_LIMIT -> pool.showsItsLifetime();
            case TURNOVER, CONNECT_CAUSE -> false;
        };
    }

    private static Optional<String> counts(PoolCase pool) {
        if (pool.reading().canBeStarted()) {
            return Optional.of("The pool is stopped; start it to have it checked.");
        }
        for (Metric metric : List.of(Metric.ACTIVE, Metric.MAX_SIZE)) {
            if (Double.isNaN(pool.now(metric))
                    && !(metric == Metric.MAX_SIZE && pool.info().isUnlimited())) {
                return Optional.of(pool.info()
                        .unknown()
                        .getOrDefault(metric, "The source gives no counts for the pool at the moment."));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> listing(PoolCase pool) {
        return pool.isListed()
                ? Optional.empty()
                : Optional.of(pool.observation().whyNotListed());
    }

    private static Optional<String> sessions(PoolCase pool) {
        ServerState server = pool.server().orElse(null);
        if (server == null) {
            return pool.placementDoubt()
                    .or(() -> Optional.of(
                            pool.wasGivenAServer()
                                    ? "The pool's server has not answered yet."
                                    : noServer(pool.surface())));
        } else if (server.fault() != null) {
            return Optional.of(server.fault().message());
        } else if (server.missingGrant() != null && !pool.isOnItsServer()) {
            return Optional.of("The monitor login cannot see the pool's sessions: " + server.missingGrant());
        }
        return Optional.empty();
    }

    private static Optional<String> ownSessions(PoolCase pool) {
        if (pool.isOnItsServer() || pool.views().isEmpty()) {
            return Optional.empty();
        }
        if (pool.views().stream().allMatch(view -> view.connection().isBetweenTransactions())) {
            return Optional.empty();
        } else if (pool.sessions().areBehindPooler()
                && pool.views().stream()
                        .allMatch(view -> view.connection().relay().isEmpty())) {
            return Optional.of(
                    "A pooler or proxy hides the pool's sessions; " + HowTo.ATTACH_POOLER.on(pool.surface()) + ".");
        }
        // A hosted connection has asked its server who it is, so a session that is missing there has ended.
        if (pool.id().isHosted()
                && pool.server().orElseThrow().missingGrant() == null
                && pool.views().stream().anyMatch(Input::knowsItsSession)) {
            return Optional.empty();
        }
        return Optional.of(
                "None of the pool's connections is among its server's sessions; either all are dead, or they go to"
                        + " another server or through a proxy.");
    }

    private static boolean knowsItsSession(ConnectionView view) {
        SessionClaim claim = view.connection().claim();
        return claim != null && claim.key().birth() != 0;
    }
}
