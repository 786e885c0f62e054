package dev.poolscope.bench;

import dev.poolscope.pool.BorrowSample;
import dev.poolscope.server.Login;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The profile's shares against arithmetic, and the agent's CPU and safepoint time in a store that borrows 50 times a
 * second, on Linux. Arguments: the seconds of warm-up, then any of 8, 17, 25 and jpa.
 */
public final class ProfileBench {
    private static final int CALLERS = 6;
    private static final int SECONDS = 10;
    private static final List<String> REQUESTS =
            List.of("POST /checkout?product=1", "GET /report?millis=108", "POST /stocktake?millis=72&product=");

    /** 180, 108 and 72 of each 360 ms. */
    private static final Map<String, Double> EXPECTED =
            Map.of(".checkout(", 0.5, ".salesReport(", 0.3, ".stocktake(", 0.2);

    private ProfileBench() {}

    public static void main(String[] arguments) throws Exception {
        int warmUp = arguments.length == 0 ? 20 : Integer.parseInt(arguments[0]);
        List<String> subjects = arguments.length < 2
                ? List.of("8", "17", "25", "jpa")
                : List.of(arguments).subList(1, arguments.length);
        for (String subject : subjects) {
            Login login = TestPostgres.shared().newDatabase();
            TestPostgres.execute(login, "ALTER ROLE CURRENT_USER SET synchronous_commit = off");
            Map<String, ?> pool = Map.of("maximumPoolSize", CALLERS);
            String optimised = "-XX:TieredStopAtLevel=4";
            try (TestStore store = subject.equals("jpa")
                    ? TestStore.jpa(login, pool, optimised)
                    : TestStore.jdbc(login, Integer.parseInt(subject), pool, optimised)) {
                measure(subject, store, warmUp);
            }
        }
    }

    private static void measure(String subject, TestStore store, int warmUp) throws Exception {
        store.paymentDelay(Duration.ofMillis(180));
        try (Traffic traffic = store.traffic(CALLERS, Integer.MAX_VALUE, ProfileBench::request);
                PoolSource source = SourceType.create("app", store.target(), Map.of(), () -> null, null)) {
            watch(source, warmUp);
            double safepointsBefore = safepointNanos(store);
            long start = System.nanoTime();
            int served = traffic.succeeded();
            watch(source, 0);
            Map<String, Long> before = cpuNanos(store);
            long cpuStart = System.nanoTime();
            List<BorrowSample> samples = watch(source, SECONDS);
            Map<String, Long> after = cpuNanos(store);
            double cpuElapsed = System.nanoTime() - cpuStart;
            double safepoints = safepointNanos(store) - safepointsBefore;
            double elapsed = System.nanoTime() - start;
            int borrows = traffic.succeeded() - served;
            var cpu = new TreeMap<String, String>();
            after.forEach((thread, nanos) ->
                    cpu.put(thread, percent((nanos - before.getOrDefault(thread, 0L)) / cpuElapsed)));
            double error = EXPECTED.entrySet().stream()
                    .mapToDouble(method -> Math.abs(share(samples, method.getKey()) - method.getValue()))
                    .max()
                    .orElseThrow();
            for (int kind = 0; kind < REQUESTS.size(); kind++) {
                long sent = System.nanoTime();
                for (int i = 0; i < 5; i++) {
                    store.call(request(kind));
                }
                System.out.printf(Locale.ROOT, "  %s takes %.0f ms%n", request(kind), (System.nanoTime() - sent) / 5e6);
            }
            EXPECTED.forEach((method, expected) -> System.out.printf(
                    Locale.ROOT, "  %s) has %.3f, for %.3f%n", method, share(samples, method), expected));
            System.out.printf(
                    Locale.ROOT,
                    "%s: %.0f borrows/s, %d samples, worst share off by %.1f points; CPU %s; at safepoints %s%n",
                    subject,
                    borrows / (elapsed / 1e9),
                    samples.size(),
                    error * 100,
                    cpu,
                    percent(safepoints / elapsed));
        }
    }

    private static String request(int number) {
        return REQUESTS.get(number % 3) + (number % 3 == 2 ? 2 + number % 900 : "");
    }

    private static List<BorrowSample> watch(PoolSource source, int seconds) throws InterruptedException {
        var samples = new ArrayList<BorrowSample>();
        for (int second = 0; second <= seconds; second++) {
            Thread.sleep(second == 0 ? 0 : 1_000);
            source.poll();
            samples.addAll(source.capability(TestStore.POOL, BorrowSampling.class)
                    .orThrow()
                    .drainSamples());
        }
        return samples;
    }

    private static double share(List<BorrowSample> samples, String method) {
        return samples.stream()
                        .filter(sample -> sample.stack().stream().anyMatch(frame -> frame.contains(method)))
                        .mapToDouble(BorrowSample::weightMs)
                        .sum()
                / samples.stream().mapToDouble(BorrowSample::weightMs).sum();
    }

    /** Of the agent's thread, the threads that answer its polls, and the JVM's thread, which takes the stacks. */
    private static Map<String, Long> cpuNanos(TestStore store) throws IOException {
        var byName = new TreeMap<String, Long>();
        try (Stream<Path> tasks = Files.list(Path.of("/proc/" + store.pid() + "/task"))) {
            for (Path task : tasks.toList()) {
                try {
                    String name = Files.readString(task.resolve("comm")).strip();
                    if (name.matches("poolscope-.*|VM Thread")) {
                        byName.merge(
                                name,
                                Long.parseLong(Files.readString(task.resolve("schedstat"))
                                        .split(" ", 2)[0]),
                                Long::sum);
                    }
                } catch (IOException _) {
                    // The thread has just ended.
                }
            }
        }
        return byName;
    }

    /** All of the JVM's time at safepoints, less that of its garbage collections. */
    private static double safepointNanos(TestStore store) throws IOException {
        Process jstat = new ProcessBuilder(
                        TestShop.ownJava().resolveSibling("jstat").toString(),
                        "-J-Djstat.showUnsupported=true",
                        "-snap",
                        String.valueOf(store.pid()))
                .start();
        Map<String, Double> counters = jstat.inputReader()
                .lines()
                .filter(line -> line.matches("[\\w.]+=\\d+"))
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> Double.parseDouble(pair[1])));
        double ticks = counters.get("sun.rt.safepointTime")
                - counters.get("sun.gc.collector.0.time")
                - counters.get("sun.gc.collector.1.time");
        return ticks * 1e9 / counters.get("sun.os.hrt.frequency");
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", share * 100);
    }
}
