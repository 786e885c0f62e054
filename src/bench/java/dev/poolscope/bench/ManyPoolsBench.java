package dev.poolscope.bench;

import dev.poolscope.app.HeapTrimmer;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.Window;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/**
 * The window on 1,000 hosted pools with callers, on H2, with 15 minutes in its charts. It needs Linux and a display, as
 * from {@code xvfb-run}. Arguments: seconds of warm-up (45) and seconds measured (60).
 */
public final class ManyPoolsBench {
    private static final int POOLS = 1_000;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private ManyPoolsBench() {}

    public static void main(String[] arguments) throws Exception {
        int warmUp = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 45;
        int seconds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 60;
        System.setProperty(
                "poolscope.home", Files.createTempDirectory("poolscope-many").toString());
        HeapTrimmer.start();
        Preferences.load().put("chart-span", "15m");
        Preferences.load().setWindow(new Preferences.WindowState(0, 0, 1440, 900, false));
        var tickMillis = new CopyOnWriteArrayList<Double>();
        Thread.ofPlatform()
                .start(() -> new Window()
                        .open(options -> timed(hosting(options), tickMillis))
                        .ifPresent(System.err::println));

        Awaitility.await().atMost(Duration.ofMinutes(5)).until(() -> !tickMillis.isEmpty());
        Thread.sleep(Duration.ofSeconds(warmUp));
        tickMillis.clear();
        THREADS.resetPeakThreadCount();
        long megabytes = 0;
        for (int second = 0; second < seconds; second++) {
            Thread.sleep(1_000);
            megabytes = Math.max(megabytes, Usage.residentMegabytes(ProcessHandle.current()));
        }
        List<Double> sorted = tickMillis.stream().sorted().toList();
        System.out.printf(
                Locale.ROOT,
                "At most %d platform threads (target 50) and %d MB resident (512); FX thread's CPU per tick: median %.1f ms, p95 %.1f ms (16)%n",
                THREADS.getPeakThreadCount(),
                megabytes,
                sorted.get(sorted.size() / 2),
                sorted.get((int) Math.ceil(sorted.size() * 0.95) - 1));
        System.exit(0);
    }

    private static Workbench timed(Workbench workbench, List<Double> tickMillis) {
        workbench
                .connect()
                .pools()
                .forEach(pool -> workbench.monitor().history().backfill(pool.id(), quarterOfAnHour()));
        var used = new AtomicLong();
        workbench
                .monitor()
                .onSnapshot(_ -> Fx.later(() -> {
                    long now = THREADS.getCurrentThreadCpuTime();
                    tickMillis.add((now - used.getAndSet(now)) / 1e6);
                }));
        return workbench;
    }

    private static Workbench hosting(WorkbenchOptions options) {
        List<PoolDefinition> pools = IntStream.rangeClosed(1, POOLS)
                .mapToObj(number -> Workbenches.pool(String.format(Locale.ROOT, "tenant_%04d", number), 1))
                .toList();
        var server = new ServerSpec(Workbenches.SERVER, "jdbc:h2:mem:many", "sa");
        Workbench workbench = Workbench.open(Workspace.EMPTY.withServer(server).withPools(pools), options);
        Workbenches.apply(
                workbench,
                new Change.Batch(
                        "Start the pools",
                        pools.stream()
                                .<Change>map(pool -> new Change.Start(pool.name()))
                                .toList()));
        for (int index = 0; index < POOLS; index++) {
            BusyApplication.keepBusy(
                    workbench.registry().hosting().dataSource(pools.get(index).name()), index % 50 == 0 ? 2 : 1);
        }
        return workbench;
    }

    /** Noise in every metric, which is the most work to store and to draw. */
    private static List<Sample> quarterOfAnHour() {
        long now = System.currentTimeMillis();
        var random = ThreadLocalRandom.current();
        return IntStream.range(0, 900)
                .mapToObj(second -> {
                    Sample.Builder sample = Sample.at(now - (905 - second) * 1_000L);
                    Metric.ALL.forEach(metric -> sample.set(
                            metric,
                            metric.unit() == Metric.Unit.COUNT
                                    ? random.nextInt(5)
                                    : random.nextDouble(0.3, 1) * Math.pow(4, Metric.ALL.indexOf(metric) % 4)));
                    return sample.set(Metric.INTERVAL, 1_000)
                            .set(Metric.MAX_SIZE, 4)
                            .set(Metric.TOTAL, 4)
                            .set(Metric.TIMEOUTS, 0)
                            .set(Metric.REFUSALS, 0)
                            .build();
                })
                .toList();
    }
}
