package dev.poolscope.findings;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Surface;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A pool whose true condition is known, as some source and some monitor login would show it. A trouble began a minute
 * ago and takes the first half of the connections; of the others, one or two do ordinary work.
 *
 * @param neighbour whether another service of the same size, in another database, is stuck behind a lock
 */
record Situation(Trouble trouble, Source source, Sight sight, int size, boolean knowsLogin, boolean neighbour) {
    static final PoolId POOL = new PoolId("app", "orders");
    static final long BLOCKER = 900;
    static final long NEIGHBOURS_BLOCKER = 901;
    private static final double LONG_MS = 60_000;
    private static final long START = 1_700_000_000_000L;

    enum Trouble {
        NONE(null),
        LEAK(FindingKind.LEAK),
        LOCK(FindingKind.LOCK_WAIT),
        SLOW_SQL(FindingKind.SLOW_SQL),
        OPEN_TRANSACTION(FindingKind.IDLE_IN_TRANSACTION),
        TOO_SMALL(FindingKind.TOO_SMALL);

        final @Nullable FindingKind kind;

        Trouble(@Nullable FindingKind kind) {
            this.kind = kind;
        }
    }

    enum Source {
        AGENT,
        AGENT_ATTACHED_LATE,
        AGENT_THAT_CANNOT_LIST,
        METRICS,
        PARTIAL_METRICS,
        JMX,
        NO_COUNTS,
        STALE,
        NO_READABLE_POOL
    }

    enum Sight {
        NO_SERVER,
        WHOLE,
        REFUSED,
        NO_GRANT,
        THROUGH_A_POOLER,
        ADDRESS_TRANSLATED
    }

    /** The diagnosis after so many seconds of watching. */
    Diagnosis after(int seconds) {
        var history = new History();
        var diagnostician = new Diagnostician(history, Surface.COMMAND_LINE);
        Diagnosis last = Diagnosis.EMPTY;
        for (int second = 0; second <= seconds; second++) {
            FleetSnapshot snapshot = snapshot(second);
            snapshot.pools().forEach(pool -> history.append(pool.id(), pool.sample()));
            for (var look : diagnostician.choose(snapshot, snapshot.time(), FindingPolicy.DEFAULT)) {
                var observation = new Observation(listing(second), "Not listed.", true, true, null, "No file.");
                diagnostician.examine(look.pool(), observation, server(), snapshot.time(), FindingPolicy.DEFAULT);
            }
            last = diagnostician.conclude(snapshot, snapshot.time(), FindingPolicy.DEFAULT);
        }
        return last;
    }

    private int stuck() {
        return trouble == Trouble.NONE || trouble == Trouble.TOO_SMALL ? 0 : (size + 1) / 2;
    }

    private int active(int second) {
        return trouble == Trouble.TOO_SMALL ? size : stuck() + 1 + second % 2;
    }

    private boolean isAgent() {
        return source.compareTo(Source.AGENT_THAT_CANNOT_LIST) <= 0;
    }

    private double heldMs(int index, int second) {
        return index >= stuck() ? 10 : 1_000.0 * second + (source == Source.AGENT_ATTACHED_LATE ? 0 : LONG_MS);
    }

    private FleetSnapshot snapshot(int second) {
        long time = START + 1_000L * second;
        String server = sight == Sight.NO_SERVER ? null : "main";
        SourceKind kind = isAgent() ? SourceKind.AGENT : source == Source.JMX ? SourceKind.JMX : SourceKind.METRICS;
        var info = new PoolInfo(
                        POOL,
                        kind,
                        server,
                        knowsLogin ? "jdbc:postgresql://db/shop" : null,
                        knowsLogin ? "app" : null,
                        PoolSettings.DEFAULTS,
                        source == Source.JMX ? Map.of(Metric.RETURNS, "JMX has none.") : Map.of(),
                        Map.of())
                .withLibrary(PoolLibrary.HIKARI);
        var reading = new PoolReading(
                info,
                source == Source.STALE ? PoolReading.Phase.STALE : PoolReading.Phase.RUNNING,
                sample(time, second),
                null);
        List<Verdict.Gap> gaps =
                source == Source.PARTIAL_METRICS ? List.of(new Verdict.Gap("app", "A store is down.")) : List.of();
        ServerState state = server();
        return new FleetSnapshot(
                time,
                source == Source.NO_READABLE_POOL ? List.of() : List.of(reading),
                state == null ? List.of() : List.of(state),
                List.of(new SourceStatus("app", kind, time, null, server, null, gaps)));
    }

    private Sample sample(long time, int second) {
        Sample.Builder sample = Sample.at(time);
        if (source == Source.STALE || source == Source.NO_COUNTS) {
            return sample.build();
        }
        int active = active(second);
        sample.set(Metric.ACTIVE, active)
                .set(Metric.IDLE, size - active)
                .set(Metric.WAITING, trouble == Trouble.TOO_SMALL ? size : 0)
                .set(Metric.TOTAL, size)
                .set(Metric.MAX_SIZE, size)
                .set(Metric.MIN_IDLE, size);
        if (source != Source.JMX) {
            int borrows = 50 * (active - stuck());
            sample.set(Metric.INTERVAL, 1_000)
                    .set(Metric.BORROWS, borrows)
                    .set(Metric.RETURNS, borrows)
                    .set(Metric.TIMEOUTS, 0)
                    .set(Metric.USAGE_MEAN, 20);
        }
        return (isAgent() ? sample.set(Metric.OLDEST_BORROW, heldMs(0, second)) : sample).build();
    }

    private Observation.@Nullable Listing listing(int second) {
        if (source != Source.AGENT && source != Source.AGENT_ATTACHED_LATE) {
            return null;
        }
        return new Observation.Listing(
                IntStream.range(0, size)
                        .mapToObj(index -> connection(index, second))
                        .toList(),
                List.of());
    }

    private PooledConnection connection(int index, int second) {
        boolean inUse = index < active(second);
        boolean unseen = index < stuck() && source == Source.AGENT_ATTACHED_LATE;
        String frame = trouble == Trouble.LOCK || trouble == Trouble.SLOW_SQL
                ? "org.postgresql.core.PGStream.receiveChar(PGStream.java:1)"
                : "shop.Orders.place(Orders.java:1)";
        // A pooler makes the id up.
        long id = sight == Sight.THROUGH_A_POOLER ? 7_000_000 + index : 100 + index;
        return new PooledConnection(
                new BorrowRef(POOL, "c" + index, 1),
                inUse,
                10 * LONG_MS,
                inUse ? heldMs(index, second) : Double.NaN,
                unseen,
                false,
                inUse && !unseen ? new Caller(index, "worker-" + index, true, List.of(frame)) : null,
                List.of(),
                new SessionClaim(
                        new SessionKey(id, 0, 0), (sight == Sight.ADDRESS_TRANSLATED ? 30_000 : 40_100) + index));
    }

    private @Nullable ServerState server() {
        if (sight == Sight.NO_SERVER) {
            return null;
        } else if (sight == Sight.REFUSED) {
            return ServerState.failed("main", "id", new Fault(Fault.Kind.BAD_LOGIN, "The password was refused."));
        }
        var sessions = new ArrayList<ServerSession>();
        for (int index = 0; index < size; index++) {
            State state = index >= stuck() || trouble == Trouble.LEAK
                    ? State.IDLE
                    : trouble == Trouble.OPEN_TRANSACTION ? State.IDLE_IN_TRANSACTION : State.ACTIVE;
            List<Long> blockers = index < stuck() && trouble == Trouble.LOCK ? List.of(BLOCKER) : List.of();
            sessions.add(session(100 + index, "app", "shop", state, blockers, index < stuck() ? LONG_MS : 5));
            if (neighbour) {
                sessions.add(
                        session(500 + index, "billing", "books", State.ACTIVE, List.of(NEIGHBOURS_BLOCKER), LONG_MS));
            }
        }
        if (trouble == Trouble.LOCK) {
            sessions.add(session(BLOCKER, "dba", "shop", State.IDLE_IN_TRANSACTION, List.of(), LONG_MS));
        }
        if (neighbour) {
            sessions.add(session(NEIGHBOURS_BLOCKER, "dba", "books", State.IDLE_IN_TRANSACTION, List.of(), LONG_MS));
        }
        var limits = new ServerLimits(usable(), "max_connections", Map.of(), Map.of());
        return new ServerState(
                "main",
                "id",
                "PostgreSQL 15",
                limits,
                sessions,
                sight == Sight.NO_GRANT ? "GRANT pg_monitor" : null,
                null,
                null);
    }

    int usable() {
        return (neighbour ? 2 * size + 1 : size) + 6;
    }

    private ServerSession session(long id, String user, String database, State state, List<Long> blockers, double ms) {
        return sight == Sight.NO_GRANT
                ? new ServerSession(
                        new SessionKey(id, 0, 0),
                        user,
                        database,
                        "",
                        null,
                        0,
                        State.HIDDEN,
                        null,
                        null,
                        List.of(),
                        Double.NaN,
                        Double.NaN)
                : new ServerSession(
                        new SessionKey(id, 0, 1),
                        user,
                        database,
                        "",
                        "10.0.0.1",
                        40_000 + (int) id,
                        state,
                        null,
                        null,
                        blockers,
                        ms,
                        state == State.IDLE ? Double.NaN : ms);
    }
}
