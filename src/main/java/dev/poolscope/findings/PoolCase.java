package dev.poolscope.findings;

import dev.poolscope.findings.Observation.Configured;
import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.Waiter;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Surface;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that the rules may know about one pool at one moment. */
final class PoolCase {

    private final PoolReading reading;
    private final Observation observation;
    private final @Nullable ServerState server;
    private final PoolHistory history;
    private final FindingPolicy policy;
    private final Recent recent;
    private final ConnectionTime connectionTime;
    private final List<ConnectionView> borrowed = new ArrayList<>();
    private final PoolSessions sessions;
    private final Fleet fleet;
    private final boolean onItsServer;
    private final Map<Input, Optional<String>> missing = new EnumMap<>(Input.class);

    /** {@code seenOnServer} says whether a connection of this pool was ever found among its server's sessions. */
    PoolCase(
            PoolReading reading,
            Observation observation,
            @Nullable ServerState server,
            Fleet fleet,
            Timeline timeline,
            FindingPolicy policy,
            boolean seenOnServer) {
        this.reading = reading;
        this.observation = observation;
        this.server = server;
        this.history = new PoolHistory(timeline, reading.id(), reading.sample().time());
        this.policy = policy;
        this.recent = Recent.of(timeline, reading, 2 * policy.millis(Threshold.CONFIRM_AFTER));
        this.fleet = fleet;
        Observation.Listing listing = observation.listing();
        this.connectionTime = new ConnectionTime(listing == null ? ConnectionTime.NONE : listing.time(), code());
        this.sessions = new PoolSessions(
                server, SessionMatcher.Pool.of(reading, listing == null ? List.of() : listing.connections()));
        boolean found = seenOnServer && sessions.areVisible();
        for (ConnectionView view : views()) {
            found |= view.session() != null;
            if (view.inUse()) {
                borrowed.add(view);
            }
        }
        this.onItsServer = found;
    }

    Optional<String> whyMissing(Input input) {
        return missing.computeIfAbsent(input, _ -> input.whyMissing(this));
    }

    /** Whether it has a fault, a caller who waits or fails, or a borrow that may be past a threshold. */
    boolean isTroubled() {
        long longBorrow = policy.longBorrowMillis();
        for (ConnectionView view : borrowed) {
            if (view.connection().heldAtLeast() || !(view.connection().heldMs() < longBorrow)) {
                return true;
            }
        }
        return reading.fault() != null
                || Recent.showsStarvation(recent.total())
                || !waiters().isEmpty();
    }

    PoolId id() {
        return reading.id();
    }

    PoolInfo info() {
        return reading.info();
    }

    PoolReading reading() {
        return reading;
    }

    Observation observation() {
        return observation;
    }

    Optional<Configured> configured() {
        return Optional.ofNullable(observation.configured());
    }

    Optional<ServerState> server() {
        return Optional.ofNullable(server);
    }

    FindingPolicy policy() {
        return policy;
    }

    Surface surface() {
        return fleet.surface();
    }

    PoolHistory history() {
        return history;
    }

    PoolSessions sessions() {
        return sessions;
    }

    ApplicationCode code() {
        Observation.Listing listing = observation.listing();
        return listing == null ? ApplicationCode.DEFAULT : listing.code();
    }

    ConnectionTime connectionTime() {
        return connectionTime;
    }

    SessionLog sessionLog() {
        return fleet.log();
    }

    /** The session that this connection had, if it was seen to end while idle. */
    Optional<SessionLog.Ended> endedSession(ConnectionView view) {
        return Optional.ofNullable(view.connection().claim())
                .flatMap(claim -> fleet.log().endedIdle(claim.key().id()));
    }

    /** The borrowed connection that is proven to be this session, in whichever pool. */
    Optional<Borrower> borrowerOf(ServerSession session) {
        Optional<Borrower> own = sessions.viewsOf(List.of(session)).stream()
                .filter(view -> view.inUse() && !view.isLikely())
                .findFirst()
                .map(view -> new Borrower(info(), view, observation.closable()));
        // Behind a pooler's connection there is an application's, which has the code.
        return own.filter(_ -> !info().isPooler())
                .or(() -> fleet.borrower().apply(session))
                .or(() -> own);
    }

    /** The server that its sessions were looked for on, which behind a pooler may be the pooler's and not its own. */
    @Nullable
    String serverName() {
        return server == null ? info().server() : server.name();
    }

    Recent recent() {
        return recent;
    }

    long time() {
        return reading.sample().time();
    }

    double now(Metric metric) {
        return reading.sample().get(metric);
    }

    /** Out of reach for a pool that has none. */
    int maximum() {
        return info().isUnlimited() ? 100 * Setting.LARGEST_POOL : (int) now(Metric.MAX_SIZE);
    }

    int total() {
        return (int) now(Metric.TOTAL);
    }

    /** The threshold that applies now. */
    long limit(Threshold threshold) {
        return recent.isStarving() ? policy.urgentMillis(threshold) : policy.millis(threshold);
    }

    /** Callers have been starving, and the pool has not emptied since. */
    boolean isStarvingNow() {
        return recent.isStarving() && (Recent.showsStarvation(reading.sample()) || now(Metric.ACTIVE) > 0);
    }

    boolean isListed() {
        return observation.listing() != null;
    }

    boolean isOnItsServer() {
        return onItsServer;
    }

    List<ConnectionView> views() {
        return sessions.views();
    }

    List<ConnectionView> borrowed() {
        return borrowed;
    }

    List<Waiter> waiters() {
        Observation.Listing listing = observation.listing();
        return listing == null ? List.of() : listing.waiters();
    }

    /** The borrowed connections whose holder is itself in the queue for another. */
    List<ConnectionView> heldByWaiters() {
        Set<Long> waiting =
                waiters().stream().map(waiter -> waiter.caller().threadId()).collect(Collectors.toSet());
        return borrowed().stream()
                .filter(view -> waiting.contains(Holders.threadId(view)))
                .toList();
    }

    /** The sessions of its borrowed connections. If those are unknown and callers wait, all its likely sessions. */
    List<ServerSession> workingSessions() {
        if (onItsServer) {
            return borrowed().stream()
                    .map(ConnectionView::session)
                    .filter(Objects::nonNull)
                    .toList();
        }
        // Behind a pooler, the sessions of its login may all be working for other pools.
        return recent.isStarving() && !connectionTime.isMostlyOutsideDatabase() ? sessions.likely() : List.of();
    }

    /** Whether the user named a server for it, even one that its sessions turned out not to be on. */
    boolean wasGivenAServer() {
        return server != null || info().server() != null || placementDoubt().isPresent();
    }

    /** Why the server that was named for it is wrong, or not shown to be right. */
    Optional<String> placementDoubt() {
        return Optional.ofNullable(fleet.snapshot().placement(reading).doubt());
    }

    /** Whether that many of {@link #workingSessions} explain its queue. Others' sessions must not be blamed for it. */
    boolean isHeldUpBy(int count) {
        if (onItsServer) {
            return isLargeShare(count);
        }
        Sample total = recent.total();
        boolean flowing = total.get(Metric.RETURNS) >= maximum()
                && total.get(Metric.USAGE_MEAN) < policy.urgentMillis(Threshold.SLOW_SQL_AFTER);
        return now(Metric.ACTIVE) >= maximum()
                && !flowing
                && isLargeShare(count)
                && 3 * count >= workingSessions().size();
    }

    /** Whether that many callers in the queue, on average, are more than chance. */
    boolean isLongQueue(double waiting) {
        return waiting >= Math.max(0.75, 0.2 * maximum());
    }

    /** Whether that many connections are enough to explain a queue. */
    boolean isLargeShare(int connections) {
        return connections > 0 && 3 * connections >= maximum();
    }

    /** Whether the workspace defines the pool, so that its settings can be changed from here. */
    boolean isEditable() {
        return id().isHosted();
    }

    boolean showsItsLifetime() {
        PoolLibrary library = info().library();
        return library == PoolLibrary.HIKARI
                ? info().knows(Setting.MAX_LIFETIME)
                : library != null && !Double.isNaN(library.description().longestIdleMs(info().settings()));
    }

    /** See {@link GrowthRoom}. */
    OptionalInt roomToGrow() {
        return server == null ? OptionalInt.empty() : GrowthRoom.of(info(), sessions, server, fleet.snapshot());
    }
}
