package dev.poolscope.analysis.findings;

import dev.poolscope.analysis.findings.Observation.Configured;
import dev.poolscope.history.Rollup;
import dev.poolscope.history.Timeline;
import dev.poolscope.model.Metric;
import dev.poolscope.model.PoolId;
import dev.poolscope.model.PoolInfo;
import dev.poolscope.model.PoolInspection;
import dev.poolscope.model.PoolReading;
import dev.poolscope.model.PooledConnection;
import dev.poolscope.model.Sample;
import dev.poolscope.model.ServerSession;
import dev.poolscope.model.ServerState;
import dev.poolscope.model.SessionClaim;
import dev.poolscope.model.SessionKey;
import dev.poolscope.model.Waiter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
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
    private static final long HABIT_SPAN_MS = 300_000;

    private final PoolReading reading;
    private final Observation observation;
    private final @Nullable ServerState server;
    private final Timeline timeline;
    private final FindingPolicy policy;
    private final Recent recent;
    private final List<Slot> slots;
    private final List<Slot> borrowed = new ArrayList<>();
    private final boolean onItsServer;
    private final Map<Input, Optional<String>> missing = new EnumMap<>(Input.class);

    /** {@code seenOnServer} says whether a connection of this pool was ever found among its server's sessions. */
    PoolCase(
            PoolReading reading,
            Observation observation,
            @Nullable ServerState server,
            Timeline timeline,
            FindingPolicy policy,
            boolean seenOnServer) {
        this.reading = reading;
        this.observation = observation;
        this.server = server;
        this.timeline = timeline;
        this.policy = policy;
        this.recent = Recent.of(timeline, reading, 2 * policy.millis(Threshold.CONFIRM_AFTER));
        this.slots = slots(observation.inspection(), server);
        boolean found = seenOnServer;
        for (Slot slot : slots) {
            found |= slot.session() != null;
            if (slot.inUse()) {
                borrowed.add(slot);
            }
        }
        this.onItsServer = found;
    }

    private static List<Slot> slots(@Nullable PoolInspection inspection, @Nullable ServerState server) {
        if (inspection == null) {
            return List.of();
        }
        // A server may have thousands of sessions, of which only this pool's are worth indexing.
        var byId = new HashMap<Long, List<ServerSession>>();
        for (PooledConnection connection : inspection.connections()) {
            if (connection.claim() != null) {
                byId.put(connection.claim().key().id(), new ArrayList<>(1));
            }
        }
        for (ServerSession session : server == null ? List.<ServerSession>of() : server.sessions()) {
            List<ServerSession> claimed = byId.get(session.key().id());
            if (claimed != null) {
                claimed.add(session);
            }
        }
        var slots = new ArrayList<Slot>();
        for (PooledConnection connection : inspection.connections()) {
            SessionClaim claim = connection.claim();
            slots.add(new Slot(
                    connection,
                    claim == null
                            ? null
                            : claim.findIn(byId.getOrDefault(claim.key().id(), List.of()))
                                    .orElse(null)));
        }
        return slots;
    }

    Optional<String> whyMissing(Input input) {
        return missing.computeIfAbsent(input, _ -> input.whyMissing(this));
    }

    /** Whether it has a fault, a caller who waits or fails, or a borrow that may be past a threshold. */
    boolean isTroubled() {
        long longBorrow = policy.longBorrowMillis();
        for (Slot slot : borrowed) {
            if (slot.connection().heldAtLeast() || !(slot.connection().heldMs() < longBorrow)) {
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

    Recent recent() {
        return recent;
    }

    long time() {
        return reading.sample().time();
    }

    double now(Metric metric) {
        return reading.sample().get(metric);
    }

    int maximum() {
        return (int) now(Metric.MAX_SIZE);
    }

    int total() {
        return (int) now(Metric.TOTAL);
    }

    int minimumIdle() {
        return (int) reading.sample().getOr(Metric.MIN_IDLE, 0);
    }

    /** What its samples add up to since it was last seen with a free connection or a return; looks back five minutes. */
    Sample sinceItStuck() {
        return Rollup.of(samplesOfLast(HABIT_SPAN_MS).reversed().stream()
                .takeWhile(sample ->
                        !(sample.get(Metric.RETURNS) > 0 || sample.get(Metric.ACTIVE) < sample.get(Metric.MAX_SIZE)))
                .toList());
    }

    List<Sample> samplesOfLast(long millis) {
        var samples = new ArrayList<Sample>();
        timeline.scan(id(), time() - millis, time(), samples::add);
        return samples;
    }

    Sample summaryOfLast(long millis) {
        return timeline.summary(id(), time() - millis, time());
    }

    /** Twice what its borrows have lately taken. An application that returns connections after long holds is not leaking. */
    double longUsualBorrowMs() {
        Sample past = summaryOfLast(HABIT_SPAN_MS);
        return 2 * past.getOr(Metric.USAGE_P50, past.getOr(Metric.USAGE_MEAN, 0));
    }

    boolean hasHistoryOf(long millis) {
        return timeline.summary(id(), time() - 2 * millis, time() - millis).has(Metric.ACTIVE);
    }

    /** The threshold that applies now. */
    long limit(Threshold threshold) {
        return recent.isStarving() ? policy.urgentMillis(threshold) : policy.millis(threshold);
    }

    boolean isListed() {
        return observation.inspection() != null;
    }

    boolean isOnItsServer() {
        return onItsServer;
    }

    List<Slot> slots() {
        return slots;
    }

    List<Slot> borrowed() {
        return borrowed;
    }

    List<Waiter> waiters() {
        PoolInspection inspection = observation.inspection();
        return inspection == null ? List.of() : inspection.waiters();
    }

    /** The borrowed connections whose holder is itself in the queue for another. */
    List<Slot> heldByWaiters() {
        Set<Long> waiting =
                waiters().stream().map(waiter -> waiter.caller().threadId()).collect(Collectors.toSet());
        return borrowed().stream()
                .filter(slot -> waiting.contains(slot.holderId()))
                .toList();
    }

    /** The sessions of its borrowed connections; where those cannot be told, and it starves, all that may be its own. */
    List<ServerSession> workingSessions() {
        if (onItsServer) {
            return borrowed().stream()
                    .map(Slot::session)
                    .filter(Objects::nonNull)
                    .toList();
        }
        return server == null || !recent.isStarving() ? List.of() : LikelySessions.of(reading, server);
    }

    /** Whether that many of {@link #workingSessions} explain its queue. Others' sessions must not be blamed for it. */
    boolean isHeldUpBy(int sessions) {
        if (onItsServer) {
            return isLargeShare(sessions);
        }
        Sample total = recent.total();
        boolean flowing = total.get(Metric.RETURNS) >= maximum()
                && total.get(Metric.USAGE_MEAN) < policy.urgentMillis(Threshold.SLOW_SQL_AFTER);
        return now(Metric.ACTIVE) >= maximum()
                && !flowing
                && isLargeShare(sessions)
                && 3 * sessions >= workingSessions().size();
    }

    List<Slot> slotsOf(List<ServerSession> sessions) {
        Set<SessionKey> keys = sessions.stream().map(ServerSession::key).collect(Collectors.toSet());
        return slots.stream()
                .filter(slot ->
                        slot.session() != null && keys.contains(slot.session().key()))
                .toList();
    }

    /** Whether that many connections are enough to explain a queue. */
    boolean isLargeShare(int connections) {
        return connections > 0 && 3 * connections >= maximum();
    }

    OptionalInt freeSlots() {
        String database = slots.stream()
                .map(Slot::session)
                .filter(Objects::nonNull)
                .map(ServerSession::database)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return server == null ? OptionalInt.empty() : server.freeSlots(info().user(), database);
    }
}
