package dev.poolscope.findings;

import dev.poolscope.findings.Debouncer.Standing;
import dev.poolscope.findings.Diagnosis.NotChecked;
import dev.poolscope.findings.Gaps.Gap;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Surface;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the rules round by round, on the pools that are due. Times named {@code now} are monotonic milliseconds. Not thread-safe.
 */
public final class Diagnostician {
    /** Causes come before their symptoms, since each rule sees what the ones before it found. */
    private static final List<Rule> RULES = List.of(
            new SuspendedRule(),
            new ServerFullRule(),
            new CannotConnectRule(),
            new ReadOnlyServerRule(),
            new LockWaitRule(),
            new PoolDeadlockRule(),
            new LeakRule(),
            new HeldOutsideSqlRule(),
            new IdleInTransactionRule(),
            new OpenTransactionRule(),
            new RepeatedSqlRule(),
            new SlowSqlRule(),
            new StuckInDriverRule(),
            new LongBorrowsRule(),
            new UnlistedBorrowsRule(),
            new StuckPoolRule(),
            new IdleClientsRule(),
            new NamedStatementsRule(),
            new DeadConnectionsRule(),
            new TooManyCallersRule(),
            new TooSmallRule(),
            new OversizedRule(),
            new IdleLimitRule(),
            new TestQueryRule(),
            new DriftRule());

    /**
     * A pool to look at.
     *
     * @param suspect whether its server should be read afresh, so that both sides show the same moment
     * @param withStacks only where a borrow is long, since stacks pause threads
     */
    public record Look(PoolReading pool, boolean suspect, boolean withStacks) {}

    private final Timeline timeline;
    private final Surface surface;
    private final LookScheduler scheduler = new LookScheduler();
    private final Map<PoolId, Watched> pools = new HashMap<>();
    private final WatchedBudgets budgets = new WatchedBudgets();

    private final WatchedThresholds levels = new WatchedThresholds();
    private final WatchedServers servers = new WatchedServers();
    private final ServiceFindings services = new ServiceFindings();
    private FleetSnapshot fleet = FleetSnapshot.EMPTY;

    private Map<String, String> silentSources = Map.of();
    /** Null when it has to be put together again, which is costly in a large fleet. */
    private @Nullable List<NotChecked> notChecked;

    public Diagnostician(Timeline timeline, Surface surface) {
        this.surface = surface;
        this.timeline = timeline;
    }

    public List<Look> choose(FleetSnapshot snapshot, long now, FindingPolicy policy) {
        fleet = snapshot;
        servers.update(snapshot);
        List<Look> looks = scheduler.choose(pools, snapshot, servers, now, policy);
        if (pools.size() > snapshot.pools().size()) {
            pools.keySet()
                    .retainAll(snapshot.pools().stream().map(PoolReading::id).collect(Collectors.toSet()));
            notChecked = null;
        }
        return looks;
    }

    private Watched watched(PoolId pool) {
        return pools.computeIfAbsent(pool, _ -> new Watched());
    }

    /** Runs the rules on one pool. */
    public void examine(
            PoolReading reading,
            Observation observation,
            @Nullable ServerState server,
            long now,
            FindingPolicy policy) {
        Watched watched = watched(reading.id());
        var found = new ArrayList<Finding>();
        var gaps = new ArrayList<Gap>();
        watched.checked = reading.phase() != PoolReading.Phase.STALE;
        if (watched.checked) {
            String name = reading.info().server();
            var around = new Fleet(fleet, servers.log(name), session -> borrower(server, session, now), surface);
            var pool = new PoolCase(reading, observation, server, around, timeline, policy, watched.seenOnServer);
            watched.seenOnServer =
                    pool.isOnItsServer() || (watched.seenOnServer && server != null && server.fault() != null);
            watched.views = pool.views();
            watched.server = pool.serverName();
            watched.closable = observation.closable();
            boolean troubled = pool.isTroubled();
            for (Rule rule : RULES) {
                Optional<String> whyNot = rule.whyNot(pool);
                if (whyNot.isPresent()) {
                    gaps.add(new Gap(rule.kind, whyNot.get()));
                } else if (troubled || rule.scope == Rule.Scope.ANY_POOL) {
                    rule.check(pool, found).ifPresent(found::add);
                }
            }
            watched.take(found, now, policy);
            weigh(pool, found, watched);
        } else {
            String reason = reading.fault() != null ? reading.fault().message() : "The pool's source does not answer.";
            watched.evidence = Verdict.missing(reading.id().toString(), reason);
            watched.suspicion = null;
            watched.findings.clear();
            RULES.forEach(rule -> gaps.add(new Gap(rule.kind, reason)));
        }
        watched.looked(now);
        if (!gaps.equals(watched.gaps)) {
            watched.gaps = gaps;
            notChecked = null;
        }
    }

    /** In an application's pool. A look from before the session's transaction began may show an earlier borrower. */
    private Optional<Borrower> borrower(@Nullable ServerState server, ServerSession session, long now) {
        for (PoolReading pool : fleet.pools()) {
            Watched watched = watched(pool.id());
            if (server == null
                    || !server.name().equals(watched.server)
                    || pool.info().isPooler()
                    || now - watched.lastLook > session.transactionMs()) {
                continue;
            }
            for (ConnectionView view : watched.views) {
                if (view.inUse()
                        && view.provenSession()
                                .filter(own -> own.key().equals(session.key()))
                                .isPresent()) {
                    return Optional.of(new Borrower(pool.info(), view, watched.closable));
                }
            }
        }
        return Optional.empty();
    }

    /** Notes what a verdict on this pool would rest on. */
    private static void weigh(PoolCase pool, List<Finding> found, Watched watched) {
        String name = pool.id().toString();
        boolean explained = found.stream().anyMatch(Suspicions::areExplainedBy);
        watched.evidence = Stream.of(Input.values())
                .flatMap(input -> pool.whyMissing(input).filter(_ -> input.isEssentialFor(pool)).stream())
                .findFirst()
                .or(() -> explained ? Optional.empty() : Suspicions.ofALeak(pool))
                .map(reason -> Verdict.missing(name, reason))
                .orElseGet(() -> Verdict.saw(name));
        // A finding may never be confirmed, so until it is raised it explains no queue and no failure.
        boolean raised =
                watched.findings.standing().stream().map(Standing::finding).anyMatch(Suspicions::areExplainedBy);
        Optional<String> suspicion =
                !explained ? Suspicions.ofAnIncident(pool) : raised ? Optional.empty() : Suspicions.ofSuffering(pool);
        watched.suspicion =
                suspicion.map(reason -> new Verdict.Gap(name, reason)).orElse(null);
    }

    /** Judges the servers' budgets, and gives all that stands now. */
    public Diagnosis conclude(FleetSnapshot snapshot, long now, FindingPolicy policy) {
        if (budgets.judge(snapshot, now, policy, surface)) {
            notChecked = null;
        }
        if (levels.judge(snapshot, now, policy)) {
            notChecked = null;
        }
        var others = new ArrayList<>(servers.judge(snapshot, now, policy));
        others.add(budgets.evidence(snapshot));
        var silent = new HashMap<String, String>();
        for (SourceStatus source : snapshot.sources()) {
            Fault fault = source.fault();
            source.gaps().forEach(gap -> others.add(Verdict.missing(gap.subject(), gap.reason())));
            if (source.isAttached()
                    && snapshot.pools().stream()
                            .noneMatch(pool -> pool.info().source().equals(source.name()))) {
                silent.put(
                        source.name(),
                        fault != null
                                ? fault.message()
                                : source.gaps().isEmpty()
                                        ? "It has no pool yet; one appears once the application has started it."
                                        : source.gaps().getFirst().reason());
                if (source.gaps().isEmpty()) {
                    others.add(Verdict.missing(source.name(), Objects.requireNonNull(silent.get(source.name()))));
                }
            }
        }
        if (notChecked == null || !silent.equals(silentSources)) {
            silentSources = silent;
            notChecked = allGaps();
        }
        var standing = new ArrayList<>(budgets.findings.standing());
        standing.addAll(servers.findings.standing());
        standing.addAll(levels.findings.standing());
        var byPool = new LinkedHashMap<PoolId, Verdict>();
        var suspicions = new ArrayList<Verdict.Gap>();
        int checked = 0;
        int pending =
                Stream.of(budgets.findings, servers.findings, levels.findings).anyMatch(Debouncer::awaitsConfirmation)
                        ? 1
                        : 0;
        for (PoolReading reading : snapshot.pools()) {
            Watched pool = watched(reading.id());
            pool.findings.standing().forEach(one -> standing.add(whileItRuns(one, reading)));
            byPool.put(
                    reading.id(),
                    pool.basis(reading, snapshot.placement(reading).doubt()));
            Optional.ofNullable(pool.suspicion).ifPresent(suspicions::add);
            checked += pool.checked ? 1 : 0;
            pending += pool.isPending() ? 1 : 0;
        }
        Set<Finding> telling = Set.copyOf(Incidents.withoutExplainedQueues(
                standing.stream().map(Standing::finding).toList()));
        List<Standing> merged = services.merge(
                standing.stream().filter(one -> telling.contains(one.finding())).toList(), snapshot, now, policy);
        var fadingParts = new HashSet<String>();
        var lastSeen = new HashMap<String, Long>();
        for (Standing one : merged) {
            lastSeen.put(one.finding().id(), one.lastSeen());
            if (one.fading()) {
                fadingParts.add(one.finding().id());
            }
        }
        Predicate<Finding> isFading = part -> fadingParts.contains(part.id());
        List<Finding> parts = merged.stream().map(Standing::finding).toList();
        List<Finding> shown = Incidents.group(
                parts.stream().filter(part -> !policy.mutes(part)).toList(), isFading);
        List<Finding> muted =
                Incidents.group(parts.stream().filter(policy::mutes).toList(), isFading);
        var fading = new HashSet<>(fadingParts);
        for (Finding incident : shown) {
            for (Finding symptom : incident.symptoms()) {
                lastSeen.merge(incident.id(), lastSeen.getOrDefault(symptom.id(), 0L), Math::max);
                if (!isFading.test(symptom) && lastSeen.containsKey(symptom.id())) {
                    fading.remove(incident.id());
                }
            }
        }
        var basis = new Diagnosis.Basis(byPool, Verdict.all(others), suspicions);
        return new Diagnosis(shown, fading, lastSeen, muted, notChecked, basis, checked, pending);
    }

    /** Only its definition can be changed once a pool has stopped, or its process is out of reach. */
    private static Standing whileItRuns(Standing one, PoolReading pool) {
        return pool.phase() == PoolReading.Phase.RUNNING
                        || one.finding().remedy() instanceof Remedy.ChangeSettings
                        || one.finding().remedy() instanceof Remedy.OpenBudget
                ? one
                : one.with(one.finding().withoutRemedy());
    }

    private List<NotChecked> allGaps() {
        var gaps = new Gaps();
        pools.forEach((id, watched) -> watched.gaps.forEach(gap -> gaps.add(gap, id.toString())));
        budgets.unknown.forEach((server, reason) -> gaps.add(new Gap(FindingKind.OVER_BUDGET, reason), server));
        silentSources.forEach(
                (source, reason) -> FindingKind.ALL.forEach(kind -> gaps.add(new Gap(kind, reason), source)));
        levels.addGapsTo(gaps);
        return gaps.sorted();
    }
}
