package dev.poolscope.bench;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.sizing.Queued;
import dev.poolscope.sizing.SizePreview;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/**
 * The what-if against really resizing. Callers are traced on a pool that is never full; then the pool is resized, and
 * the same callers come again. Arguments: the seconds of each run, and the rounds.
 */
public final class WhatIfBench {
    private static final PoolId ID = PoolId.hosted("orders");
    private static final int AMPLE = 48;
    private static final int[] SIZES = {6, 7, 9, 12};

    /** Each keeps about four connections busy. Times are milliseconds. */
    private enum Traffic {
        STEADY,
        /** Five times the rate for a tenth of each two seconds. */
        BURSTY,
        /** Pareto holds of shape 1.5, up to 2 s. */
        HEAVY_TAILED;

        double gap(double now, SplittableRandom random) {
            return random.nextExponential() * (this != BURSTY ? 10 : now % 2_000 < 200 ? 2.8 : 14);
        }

        double hold(SplittableRandom random) {
            return this == HEAVY_TAILED
                    ? Math.min(2_000, 14 / Math.pow(1 - random.nextDouble(), 1 / 1.5))
                    : 40 * random.nextExponential();
        }
    }

    private WhatIfBench() {}

    public static void main(String[] arguments) throws Exception {
        int seconds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 20;
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
        Login login = TestPostgres.shared().newDatabase();
        int close = 0;
        for (int seed = 0; seed < rounds; seed++) {
            for (Traffic traffic : Traffic.values()) {
                close += compare(login, traffic, seconds, seed);
            }
        }
        System.out.println("p99 wait within 25% or 2 ms: " + close + " of "
                + rounds * Traffic.values().length * SIZES.length + " (target: 9 of 10)");
        curve(login);
    }

    private static int compare(Login login, Traffic traffic, int seconds, int seed) throws Exception {
        try (Workbench workbench = Workbenches.started(login, Workbenches.pool(ID.name(), AMPLE))) {
            DataSource pool = workbench.registry().hosting().dataSource(ID.name());
            waits(pool, traffic, seconds, seed);
            Thread.sleep(300);
            SizePreview preview = workbench.advice().preview(List.of(ID));
            int close = 0;
            for (int size : SIZES) {
                Queued predicted = preview.at(size);
                Workbenches.apply(workbench, new Change.Resize(ID, size, size));
                double[] waits = waits(pool, traffic, seconds, seed);
                double p99 = waits[Math.ceilDiv(waits.length * 99, 100) - 1];
                boolean hit = Math.abs(predicted.p99WaitMs() - p99) <= Math.max(2, 0.25 * p99);
                close += hit ? 1 : 0;
                System.out.printf(
                        Locale.ROOT,
                        "%-12s size %2d: p99 %6.1f ms predicted, %6.1f real%s%n",
                        traffic,
                        size,
                        predicted.p99WaitMs(),
                        p99,
                        hit ? "" : "  MISS");
            }
            return close;
        }
    }

    /** Each caller's wait in milliseconds, sorted. They are timed here, apart from the pool's own metering. */
    private static double[] waits(DataSource pool, Traffic traffic, int seconds, int seed) throws Exception {
        var random = new SplittableRandom(seed);
        var callers = new ArrayList<Future<Double>>();
        try (var threads = Executors.newCachedThreadPool()) {
            long start = System.nanoTime();
            for (double at = 0; at < seconds * 1_000; at += traffic.gap(at, random)) {
                long hold = (long) (traffic.hold(random) * 1e6);
                parkUntil(start + (long) (at * 1e6));
                callers.add(threads.submit(() -> borrow(pool, hold)));
            }
        }
        return callers.stream().mapToDouble(Future::resultNow).sorted().toArray();
    }

    private static double borrow(DataSource pool, long holdNanos) throws SQLException {
        long asked = System.nanoTime();
        try (Connection _ = pool.getConnection()) {
            long lent = System.nanoTime();
            parkUntil(lent + holdNanos);
            return (lent - asked) / 1e6;
        }
    }

    private static void parkUntil(long time) {
        for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    /** On a full trace, from reading it to the last point. The pool is never full, so no pause reads as an incident. */
    private static void curve(Login login) throws Exception {
        try (Workbench workbench = Workbenches.started(login, Workbenches.pool(ID.name(), AMPLE))) {
            DataSource pool = workbench.registry().hosting().dataSource(ID.name());
            try (var threads = Executors.newCachedThreadPool()) {
                for (int caller = 0; caller < 16; caller++) {
                    var _ = threads.submit(() -> {
                        for (int i = 0; i < 4_000; i++) {
                            borrow(pool, 1_000_000);
                        }
                        return null;
                    });
                }
            }
            var clock = ManagementFactory.getThreadMXBean();
            var millis = new ArrayList<Double>();
            for (int i = 0; i < 9; i++) {
                long start = clock.getCurrentThreadCpuTime();
                workbench.advice().preview(List.of(ID)).curve(48);
                millis.add((clock.getCurrentThreadCpuTime() - start) / 1e6);
            }
            System.out.println(
                    "The curve over " + workbench.advice().preview(List.of(ID)).subject()
                            + ", ms of CPU (target: 100): " + new Spread(millis));
        }
    }
}
