package dev.poolscope.bench;

import dev.poolscope.load.LoadRun;
import dev.poolscope.load.Pace;
import dev.poolscope.load.StopSignal;
import dev.poolscope.load.Tally;
import dev.poolscope.load.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/**
 * A fixed list of sizes in shuffled slices, with none of the search's code. A long one is the reference, and a short one
 * the peer.
 *
 * @param shares of the best throughput, by size
 */
record SizeSweep(NavigableMap<Integer, Double> shares) {
    private static final Duration WARM_UP = Duration.ofSeconds(3);
    private static final int SETTLING_PASSES = 3;

    static SizeSweep reference(DataSource pool, Workload workload, int seconds) {
        var sizes = List.of(1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64);
        return measure(pool, workload, sizes, Duration.ofMillis(150), seconds);
    }

    /** Takes 18 s. */
    static SizeSweep peer(DataSource pool, Workload workload) {
        return measure(pool, workload, List.of(1, 2, 3, 4, 6, 8, 12, 16, 24, 32), Duration.ofMillis(60), 15);
    }

    /** Each slice counts relative to its round. */
    private static SizeSweep measure(
            DataSource pool, Workload workload, List<Integer> sizes, Duration slice, int seconds) {
        var clock = new StopSignal();
        var totals = new TreeMap<Integer, Double>();
        var all = new Tally();
        var bySize = new TreeMap<Integer, Tally>();
        var order = new ArrayList<>(sizes);
        try (var run = LoadRun.start("sweep", workload, pool, new Pace.Callers(8, Duration.ZERO))) {
            clock.sleep(WARM_UP);
            long start = System.nanoTime();
            for (long roundStart = start; roundStart - start < seconds * 1e9; roundStart = System.nanoTime()) {
                Collections.shuffle(order);
                var round = new TreeMap<Integer, Double>();
                for (int size : order) {
                    run.setPace(new Pace.Callers(size, Duration.ZERO));
                    // The surplus callers of a larger size may still be queued for a lock.
                    while (run.isWindingDown()) {
                        clock.sleep(Duration.ofMillis(2));
                    }
                    Tally earlier = bySize.computeIfAbsent(size, _ -> new Tally());
                    double passMillis = earlier.cycleMillis(size);
                    var settling = Duration.ofMillis((long) (SETTLING_PASSES * passMillis));
                    clock.sleep(Collections.max(List.of(slice.dividedBy(3), settling)));
                    run.drain();
                    clock.sleep(Collections.max(List.of(slice, settling)));
                    Tally tally = run.drain();
                    tally.requireProgress();
                    earlier.add(tally);
                    round.put(size, tally.perSecondAtMixOf(all.add(tally)));
                }
                double sum = round.values().stream().mapToDouble(rate -> rate).sum();
                // The first round only shows how long each size needs to settle.
                double weight = start == roundStart ? 0 : 1 / sum;
                round.forEach((size, rate) -> totals.merge(size, weight * rate, Double::sum));
            }
        }
        double best = Collections.max(totals.values());
        totals.replaceAll((_, total) -> total / best);
        return new SizeSweep(totals);
    }

    static SizeSweep parse(String text) {
        var shares = new TreeMap<Integer, Double>();
        for (String pair : text.split(" ", -1)) {
            String[] parts = pair.split("=", -1);
            shares.put(Integer.parseInt(parts[0]), Double.parseDouble(parts[1]));
        }
        return new SizeSweep(shares);
    }

    /** Interpolated between the measured sizes. */
    double share(int size) {
        var low = shares.floorEntry(size);
        var high = shares.ceilingEntry(size);
        return low.equals(high)
                ? low.getValue()
                : low.getValue()
                        + (high.getValue() - low.getValue()) * (size - low.getKey()) / (high.getKey() - low.getKey());
    }

    /** The smallest measured size that gives 95%. */
    int answer() {
        return shares.keySet().stream()
                .filter(size -> share(size) >= 0.95)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return shares.entrySet().stream()
                .map(entry -> String.format(Locale.ROOT, "%d=%.3f", entry.getKey(), entry.getValue()))
                .collect(Collectors.joining(" "));
    }
}
