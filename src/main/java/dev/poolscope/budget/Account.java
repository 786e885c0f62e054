package dev.poolscope.budget;

import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.SessionMatcher;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects what counts against one server or PgBouncer, then works out its limits. */
final class Account {
    private final String name;
    private final @Nullable ServerState state;
    private final @Nullable Pooler pooler;
    private final SessionMatcher matcher;
    private final Map<String, List<Member>> replicas = new LinkedHashMap<>();
    private final Map<String, List<Member>> bySource = new LinkedHashMap<>();
    private final List<PoolLine> sources = new ArrayList<>();
    private final List<Verdict.Gap> gaps = new ArrayList<>();

    Account(String name, @Nullable ServerState state, @Nullable Pooler pooler) {
        this.name = name;
        this.state = state;
        this.pooler = pooler;
        matcher = new SessionMatcher(state);
    }

    /** Pools with one {@code line} are replicas. */
    void add(String line, Member pool) {
        replicas.computeIfAbsent(line, _ -> new ArrayList<>()).add(pooler == null ? pool : pool.asClient());
        hold(pool);
    }

    void add(PoolLine wholeSource, List<Member> itsPools) {
        sources.add(wholeSource);
        itsPools.forEach(this::hold);
    }

    private void hold(Member pool) {
        bySource.computeIfAbsent(pool.reading().info().source(), _ -> new ArrayList<>())
                .add(pool);
    }

    void add(Verdict.Gap gap) {
        gaps.add(gap);
    }

    boolean hasPoolOf(String source) {
        return bySource.containsKey(source);
    }

    boolean isPooler() {
        return pooler != null;
    }

    boolean isWorthShowing() {
        return pooler == null || !replicas.isEmpty();
    }

    /** {@code replicaCounts} has the running replicas of each service's pool, on all servers. */
    ServerBudget close(WhatIf whatIf, Map<PoolId, Long> replicaCounts) {
        var lines = new ArrayList<>(sources);
        replicas.forEach((line, group) -> {
            PoolId service = group.getFirst().reading().info().serviceId();
            boolean whole = replicaCounts.getOrDefault(service, 0L) == group.size();
            lines.add(PoolLine.of(line, whole ? service : null, group, matcher, whatIf, isCertain(group)));
        });
        for (PoolLine line : lines) {
            if (line.upstream() != null && line.upstream().unbounded() != null) {
                gaps.add(new Verdict.Gap(line.name(), line.upstream().unbounded()));
            } else if (!line.pools().isEmpty() && !line.bounded()) {
                gaps.add(new Verdict.Gap(line.name(), "Its maximum is not known, so it may open more."));
            }
        }
        if (isBehindUnseenPooler()) {
            gaps.add(new Verdict.Gap(
                    name, "Its URL leads to a pooler, whose own limits are not seen; attach it too, as pgbouncer://."));
        }
        lines.sort(Comparator.comparingLong(PoolLine::ceiling).reversed().thenComparing(PoolLine::name));
        return pooler == null
                ? ofServer(List.copyOf(lines), whatIf)
                : ofPooler(List.copyOf(lines), pooler, new WhatIf(whatIf.replicas(), whatIf.overlap(), 0));
    }

    private boolean isCertain(List<Member> group) {
        return !isBehindUnseenPooler()
                && group.stream().noneMatch(pool -> pool.placement().isInDoubt() || mayBeShownTwice(pool));
    }

    private boolean isBehindUnseenPooler() {
        return state != null
                && state.limits() != null
                && state.limits().behindPooler()
                && sources.stream().allMatch(line -> line.upstream() == null);
    }

    /** Without the server's sessions, nothing tells a pool that two sources show from two pools that are alike. */
    private boolean mayBeShownTwice(Member pool) {
        return (state == null || state.fault() != null)
                && bySource.entrySet().stream()
                        .filter(source ->
                                source.getKey().compareTo(pool.reading().info().source()) < 0)
                        .flatMap(source -> source.getValue().stream())
                        .anyMatch(other ->
                                other.reading().info().looksLike(pool.reading().info()));
    }

    private ServerBudget ofPooler(List<PoolLine> lines, Pooler front, WhatIf whatIf) {
        List<Cap> caps =
                front.limits().stream().map(limit -> clientCap(limit, lines)).toList();
        return new ServerBudget(
                name,
                "PgBouncer",
                null,
                lines,
                relevant(caps),
                OptionalInt.of(caps.getFirst().others()),
                List.copyOf(gaps),
                whatIf);
    }

    private static Cap clientCap(Pooler.ClientCap cap, List<PoolLine> lines) {
        var owner = new SessionLogin(cap.user(), cap.database());
        int own = lines.stream()
                .filter(line -> line.isUnder(owner))
                .mapToInt(PoolLine::open)
                .sum();
        return Cap.of(cap.subject(), owner, cap.limit(), cap.explanation(), lines, cap.clients() - own);
    }

    private ServerBudget ofServer(List<PoolLine> lines, WhatIf whatIf) {
        List<ServerSession> others = unclaimed();
        ServerLimits limits = state == null ? null : state.limits();
        var caps = new ArrayList<Cap>();
        if (whatIf.limit() > 0) {
            String real = limits == null
                    ? "the real limit is not known"
                    : "the real limit is " + limits.usable() + ", " + limits.explanation();
            caps.add(cap("the server", Cap.EVERYONE, whatIf.limit(), "a what-if; " + real, lines, others));
        } else if (limits != null) {
            caps.add(cap("the server", Cap.EVERYONE, limits.usable(), limits.explanation(), lines, others));
        }
        if (limits != null) {
            new TreeMap<>(limits.perUser())
                    .forEach((user, limit) -> caps.add(cap(
                            "user " + user,
                            new SessionLogin(user, null),
                            limit,
                            "the limit of user " + user,
                            lines,
                            others)));
            new TreeMap<>(limits.perDatabase())
                    .forEach((database, limit) -> caps.add(cap(
                            "database " + database,
                            new SessionLogin(null, database),
                            limit,
                            "the limit of database " + database,
                            lines,
                            others)));
        }
        // The monitor's own session is always among them, so none at all means that they are hidden.
        OptionalInt unclaimed =
                state == null || state.sessions().isEmpty() || !state.unseen().isEmpty()
                        ? OptionalInt.empty()
                        : OptionalInt.of((int) others.stream()
                                .filter(session -> !SessionMatcher.isMonitor(session))
                                .count());
        return new ServerBudget(
                name,
                state == null ? "" : state.product(),
                state,
                lines,
                relevant(caps),
                unclaimed,
                List.copyOf(gaps),
                whatIf);
    }

    private static List<Cap> relevant(List<Cap> caps) {
        return caps.stream()
                .filter(cap -> cap.isOverall() || cap.ceiling() > 0 || cap.isUndecided())
                .toList();
    }

    private List<ServerSession> unclaimed() {
        Map<Boolean, List<Member>> byWhetherFound = bySource.values().stream()
                .flatMap(List::stream)
                .filter(pool ->
                        pool.placement().open() > 0 || pool.reading().id().isHosted())
                .collect(Collectors.partitioningBy(
                        pool -> !pool.placement().logins().isEmpty()));
        var rest = new ArrayList<>(matcher.unclaimed(Objects.requireNonNull(byWhetherFound.get(false)).stream()
                .map(Member::stated)
                .toList()));
        Objects.requireNonNull(byWhetherFound.get(true)).stream()
                .map(Member::placement)
                .sorted(Comparator.comparingInt(found -> found.logins().size()))
                .forEach(found -> take(rest, found.logins(), found.open()));
        return rest;
    }

    private static void take(List<ServerSession> from, Set<SessionLogin> logins, int wanted) {
        for (int i = from.size() - 1; i >= 0 && wanted > 0; i--) {
            ServerSession session = from.get(i);
            if (logins.contains(SessionLogin.of(session))
                    && session.state() != ServerSession.State.ENDING
                    && !SessionMatcher.isMonitor(session)) {
                from.remove(i);
                wanted--;
            }
        }
    }

    private static Cap cap(
            String subject,
            SessionLogin owner,
            int limit,
            String explanation,
            List<PoolLine> lines,
            List<ServerSession> others) {
        long held = others.stream()
                .filter(session -> SessionLogin.of(session).isUnder(owner))
                .count();
        return Cap.of(subject, owner, limit, explanation, lines, held);
    }
}
