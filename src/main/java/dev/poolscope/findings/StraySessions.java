package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sessions of one client that no pool holds. */
final class StraySessions {
    /** A pool opens its connections in one burst, so it takes sessions from this many different seconds. */
    private static final int MIN_SECONDS = 5;

    /** A session that has been idle since this soon after it opened was never reused. */
    private static final long FIRST_USE_MS = 2_000;

    /** What drivers and pools send by themselves. */
    private static final Pattern HOUSEKEEPING =
            Pattern.compile("(?is)\\s*(?:(?:set|show)\\b.*|select 1(?: from dual)?|;)?\\s*");

    private record Client(
            SessionLogin login,
            @Nullable String application,
            @Nullable String host) {
        static Client of(ServerSession session) {
            return new Client(SessionLogin.of(session), session.application(), session.clientHost());
        }

        @Override
        public String toString() {
            return login.user()
                    + (host == null ? "" : " at " + host)
                    + (application == null ? "" : " (" + application + ")");
        }
    }

    private final ServerState server;
    private final SessionLog log;
    private final FleetSnapshot fleet;
    private final List<PoolReading> pools;
    private final Map<SessionLogin, List<ServerSession>> byLogin;

    /** The server's own clock, as far as its sessions show it. */
    private final double serverTime;

    StraySessions(ServerState server, SessionLog log, FleetSnapshot fleet) {
        this.server = server;
        this.log = log;
        this.fleet = fleet;
        Set<String> names = fleet.servers().stream()
                .filter(other -> other.identity().equals(server.identity()))
                .map(ServerState::name)
                .collect(Collectors.toSet());
        pools = fleet.pools().stream()
                .filter(pool -> names.contains(pool.info().server()))
                .toList();
        serverTime = !server.vendor().has(Vendor.Trait.BIRTH_IS_TIME)
                ? Double.NaN
                : server.sessions().stream()
                        .mapToDouble(session -> session.key().birth() / 1_000.0 + session.stateMs())
                        .filter(Double::isFinite)
                        .max()
                        .orElse(Double.NaN);
        byLogin = server.sessions().stream()
                .filter(session -> !SessionMatcher.isMonitor(session) && session.state() != State.ENDING)
                .collect(Collectors.groupingBy(SessionLogin::of));
    }

    List<Finding> check() {
        var found = new ArrayList<Finding>();
        byLogin.forEach((login, sessions) -> {
            List<PoolReading> owners = pools.stream()
                    .filter(pool -> mayOwn(pool, sessions.getFirst()))
                    .toList();
            int unclaimed = sessions.size()
                    - owners.stream()
                            .mapToInt(pool -> fleet.placement(pool).open())
                            .sum();
            if (unclaimed > 0) {
                Map<Client, List<ServerSession>> clients = sessions.stream().collect(Collectors.groupingBy(Client::of));
                clients.forEach((client, own) -> abandoned(client, own, unclaimed, !owners.isEmpty())
                        .or(() -> clients.size() == 1 ? unexported(client, own, unclaimed, owners) : Optional.empty())
                        .ifPresent(found::add));
            }
        });
        return found;
    }

    private boolean mayOwn(PoolReading pool, ServerSession session) {
        Set<SessionLogin> logins = fleet.placement(pool).logins();
        return logins.isEmpty()
                ? new SessionMatcher(server).couldBelong(session, SessionMatcher.Pool.of(pool, List.of()))
                : logins.contains(SessionLogin.of(session));
    }

    /** NaN if unknown. */
    private double ageMs(ServerSession session) {
        return Double.isNaN(serverTime)
                ? log.arrival(session)
                        .map(time -> (double) (fleet.time() - time))
                        .orElse(Double.NaN)
                : serverTime - session.key().birth() / 1_000.0;
    }

    /** Sessions that were opened one after another, used once at most, and left. */
    private Optional<Finding> abandoned(
            Client client, List<ServerSession> sessions, int unclaimed, boolean besideAPool) {
        if (unclaimed < MIN_SECONDS) {
            return Optional.empty();
        }
        List<ServerSession> unused = sessions.stream()
                .filter(session -> session.state() != State.ACTIVE && ageMs(session) - session.stateMs() < FIRST_USE_MS)
                .sorted(Comparator.comparingDouble(this::ageMs))
                .limit(unclaimed)
                .toList();
        // An unused pool that renews its connections looks the same, but it runs no SQL, and does not grow.
        List<ServerSession> worked = unused.stream()
                .filter(session -> session.sql() != null
                        && !HOUSEKEEPING.matcher(session.sql()).matches())
                .toList();
        List<ServerSession> added = unused.stream()
                .filter(session -> log.arrival(session).isPresent())
                .toList();
        int free =
                server.freeSlots(client.login.user(), client.login.database()).orElse(Integer.MAX_VALUE);
        boolean grows = areSpread(added) && log.growth(client.login) >= MIN_SECONDS;
        if (!areSpread(worked) && !grows && !(unused.size() > free && besideAPool && areSpread(unused))) {
            return Optional.empty();
        }
        List<ServerSession> newest = unused.subList(0, Math.min(unused.size() - 1, 20));
        double gapMs = (ageMs(newest.getLast()) - ageMs(newest.getFirst())) / (newest.size() - 1);
        boolean goesOn = free > 0
                && free < Integer.MAX_VALUE
                && gapMs > 0
                && unused.getFirst().stateMs() < 3 * gapMs + FIRST_USE_MS;
        String summary = "%s has left %s open and unused%s%s."
                .formatted(
                        "User " + client,
                        Words.count(unused.size(), "session"),
                        besideAPool ? " beside its pool" : "",
                        goesOn
                                ? "; at one more every %s, the server will be full in about %s"
                                        .formatted(Durations.describe(gapMs), Durations.describe(free * gapMs))
                                : "");
        return draft(client, summary)
                .seriousIf(free == 0)
                .dueToServer(FindingKind.SERVER_FULL, "")
                .dueToServer(FindingKind.SERVER_FULL, String.valueOf(client.login.user()))
                .dueToServer(FindingKind.OVER_BUDGET, "")
                .fact("Free slots", free == Integer.MAX_VALUE ? "" : String.valueOf(free))
                .list("Sessions", unused, Wording::session)
                .lastStatement((worked.isEmpty() ? unused : worked).getFirst())
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Find the code that opens them, by its statement, and have it close them or borrow from a pool."
                                + " Smaller pools would only put the end off; an idle session timeout for this login bounds it.");
    }

    private boolean areSpread(List<ServerSession> sessions) {
        return sessions.stream()
                        .mapToLong(session -> (long) (ageMs(session) / 1_000))
                        .distinct()
                        .count()
                >= MIN_SECONDS;
    }

    /** The client of pools that are seen through their metrics has at least one more pool's worth of sessions. */
    private Optional<Finding> unexported(
            Client client, List<ServerSession> sessions, int unclaimed, List<PoolReading> owners) {
        int held = sessions.size() - unclaimed;
        if (held == 0
                || unclaimed < Math.max(MIN_SECONDS, held / owners.size())
                || !owners.stream()
                        .allMatch(pool -> pool.info().isFromExportedMetrics() && hasNoOtherLogin(pool, client.login))) {
            return Optional.empty();
        }
        String summary =
                "User %s has %s, and the pools that export metrics hold %d; the other %d likely belong to pools that export nothing."
                        .formatted(client, Words.count(sessions.size(), "session"), held, unclaimed);
        return draft(client, summary)
                .severity(Severity.NOTE)
                .list("Exported pools", owners, pool -> pool.id().toString())
                .advise(
                        BiggerPool.UNKNOWN,
                        "Register each pool under a poolName of its own, with setMetricRegistry(meterRegistry) before it"
                                + " starts; Spring Boot does so only for DataSource beans. Or attach to the process, which finds every pool.");
    }

    /** Metrics name no login, so it counts as the pool's only where no other has enough sessions. */
    private boolean hasNoOtherLogin(PoolReading pool, SessionLogin login) {
        return byLogin.entrySet().stream()
                .filter(other -> !other.getKey().equals(login)
                        && mayOwn(pool, other.getValue().getFirst()))
                .noneMatch(other ->
                        other.getValue().size() >= fleet.placement(pool).open());
    }

    private Draft draft(Client client, String summary) {
        return new Draft(FindingKind.STRAY_SESSIONS, null, server.name(), fleet.time(), summary)
                .topic(client + " in " + client.login.database());
    }
}
