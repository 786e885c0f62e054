package dev.poolscope.bench;

import dev.poolscope.app.HeapTrimmer;
import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.control.Change;
import dev.poolscope.model.Metric;
import dev.poolscope.model.PoolDefinition;
import dev.poolscope.model.Sample;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.Window;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * The real window with 15 minutes in its charts, as a child of {@link WindowBench}. It watches a target, or hosts a
 * number of pools. On each tick it prints the FX thread's CPU time since the last, and its platform threads.
 */
public final class WatchingWindow {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private WatchingWindow() {}

    public static void main(String[] arguments) {
        HeapTrimmer.start();
        Preferences.load().put("chart-span", "15m");
        Preferences.load().setWindow(new Preferences.WindowState(0, 0, 1440, 900, false));
        new Window()
                .open(options -> {
                    Workbench workbench = arguments[0].matches("\\d+")
                            ? hosting(Integer.parseInt(arguments[0]), options)
                            : new Target(arguments[0], null).open(options);
                    workbench
                            .connect()
                            .pools()
                            .forEach(pool -> workbench.history().backfill(pool.id(), quarterOfAnHour()));
                    var used = new AtomicLong();
                    workbench
                            .monitor()
                            .onSnapshot(_ -> Fx.later(() -> {
                                long now = THREADS.getCurrentThreadCpuTime();
                                System.out.println(
                                        "tick " + (now - used.getAndSet(now)) + " " + THREADS.getThreadCount());
                            }));
                    return workbench;
                })
                .ifPresent(System.err::println);
        System.exit(0);
    }

    private static Workbench hosting(int count, Workbench.Options options) {
        List<PoolDefinition> pools = IntStream.rangeClosed(1, count)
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
        for (int index = 0; index < count; index++) {
            BusyApplication.keepBusy(workbench.dataSource(pools.get(index).name()), index % 50 == 0 ? 2 : 1);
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
