package dev.poolscope.profile;

import dev.poolscope.pool.PoolId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Connections in use, on average, in each equal step of a range, for a chart; NaN where nothing was watched. */
public final class SliceSeries {
    /** A pool that is further behind has ended or stalled. */
    private static final long MAX_LAG_MILLIS = 5_000;

    private final Map<Activity, List<Double>> layers = new EnumMap<>(Activity.class);
    private final List<Double> maximum;

    public SliceSeries(List<Slice> slices, long since, long until, int steps, Predicate<Use> wanted) {
        this(slices, since, until, steps, wanted, System.currentTimeMillis());
    }

    SliceSeries(List<Slice> slices, long since, long until, int steps, Predicate<Use> wanted, long now) {
        double width = (double) Math.max(1, until - since) / steps;
        var used = new double[Activity.values().length][steps];
        var sizes = new double[steps];
        var first = new double[steps];
        var last = new double[steps];
        Arrays.fill(first, Double.MAX_VALUE);
        long complete = completeUntil(slices, now);
        List<Activity> activities = List.of(Activity.values());
        // A test may read the use's whole stack, and each use is in many slices.
        var isWanted = new HashMap<Use, Boolean>();
        for (Slice slice : slices) {
            var connections = new double[used.length];
            // Samples fall at random, so a short slice can weigh more than its pool could have lent.
            double all =
                    slice.uses().values().stream().mapToDouble(Weight::millis).sum();
            double span =
                    Math.max((double) (slice.to() - slice.from()), slice.maxSize() == 0 ? 0 : all / slice.maxSize());
            slice.uses().forEach((use, weight) -> {
                if (isWanted.computeIfAbsent(use, wanted::test)) {
                    connections[activities.indexOf(use.activity())] += weight.millis() / span;
                }
            });
            double from = (double) (slice.from() - since);
            double to = (double) (Math.min(slice.to(), complete) - since);
            if (to <= from) {
                continue;
            }
            for (int step = (int) Math.max(0, from / width); step < steps && step * width < to; step++) {
                double start = Math.max(from, step * width);
                double end = Math.min(to, (step + 1) * width);
                first[step] = Math.min(first[step], start);
                last[step] = Math.max(last[step], end);
                sizes[step] += slice.maxSize() * (end - start);
                for (int layer = 0; layer < used.length; layer++) {
                    used[layer][step] += connections[layer] * (end - start);
                }
            }
        }
        for (int layer = 0; layer < used.length; layer++) {
            layers.put(Activity.values()[layer], averages(used[layer], first, last));
        }
        maximum = averages(sizes, first, last);
    }

    /** Each pool reports at a moment of its own, so the newest seconds hold only some of them and would show a dip. */
    private static long completeUntil(List<Slice> slices, long now) {
        var ends = new HashMap<PoolId, Long>();
        slices.forEach(slice -> ends.merge(slice.pool(), slice.to(), Math::max));
        return ends.values().stream()
                .mapToLong(end -> end)
                .filter(end -> now - end <= MAX_LAG_MILLIS)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    public Map<Activity, List<Double>> layers() {
        return layers;
    }

    /** The sum of the pools' maximums. */
    public List<Double> maximum() {
        return maximum;
    }

    /** Over the part of each step that was watched. */
    private static List<Double> averages(double[] sums, double[] first, double[] last) {
        var values = new ArrayList<Double>();
        for (int step = 0; step < sums.length; step++) {
            values.add(last[step] > first[step] ? sums[step] / (last[step] - first[step]) : Double.NaN);
        }
        return values;
    }
}
