package dev.poolscope.load;

import java.util.Arrays;

/** How many passes of each script have ended, and how long they worked. Not thread-safe. */
final class Mix {
    private long[] passes = {};
    private long[] nanos = {};

    void add(int script, long count, long workedNanos) {
        if (script >= passes.length) {
            passes = Arrays.copyOf(passes, script + 1);
            nanos = Arrays.copyOf(nanos, script + 1);
        }
        passes[script] += count;
        nanos[script] += workedNanos;
    }

    void add(Mix other) {
        for (int script = other.passes.length - 1; script >= 0; script--) {
            add(script, other.passes[script], other.nanos[script]);
        }
    }

    /** The variance of the passes' times that comes from drawing different scripts, over their mean. */
    double spreadNanos() {
        double total = (double) Arrays.stream(nanos).sum();
        double mean = total / (double) Arrays.stream(passes).sum();
        double spread = 0;
        for (int script = 0; script < passes.length; script++) {
            if (nanos[script] > 0) {
                spread += (double) passes[script]
                        * Math.pow((double) nanos[script] / (double) passes[script] - mean, 2)
                        / total;
            }
        }
        return spread;
    }

    /** How many average passes of {@code whole}, which includes this mix, its passes are worth. */
    double worth(Mix whole) {
        double work = 0;
        for (int script = 0; script < passes.length; script++) {
            if (passes[script] > 0) {
                work += (double) passes[script] * (double) whole.nanos[script] / (double) whole.passes[script];
            }
        }
        return work == 0
                ? 0
                : work
                        * (double) Arrays.stream(whole.passes).sum()
                        / (double) Arrays.stream(whole.nanos).sum();
    }
}
