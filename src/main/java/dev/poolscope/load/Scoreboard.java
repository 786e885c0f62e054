package dev.poolscope.load;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Collects the callers' results, in stripes so that they seldom wait for each other. */
final class Scoreboard {
    private static final int MAX_STRIPES = 8;

    private final Stripe[] stripes = Stream.generate(Stripe::new)
            .limit(Math.min(MAX_STRIPES, Runtime.getRuntime().availableProcessors()))
            .toArray(Stripe[]::new);
    private long since = System.nanoTime();
    private long processorSince = processorNanos();

    static final class Stripe {
        private Tally tally = new Tally();

        synchronized void completed(int script, long waitedNanos, long totalNanos) {
            tally.completed(script, waitedNanos, totalNanos);
        }

        synchronized void update(Consumer<Tally> change) {
            change.accept(tally);
        }

        private synchronized Tally swap(Tally empty) {
            Tally full = tally;
            tally = empty;
            return full;
        }
    }

    Stripe stripe(int caller) {
        return stripes[caller % stripes.length];
    }

    synchronized Tally drain() {
        List<Tally> empty = Stream.generate(Tally::new).limit(stripes.length).toList();
        List<Tally> full = new ArrayList<>();
        for (int i = 0; i < stripes.length; i++) {
            full.add(stripes[i].swap(empty.get(i)));
        }
        long now = System.nanoTime();
        long processor = processorNanos();
        Tally all = full.stream().reduce(Tally::add).orElseThrow();
        all.addTime(now - since, processor - processorSince);
        since = now;
        processorSince = processor;
        return all;
    }

    private static long processorNanos() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system
                ? system.getProcessCpuTime()
                : 0;
    }
}
