package dev.poolscope.sizing;

import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;

/**
 * Looks for the smallest size that gives 95% of the best throughput. It tries the sizes in short, shuffled slices, round
 * after round, so that the server's drift falls on all of them alike.
 */
final class KneeFinder {
    /** Runs the workload. */
    interface Meter {
        /** The throughput of a slice that lasts at least so long, and long enough for the transaction at hand. */
        double perSecond(int size, double seconds);
    }

    /** Standard errors at which a difference counts as clear. */
    private static final double CLEAR = 2.5;

    private static final int MIN_READINGS = 3;
    /** On a very busy server, logging in can take most of the time allowed. */
    private static final int MIN_ROUNDS = 10;

    private static final int MAX_RIVALS = 2;
    /** The rounds that a neighbour of the answer may sit out. */
    private static final int MAX_REST = 3;
    /** The share of the time before which no answer is settled, since the shape of a real curve wanders for seconds at a time. */
    private static final double MIN_TIME = 0.6;
    /** The climb goes at least this far, since a small server's curve can dip and rise again. */
    private static final int MIN_REACH = 16;
    /** The share of the time for which the winner runs at the end, and its rival too. */
    private static final double LONG_RUN = 0.045;
    /** Slices grow with the time allowed, so that their number stays small. */
    private static final int MAX_SLICES = 500;

    private final int smallest;
    private final int largest;
    private final Meter meter;
    private final SearchClock clock;
    private final RandomGenerator random;
    private final List<Map<Integer, Double>> rounds = new ArrayList<>();
    private Curve curve = new Curve(List.of());

    KneeFinder(int smallest, int largest, Meter meter, SearchClock clock, RandomGenerator random) {
        this.smallest = smallest;
        this.largest = largest;
        this.meter = meter;
        this.clock = clock;
        this.random = random;
    }

    Curve curve() {
        return curve;
    }

    Conclusion search() {
        climb();
        while (hasTime()) {
            var knee = new Knee(curve);
            Set<Integer> untried = untried(knee);
            if (untried.isEmpty() && isSettled(knee)) {
                break;
            }
            var sizes = new TreeSet<>(untried);
            sizes.addAll(contenders(knee));
            measure(new ArrayList<>(sizes));
        }
        var knee = new Knee(curve);
        if (isClimbing(knee) && knee.isRising()) {
            return Conclusion.inconclusive("the time ran out while throughput was still rising; allow more time");
        }
        Conclusion conclusion = knee.conclusion(largest);
        return conclusion.size() == null ? conclusion : confirmed(conclusion, knee);
    }

    private boolean hasTime() {
        return clock.used() + 2.5 * LONG_RUN * clock.allowed()
                < (rounds.size() < MIN_ROUNDS ? clock.limit() : clock.allowed());
    }

    private double slice(int size) {
        return meter.perSecond(size, clock.allowed() / MAX_SLICES);
    }

    /** The first round doubles the size while that pays. */
    private void climb() {
        Map<Integer, Double> round = new HashMap<>();
        double best = 0;
        for (int size = smallest; ; size = Math.min(largest, 2 * size)) {
            clock.report("Measuring " + Knee.connections(size));
            double perSecond = slice(size);
            round.put(size, perSecond);
            curve = new Curve(List.of(round));
            if (size == largest || !hasTime() || (size >= 4 && perSecond < 1.1 * best)) {
                break;
            }
            best = Math.max(best, perSecond);
        }
        rounds.add(round);
    }

    private void measure(List<Integer> sizes) {
        clock.report("Round " + (rounds.size() + 1) + ", sizes " + sizes.getFirst() + " to " + sizes.getLast());
        Collections.shuffle(sizes, random);
        Map<Integer, Double> round = new HashMap<>();
        for (int size : sizes) {
            if (!hasTime()) {
                return;
            }
            round.put(size, slice(size));
        }
        rounds.add(round);
        curve = new Curve(settledRounds());
    }

    /** Ends once throughput clearly falls or four times the size has brought nothing, to spare the server. */
    private boolean isClimbing(Knee knee) {
        int last = curve.sizes().last();
        boolean falls = last >= 2 * knee.size() && curve.at(last).plus(CLEAR) < 0.8 * knee.best();
        boolean level = last >= Math.max(MIN_REACH, 4 * knee.size());
        return last < largest && !level && !(falls && last >= 8);
    }

    /** The next doubling, and sizes that halve the gaps in which a better answer may lie. */
    private Set<Integer> untried(Knee knee) {
        var sizes = new TreeSet<Integer>();
        int size = knee.size();
        Integer below = curve.sizes().lower(size);
        Integer above = curve.sizes().higher(size);
        if (isClimbing(knee)) {
            sizes.add(Math.min(largest, 2 * curve.sizes().last()));
        }
        if (below != null) {
            split(below, size, 1.1, sizes);
        }
        if (above != null) {
            // A curve that still rises at the answer may peak just past it.
            split(size, above, below == null || slope(below, size) > 0.3 ? 1.12 : 1.5, sizes);
        }
        int top = curve.top();
        if (curve.lead(top, size) > 1) {
            split(Objects.requireNonNullElse(curve.sizes().lower(top), top), top, 1.5, sizes);
            split(top, Objects.requireNonNullElse(curve.sizes().higher(top), top), 1.5, sizes);
        }
        return sizes;
    }

    /** On logarithmic axes: 1 where throughput grows in step with the size. */
    private double slope(int low, int high) {
        return Math.log(curve.at(high).perSecond() / curve.at(low).perSecond()) / Math.log((double) high / low);
    }

    private static void split(int low, int high, double maxRatio, Set<Integer> sizes) {
        if (high > Math.max(low + 1, maxRatio * low)) {
            sizes.add(Math.clamp(Math.round(Math.sqrt((double) low * high)), low + 1, high - 1));
        }
    }

    /** Chosen anew for each round, so a size that was dropped comes back if the others' levels fall. */
    private Set<Integer> contenders(Knee knee) {
        int size = knee.size();
        var sizes = new TreeSet<>(List.of(size, curve.top()));
        for (int smaller : curve.sizes().headSet(size, false)) {
            if (mayBeGood(smaller, knee)) {
                sizes.add(smaller);
            }
        }
        Integer above = curve.sizes().higher(size);
        if (above != null && (!knee.isSafe(CLEAR) || curve.at(above).readings() < 2)) {
            sizes.add(above);
        }
        curve.sizes().stream()
                .filter(other -> !sizes.contains(other) && curve.at(other).plus(CLEAR) > knee.best())
                .sorted(Comparator.comparingDouble(other -> -curve.at(other).plus(CLEAR)))
                .limit(MAX_RIVALS)
                .toList()
                .forEach(sizes::add);
        curve.sizes().stream()
                .filter(other -> isDueAgain(other, size))
                .min(Comparator.comparingInt(this::lastRoundOf))
                .ifPresent(sizes::add);
        // A size that is alone in its round cannot be told from the round's speed.
        if (sizes.size() == 1) {
            sizes.add(rival(size));
        }
        return sizes;
    }

    /**
     * The curve's shape can change, as code is compiled and caches fill, so a dropped size gets another chance whenever
     * the search has gone on for as long again, and the answer's neighbours more often.
     */
    private boolean isDueAgain(int other, int answer) {
        int last = lastRoundOf(other);
        boolean neighbour = Objects.equals(curve.sizes().lower(answer), other)
                || Objects.equals(curve.sizes().higher(answer), other);
        return rounds.size() - last > (neighbour ? MAX_REST : Math.max(2 * MAX_REST, last));
    }

    private int lastRoundOf(int size) {
        int round = rounds.size() - 1;
        while (!rounds.get(round).containsKey(size)) {
            round--;
        }
        return round;
    }

    /** Leaves out the first fifth, which the warm-up may have bent, except where a size has no later reading. */
    private List<Map<Integer, Double>> settledRounds() {
        int early = rounds.size() < 10 ? 0 : rounds.size() / 5;
        List<Map<Integer, Double>> later = rounds.subList(early, rounds.size());
        var kept = new ArrayList<>(later);
        for (Map<Integer, Double> round : rounds.subList(0, early)) {
            if (round.keySet().stream().anyMatch(size -> lastRoundOf(size) < early)) {
                kept.add(round);
            }
        }
        return kept;
    }

    /** One stall must not rule out the size just below the answer. */
    private boolean mayBeGood(int smaller, Knee knee) {
        Curve.Level level = curve.at(smaller);
        return level.plus(CLEAR) >= Knee.GOOD * knee.best()
                || (level.readings() < 2 && Objects.equals(curve.sizes().higher(smaller), knee.size()));
    }

    private boolean isSettled(Knee knee) {
        int size = knee.size();
        return clock.used() >= MIN_TIME * clock.allowed()
                && curve.at(size).readings() >= MIN_READINGS
                && knee.isSafe(CLEAR)
                && curve.sizes().stream()
                        .allMatch(other -> curve.at(other).plus(CLEAR) * Knee.FAIR
                                        <= curve.at(size).perSecond()
                                || other == size)
                && curve.sizes().headSet(size, false).stream()
                        .noneMatch(smaller -> size > 1.1 * smaller && mayBeGood(smaller, knee));
    }

    /** The fastest of the other sizes; the size itself if there is no other. */
    private int rival(int size) {
        return curve.sizes().stream()
                .filter(other -> other != size)
                .max(Comparator.comparingDouble(other -> curve.at(other).plus(-1)))
                .orElse(size);
    }

    /** Slices could flatter a size that cannot keep its pace. A burst can spoil one longer run, so it takes two. */
    private Conclusion confirmed(Conclusion found, Knee knee) {
        int size = knee.size();
        int rival = rival(size);
        if (rival == size) {
            return found;
        }
        clock.report("Confirming " + Knee.connections(size));
        double lowest = Knee.FAIR * Math.exp(-CLEAR * Math.hypot(curve.drift(), curve.noise()));
        double share = longRun(size, rival);
        if (share < lowest) {
            share = Math.max(share, longRun(size, rival));
        }
        String result = Knee.connections(size) + " gave " + Words.percent(share) + " of the throughput of " + rival;
        return share < lowest
                ? Conclusion.inconclusive("in two longer runs " + result
                        + " at best, unlike in the short ones; allow more time, which makes the slices longer")
                : found.adding("In a longer run " + result
                        + (share < Knee.FAIR ? ", which the server's noise can explain." : "."));
    }

    /** The rival runs before and after, which cancels a steady drift. */
    private double longRun(int size, int rival) {
        double seconds = LONG_RUN * clock.allowed();
        double before = meter.perSecond(rival, seconds / 2);
        double own = meter.perSecond(size, seconds);
        return 2 * own / (before + meter.perSecond(rival, seconds / 2));
    }
}
