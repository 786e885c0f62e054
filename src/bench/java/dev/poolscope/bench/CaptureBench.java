package dev.poolscope.bench;

import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.capture.CaptureReport;
import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.Workbenches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Captures the Spring Boot store, replays and searches on the capture in a second database, and then resizes the store
 * itself through the same sizes under saturating traffic. A row that a fifth of the requests lock limits both, so the
 * processors that the store and its callers use on this machine do not.
 * With the argument {@code jdbc} it takes the plain JDBC store on Java 8, and stops after the replay.
 */
public final class CaptureBench {
    private static final int LARGEST = 16;
    private static final Map<String, Integer> SETTINGS = Map.of("maximumPoolSize", LARGEST);
    private static final int CALLERS = 40;
    private static final int ROUNDS = 6;
    private static final Duration SLICE = Duration.ofMillis(1_500);

    private final Login copy;
    private final TestStore store;
    private final Path folder;

    private CaptureBench(TestStore store, Login copy) throws IOException {
        this.store = store;
        this.copy = copy;
        folder = Files.createTempDirectory(Path.of("target"), "capture-");
        TestPostgres.execute(copy, Files.readString(Path.of("src/test/apps/store-schema.sql")));
        store.paymentDelay(Duration.ofMillis(30));
        store.traffic(8, 1_500, CaptureBench::request).await();
    }

    public static void main(String[] arguments) throws Exception {
        boolean plain = List.of(arguments).contains("jdbc");
        Login login = TestPostgres.shared().newDatabase();
        try (TestStore store = plain ? TestStore.jdbc(login, 8, SETTINGS) : TestStore.jpa(login, SETTINGS);
                Workbench attached = attachTo(store)) {
            var bench = new CaptureBench(store, TestPostgres.shared().newDatabase());
            PoolId pool = attached.connect().pools().getFirst().id();
            bench.compareReplay(bench.capture(attached, pool));
            if (!plain) {
                bench.compareCurves(attached, pool);
            }
        }
        System.exit(0);
    }

    /** Captures the store, and makes its tables in that database. Returns the capture's folder. */
    static Path captureFor(Login copy) {
        try (TestStore store = TestStore.jpa(TestPostgres.shared().newDatabase(), SETTINGS);
                Workbench attached = attachTo(store)) {
            var bench = new CaptureBench(store, copy);
            CaptureReport _ = bench.capture(
                    attached, attached.connect().pools().getFirst().id());
            return bench.folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Workbench attachTo(TestStore store) {
        return new Target(store.target(), null).open(Workbenches.options());
    }

    private static String request(int number) {
        var random = new java.util.SplittableRandom(number);
        int product = 2 + random.nextInt(999);
        return switch (random.nextInt(10)) {
            case 0, 1 -> "POST /stocktake?product=1&millis=20";
            case 2, 3 -> "POST /checkout?product=" + product;
            case 4 -> "POST /order?product=" + product;
            case 5 -> "GET /suppliers?size=" + (2 + product % 5);
            default -> "GET /product?id=" + product;
        };
    }

    /** One caller each, so that neither side's hold time includes waiting for the other callers. */
    private CaptureReport capture(Workbench attached, PoolId pool) {
        try (Traffic _ = store.traffic(1, 100_000, CaptureBench::request)) {
            return attached.captures().capture(List.of(pool), Duration.ofSeconds(12), folder, _ -> {});
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void compareReplay(CaptureReport report) {
        // The application is warm, so the replay is too.
        JsonNode _ = run("load", "--size", "8", "--duration", "4s", "--warmup", "0s");
        long earlier = TestPostgres.queryLong(copy, "select count(*) from orders");
        JsonNode replay = run("load", "--size", "1", "--duration", "15s", "--warmup", "0s");
        double passes = replay.get("transactions").asDouble();
        System.out.printf(
                Locale.ROOT,
                "Captured %d transactions in %s; left out: %s.%n"
                        + "Mean hold time: application %.2f ms, replay %.2f ms.%n"
                        + "Transactions that insert an order: application %.1f%%, replay %.1f%% of %.0f.%n",
                report.transactions(),
                folder,
                report.leftOut(),
                report.scripts().stream()
                        .mapToDouble(script -> script.share() * script.heldMs())
                        .sum(),
                replay.at("/workMs/mean").asDouble(),
                100
                        * report.scripts().stream()
                                .filter(script -> script.file().contains("insert-orders"))
                                .mapToDouble(CaptureReport.Written::share)
                                .sum(),
                100 * (double) (TestPostgres.queryLong(copy, "select count(*) from orders") - earlier) / passes,
                passes);
    }

    private void compareCurves(Workbench attached, PoolId pool) throws InterruptedException {
        JsonNode search = run("tune", "--max-size", String.valueOf(LARGEST));
        var searched = new TreeMap<Integer, Double>();
        search.get("points")
                .forEach(point ->
                        searched.put(point.get("size").asInt(), point.get("tps").asDouble()));
        print(search, searched, resizeThrough(attached, pool, searched.keySet()));
    }

    private JsonNode run(String command, String... options) {
        CliRun run = CliRun.of(Stream.concat(
                        Stream.of(
                                command,
                                CliRun.urlOf(copy),
                                "-f",
                                folder.toString(),
                                "--allow-writes",
                                "--yes",
                                "--json"),
                        Stream.of(options))
                .toArray(String[]::new));
        if (run.out().isBlank() || run.json().path("errors").asInt(0) > 0) {
            throw new IllegalStateException(run.out() + run.err());
        }
        return run.json();
    }

    /** Requests a second by size, from shuffled rounds. */
    private Map<Integer, Double> resizeThrough(Workbench attached, PoolId pool, Set<Integer> sizes)
            throws InterruptedException {
        var rates = new TreeMap<Integer, Double>();
        var order = new ArrayList<>(sizes);
        try (Traffic traffic = store.traffic(CALLERS, 1_000_000, CaptureBench::request)) {
            for (int round = 0; round < ROUNDS; round++) {
                Collections.shuffle(order, new Random(round));
                for (int size : order) {
                    Workbenches.apply(attached, new Change.Resize(pool, size, size))
                            .orThrow();
                    Thread.sleep(150);
                    long start = System.nanoTime();
                    int before = traffic.succeeded();
                    Thread.sleep(SLICE);
                    double rate = (traffic.succeeded() - before) * 1e9 / (double) (System.nanoTime() - start);
                    rates.merge(size, rate / ROUNDS, Double::sum);
                }
            }
        }
        return rates;
    }

    private static void print(JsonNode search, Map<Integer, Double> searched, Map<Integer, Double> real) {
        double bestSearched = Collections.max(searched.values());
        double bestReal = Collections.max(real.values());
        System.out.println("size    search on the capture    the application");
        searched.forEach((size, rate) -> System.out.printf(
                Locale.ROOT,
                "%4d %14.0f/s %6.0f%% %10.0f/s %5.0f%%%n",
                size,
                rate,
                100 * rate / bestSearched,
                real.get(size),
                100 * real.get(size) / bestReal));
        System.out.printf(
                Locale.ROOT,
                "The search answers %s. The application gives 95%% of its best from %d. Load average %.1f.%n",
                search.get("recommendedSize"),
                real.keySet().stream()
                        .filter(size -> real.get(size) >= 0.95 * bestReal)
                        .findFirst()
                        .orElseThrow(),
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    }
}
