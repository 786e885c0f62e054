package dev.poolscope.sizing;

import dev.poolscope.load.Pace;
import dev.poolscope.load.Tally;
import dev.poolscope.load.Times;
import dev.poolscope.load.Workload;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Measures slices at saturation, and leaves the choice of sizes to a {@link KneeFinder}. */
final class ThroughputStrategy implements Strategy {
    private static final double MIN_LEAD_IN_MILLIS = 12;
    private static final double MIN_WINDOW_MILLIS = 40;
    /** A new session has yet to fill its caches and plan its statements. */
    private static final double FIRST_LEAD_IN_MILLIS = 100;

    private static final double LEAD_IN_PASSES = 1.5;
    private static final int WINDOW_PASSES = 2;
    /** Both phases, with several scripts: new callers run quick ones until they queue behind the slow one. */
    private static final int MIXED_PASSES = 3;
    /** The window, in units of {@link Tally#spreadMillis}, in which a caller draws about the usual mix of scripts. */
    private static final int MIXING_SPREADS = 40;

    /** The share of the time allowed that mixing may ask of one window. */
    private static final double MAX_MIXING = 0.02;

    /** By all callers together. */
    private static final int MIN_PASSES = 8;

    private static final int USUAL_SLICES = 200;
    /** Passes whose times vary less than this, relative to their mean, end in step. */
    private static final double EVEN = 0.6;

    private final int smallest;
    private final int largest;
    private final int fixedCallers;
    private final Workload workload;
    private final double passMillis;
    private final NavigableMap<Integer, Trials> trials = new TreeMap<>();
    private final Tally all = new Tally();
    private @Nullable KneeFinder finder;

    /** With {@code callers} 0, each size gets as many callers as keep it busy. */
    ThroughputStrategy(int smallest, int largest, int callers, Workload workload, double passMillis) {
        this.smallest = smallest;
        this.largest = largest;
        this.workload = workload;
        this.passMillis = passMillis;
        // A lazy borrow leaves a connection free for part of each pass, so it takes more callers to keep it busy.
        fixedCallers = callers == 0 && workload.lazy() && workload.connectionsPerPass() == 1
                ? Math.min(Pace.MAX_CALLERS, 4 * largest)
                : callers;
    }

    @Override
    public double neededSeconds() {
        return neededSeconds(passMillis, holdsOneConnection());
    }

    static double neededSeconds(double passMillis, boolean holdsOneConnection) {
        return USUAL_SLICES * (LEAD_IN_PASSES + windowPasses(holdsOneConnection)) * passMillis / 1_000;
    }

    /** Where Little's law cannot be used, a count of passes needs more of them. */
    private static int windowPasses(boolean holdsOneConnection) {
        return holdsOneConnection ? WINDOW_PASSES : 4 * WINDOW_PASSES;
    }

    private boolean isMixed() {
        return workload.scripts().size() > 1;
    }

    private boolean holdsOneConnection() {
        return workload.connectionsPerPass() == 1 && !workload.lazy();
    }

    @Override
    public Conclusion search(Rig rig, SearchClock clock) {
        finder = new KneeFinder(
                smallest,
                largest,
                (size, seconds) -> slice(rig, size, seconds, mixingMillis(clock)),
                clock,
                new SplittableRandom());
        Conclusion conclusion = finder.search();
        return fixedCallers > 0 ? conclusion.forCallers(fixedCallers, workload.connectionsPerPass()) : conclusion;
    }

    /** Judged at the smallest size, where no script waits for another. */
    private double mixingMillis(SearchClock clock) {
        double spread =
                trials.isEmpty() ? 0 : trials.firstEntry().getValue().tally().spreadMillis();
        return Math.min(MIXING_SPREADS * spread, 1_000 * MAX_MIXING * clock.allowed());
    }

    private int callersAt(int size) {
        int perPass = workload.connectionsPerPass();
        return fixedCallers > 0 ? fixedCallers : perPass == 1 ? size : (size - 1) / (perPass - 1);
    }

    /** The time of a pass at the nearest measured size that is no larger. */
    private double spanMillis(int size) {
        var known = trials.floorEntry(size);
        if (known == null) {
            return passMillis;
        }
        Tally tally = known.getValue().tally();
        double cycle = tally.cycleMillis(Math.min(callersAt(known.getKey()), known.getKey()));
        return Math.max(Math.max(tally.working().mean(), cycle), tailMillis());
    }

    private double slice(Rig rig, int size, double seconds, double mixingMillis) {
        int callers = callersAt(size);
        int atOnce = Math.min(callers, size);
        double span = spanMillis(size);
        double minLeadIn =
                Math.max(mixingMillis / 2, trials.ceilingKey(size) == null ? FIRST_LEAD_IN_MILLIS : MIN_LEAD_IN_MILLIS);
        var leadIn = new Rig.Phase(Math.max(minLeadIn, (isMixed() ? MIXED_PASSES : LEAD_IN_PASSES) * span), atOnce);
        int usual = Math.max(windowPasses(holdsOneConnection()), isMixed() ? MIXED_PASSES : 0);
        double passes = Math.max(usual, (double) MIN_PASSES / atOnce);
        double minWindow = Math.max(Math.max(MIN_WINDOW_MILLIS, mixingMillis), 1_000 * seconds);
        var window = new Rig.Phase(Math.max(minWindow, passes * span), atOnce);
        boolean queued = callers * workload.connectionsPerPass() > size;
        Tally tally = queued
                ? rig.runOn(size, new Pace.Callers(callers, Duration.ZERO), leadIn, window)
                : rig.runUnqueued(size, callers, leadIn, window);
        if (tally.transactions() == 0) {
            throw new TargetException(
                    Fault.Kind.NOT_ANSWERING, "No pass ended at size " + size + ", so the search has ended.");
        }
        trials.computeIfAbsent(size, Trials::new).add(tally);
        all.add(tally);
        Times busy = queued ? tally.working() : tally.latency();
        if ((queued && !holdsOneConnection()) || tally.failures() > 0 || busy.deviation() > EVEN * busy.mean()) {
            return tally.perSecondAtMixOf(all);
        }
        // Passes that end in step put a count off by up to one for each caller; Little's law is exact for them.
        double step = atOnce / tally.seconds();
        return Math.clamp(atOnce * 1_000 / busy.mean(), tally.perSecond() - step, tally.perSecond() + step);
    }

    /**
     * Rare slow passes make the load settle more slowly than the mean pass suggests. The workload's own show at every size,
     * unlike the server's stalls.
     */
    private double tailMillis() {
        return trials.values().stream()
                .map(size -> size.tally().working())
                .filter(passes -> passes.count() >= 200)
                .mapToDouble(passes -> passes.percentile(99.5) / 4)
                .min()
                .orElse(0);
    }

    @Override
    public Collection<Trials> trials() {
        return trials.values();
    }

    @Override
    public List<SizePoint> points() {
        Curve curve = Objects.requireNonNull(finder).curve();
        return curve.sizes().stream()
                .map(size -> {
                    Curve.Level level = curve.measured(size);
                    return Objects.requireNonNull(trials.get(size))
                            .point(level.perSecond(), level.plus(-Knee.INTERVAL), level.plus(Knee.INTERVAL));
                })
                .toList();
    }
}
