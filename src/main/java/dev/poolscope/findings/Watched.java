package dev.poolscope.findings;

import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.util.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is remembered about one pool between looks. Times are monotonic milliseconds. */
final class Watched {
    private static final long NEVER = Long.MIN_VALUE / 2;
    /** The time between looks at a healthy pool, in multiples of {@code confirmAfter}. */
    private static final int ROUTINE_FACTOR = 5;

    /** The same, while its size, its settings and the servers' sessions are unchanged. */
    private static final int UNCHANGED_FACTOR = 60;

    /** Why it is due for a look, most pressing first, with how many such looks a round may take. */
    enum Turn {
        SUSPECT(12, 20),
        /** Also while a finding in a calm pool awaits confirmation. */
        FIRST(25, 8),
        /** A calm pool has a finding, or could not be judged. */
        STANDING(12, 50),
        ROUTINE(3, Integer.MAX_VALUE);

        private final int minimum;
        private final int oneIn;

        Turn(int minimum, int oneIn) {
            this.minimum = minimum;
            this.oneIn = oneIn;
        }

        int perRound(int pools) {
            return Math.max(minimum, pools / oneIn);
        }
    }

    final Debouncer findings = new Debouncer();
    final Coverage coverage = new Coverage();
    List<Gaps.Gap> gaps = List.of();

    /** What the last look saw and missed, its findings and {@link #suspicion} apart. */
    Verdict evidence = Verdict.NOTHING_SEEN;

    /** An incident that the last look could not explain. */
    Verdict.@Nullable Gap suspicion;

    /** Its connections at the last look. */
    List<ConnectionView> views = List.of();

    /** The server that has the sessions of {@link #views}. */
    @Nullable
    String server;

    boolean closable;
    long lastLook = NEVER;
    boolean checked;
    boolean seenOnServer;
    private long lastTrouble = NEVER;
    private long lastAnswer = NEVER;
    private long lastCause = NEVER;
    private long inUseSince = NEVER;
    private boolean longInUse;
    private boolean queued;
    private PoolReading.@Nullable Phase phase;
    private boolean changed;
    private boolean hadActivity;
    private boolean judged;
    private double total;
    private double maximum;
    private @Nullable PoolSettings settings;

    /** Called for each sample. A queue counts as trouble only in two samples in a row. */
    void notice(
            PoolReading pool,
            boolean holdsLong,
            boolean sessionsChanged,
            boolean serverChanged,
            long now,
            long confirmMs) {
        Sample sample = pool.sample();
        boolean queues = sample.get(Metric.WAITING) > 0;
        boolean fails = sample.get(Metric.TIMEOUTS) > 0 || sample.get(Metric.REFUSALS) > 0;
        boolean faulty = pool.fault() != null && pool.phase() != PoolReading.Phase.STALE;
        if (holdsLong || fails || faulty || (queues && queued)) {
            lastTrouble = now;
        }
        queued = queues;
        // A source that does not time its borrows may hide a long one wherever the count never falls to zero.
        boolean inUse = sample.get(Metric.ACTIVE) > 0 && !sample.has(Metric.OLDEST_BORROW);
        inUseSince = !inUse ? NEVER : inUseSince == NEVER ? now : inUseSince;
        boolean wasLongInUse = longInUse;
        longInUse = inUse && now - inUseSince >= 1.25 * confirmMs;
        changed |= longInUse && !wasLongInUse;
        hadActivity |= longInUse;
        changed |= pool.phase() != phase || serverChanged;
        phase = pool.phase();
        hadActivity = hadActivity
                || sessionsChanged
                || sample.getOr(Metric.TOTAL, 0) != total
                || sample.getOr(Metric.MAX_SIZE, 0) != maximum
                || !Objects.equals(pool.info().settings(), settings);
        total = sample.getOr(Metric.TOTAL, 0);
        maximum = sample.getOr(Metric.MAX_SIZE, 0);
        settings = pool.info().settings();
    }

    /** Null if it is not due. */
    @Nullable
    Turn turn(long now, long confirmMs, long oversizedMs) {
        long sinceLook = now - lastLook;
        // Once a finding stands, its evidence need not be renewed at every tick.
        boolean stale = sinceLook >= 0.9 * confirmMs;
        if (now - lastTrouble <= 2 * confirmMs) {
            return findings.isEmpty() || findings.awaitsConfirmation() || stale ? Turn.SUSPECT : null;
        } else if (changed || findings.awaitsConfirmation()) {
            return Turn.FIRST;
        } else if (!findings.isEmpty()) {
            boolean mayClear = hadActivity || findings.isFading() || restsOnSessions();
            return (mayClear ? stale : sinceLook >= ROUTINE_FACTOR * confirmMs) ? Turn.STANDING : null;
        }
        if (suspicion != null || !evidence.isFine()) {
            return stale ? Turn.STANDING : null;
        }
        boolean overdue = sinceLook >= Math.min(UNCHANGED_FACTOR * confirmMs, oversizedMs / 4);
        return sinceLook >= ROUTINE_FACTOR * confirmMs && (hadActivity || overdue) ? Turn.ROUTINE : null;
    }

    /** Whether it has a finding that needs the pool and its server as of one moment. */
    boolean restsOnSessions() {
        return !findings.isEmpty()
                && findings.kinds().anyMatch(kind -> kind != FindingKind.SETTINGS && kind != FindingKind.OVERSIZED);
    }

    /** A slow source misses a tick now and then, which says nothing about its pools. */
    boolean isBrieflyStale(PoolReading pool, long now, long graceMs) {
        if (pool.phase() != PoolReading.Phase.STALE) {
            lastAnswer = now;
            return false;
        }
        return now - lastAnswer < graceMs;
    }

    /** Suppresses too-small for a while after another cause was seen, since its backlog outlasts it. */
    void take(List<Finding> found, long now, FindingPolicy policy) {
        if (found.isEmpty() && findings.isEmpty()) {
            return;
        } else if (found.stream().anyMatch(Incidents::explainsAQueue)) {
            lastCause = now;
            findings.forget(FindingKind.TOO_SMALL);
        }
        boolean explained = now - lastCause < 4 * policy.millis(Threshold.CONFIRM_AFTER);
        findings.update(
                found.stream()
                        .filter(finding -> !explained || finding.kind() != FindingKind.TOO_SMALL)
                        .toList(),
                now,
                policy);
    }

    boolean heldAnyOf(Set<Long> sessions) {
        return !sessions.isEmpty()
                && views.stream()
                        .anyMatch(view -> view.session() != null
                                && sessions.contains(view.session().key().id()));
    }

    void lookAgain() {
        changed = true;
    }

    void looked(long now) {
        lastLook = now;
        changed = false;
        hadActivity = false;
        judged |= !findings.awaitsConfirmation();
    }

    boolean isPending() {
        return !judged || findings.awaitsConfirmation() || (checked && coverage.isPending());
    }

    /** What its state rests on, besides its findings. */
    Verdict basis(PoolReading pool, @Nullable String placementDoubt) {
        Verdict basis = judged ? evidence : Verdict.missing(pool.id().toString(), "It has yet to be checked.");
        if (basis.isFine() && !pool.canBeStarted()) {
            basis = coverage.whyTooLittle()
                    .map(reason -> Verdict.missing(pool.id().toString(), reason))
                    .orElse(basis);
        }
        if (placementDoubt != null) {
            basis = basis.and(Verdict.missing(pool.id().toString(), placementDoubt));
        }
        return suspicion == null ? basis : basis.and(Verdict.missing(suspicion.subject(), suspicion.reason()));
    }
}
