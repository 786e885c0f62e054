package dev.poolscope.bench;

import com.sun.management.ThreadMXBean;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The CPU time and allocation of one tick's history, chart data, findings and recording. Ticks come once a second, as
 * in the window, since a tight loop would run on warm caches and compiled code. Arguments: pools (84), seconds (60).
 */
public final class TickBench {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int WARM_UP_SECONDS = 20;

    private record Cost(long nanos, long bytes) {
        static Cost of(Thread thread) {
            return new Cost(
                    THREADS.getThreadCpuTime(thread.threadId()), THREADS.getThreadAllocatedBytes(thread.threadId()));
        }

        Cost since(Cost before) {
            return new Cost(nanos - before.nanos, bytes - before.bytes);
        }
    }

    private TickBench() {}

    public static void main(String[] arguments) throws Exception {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 84;
        int seconds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 60;
        PoolDefinition[] definitions = IntStream.range(0, count)
                .mapToObj(i -> Workbenches.pool("tenant-" + i, 1))
                .toArray(PoolDefinition[]::new);
        WorkbenchOptions options = Workbenches.options().every(WorkbenchOptions.DEFAULT_INTERVAL);
        var server = new ServerSpec(Workbenches.SERVER, "jdbc:h2:mem:tick", "sa");
        try (Workbench workbench =
                Workbench.open(Workspace.EMPTY.withServer(server).withPools(List.of(definitions)), options)) {
            Workbenches.apply(
                    workbench,
                    new Change.Batch(
                            "Start the pools",
                            Stream.of(definitions)
                                    .<Change>map(pool -> new Change.Start(pool.name()))
                                    .toList()));
            Path file = Files.createTempFile("tick-bench", ".poolscope");
            file.toFile().deleteOnExit();
            workbench
                    .recordings()
                    .record(file, RecordingFile.IfExists.REPLACE, Retention.DEFAULT, SqlForm.NORMALIZED, _ -> true);
            measure(
                            Stream.of(definitions)
                                    .map(pool -> PoolId.hosted(pool.name()))
                                    .toList(),
                            seconds)
                    .forEach(TickBench::print);
        }
    }

    private static Map<String, List<Cost>> measure(List<PoolId> pools, int seconds) throws InterruptedException {
        var random = new Random(1);
        var history = new History();
        for (int second = -1_000; second < -WARM_UP_SECONDS; second++) {
            Sample sample = ExportBench.busySecond(second * 1_000L, random);
            pools.forEach(pool -> history.append(pool, sample));
        }
        Thread findings = named("findings-1");
        Thread recorder = named("recorder-1");
        var costs = new LinkedHashMap<String, List<Cost>>();
        for (int second = -WARM_UP_SECONDS; second < seconds; second++) {
            if (second == 0) {
                costs.clear();
            }
            long time = second * 1_000L;
            Sample sample = ExportBench.busySecond(time, random);
            Cost found = Cost.of(findings);
            Cost recorded = Cost.of(recorder);
            Thread.sleep(1_000);
            Cost began = Cost.of(Thread.currentThread());
            pools.forEach(pool -> history.append(pool, sample));
            Cost appended = Cost.of(Thread.currentThread());
            history.traces(pools.getFirst(), Metric.ALL.subList(0, 14), time - 900_000, time, 1_000);
            Cost traced = Cost.of(Thread.currentThread());
            costs.computeIfAbsent("history", _ -> new ArrayList<>()).add(appended.since(began));
            costs.computeIfAbsent("14 traces", _ -> new ArrayList<>()).add(traced.since(appended));
            costs.computeIfAbsent("findings", _ -> new ArrayList<>())
                    .add(Cost.of(findings).since(found));
            costs.computeIfAbsent("recording", _ -> new ArrayList<>())
                    .add(Cost.of(recorder).since(recorded));
        }
        return costs;
    }

    private static Thread named(String name) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void print(String part, List<Cost> ticks) {
        System.out.printf(
                Locale.ROOT,
                "%-10s %,6.0f µs and %,5.0f KB a tick on average%n",
                part,
                ticks.stream().mapToLong(Cost::nanos).average().orElseThrow() / 1e3,
                ticks.stream().mapToLong(Cost::bytes).average().orElseThrow() / 1e3);
    }
}
