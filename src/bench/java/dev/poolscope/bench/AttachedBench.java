package dev.poolscope.bench;

import com.zaxxer.hikari.metrics.MetricsTrackerFactory;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.Login;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.TestPostgres;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;
import javax.sql.DataSource;

/**
 * The time that the agent adds to a borrow and return inside another JVM, beside Micrometer with percentiles, and how
 * long the attach takes. Each subject has a JVM of its own, and they take turns so that noise hits all alike.
 */
public final class AttachedBench {
    private static final List<String> SUBJECTS = List.of("bare", "micrometer", "agent", "micrometer+agent");
    private static final int WARM_UPS = 5;
    private static final int ROUNDS = 9;
    private static final long ROUND_NANOS = 300_000_000;

    private AttachedBench() {}

    public static void main(String[] arguments) throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        var applications = new LinkedHashMap<String, ChildJvm>();
        var sources = new ArrayList<PoolSource>();
        try {
            for (String subject : SUBJECTS) {
                ChildJvm application = Children.start(Application.class, login, List.of("-Xmx256m"), subject);
                applications.put(subject, application);
                round(application, 1);
                if (subject.endsWith("agent")) {
                    sources.add(attach(application.process));
                }
            }
            for (int threads = 1; threads <= 2; threads++) {
                report(threads, measure(applications, sources, threads));
            }
        } finally {
            sources.forEach(PoolSource::close);
            applications.values().forEach(ChildJvm::kill);
        }
    }

    private static PoolSource attach(Process application) {
        long start = System.nanoTime();
        PoolSource source = SourceType.create("app", "pid:" + application.pid(), Map.of(), () -> null, null);
        int pools = source.poll().size();
        System.out.printf(
                Locale.ROOT,
                "Attached and read %d pool in %.0f ms (target: 2,000)%n",
                pools,
                (System.nanoTime() - start) / 1e6);
        return source;
    }

    private static Map<String, List<Double>> measure(
            Map<String, ChildJvm> applications, List<PoolSource> sources, int threads) {
        var nanos = new LinkedHashMap<String, List<Double>>();
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            for (String subject : SUBJECTS) {
                double taken = round(applications.get(subject), threads);
                if (round >= 0) {
                    nanos.computeIfAbsent(subject, _ -> new ArrayList<>()).add(taken);
                }
            }
            for (PoolSource source : sources) {
                if (!(source.poll().getFirst().sample().get(Metric.BORROWS) > 0)) {
                    throw new IllegalStateException("The agent counted nothing");
                }
            }
        }
        return nanos;
    }

    private static double round(ChildJvm application, int threads) {
        return Double.parseDouble(application.ask(String.valueOf(threads)));
    }

    private static void report(int threads, Map<String, List<Double>> nanos) {
        System.out.println(threads + " thread(s), ns per borrow and return, median (lowest to highest):");
        nanos.forEach((subject, values) -> System.out.printf(Locale.ROOT, "  %-17s %s%n", subject, new Spread(values)));
        ToDoubleFunction<String> median = subject -> new Spread(nanos.get(subject)).median();
        double peer = median.applyAsDouble("micrometer") - median.applyAsDouble("bare");
        double alone = median.applyAsDouble("agent") - median.applyAsDouble("bare");
        double onTop = median.applyAsDouble("micrometer+agent") - median.applyAsDouble("micrometer");
        System.out.printf(
                Locale.ROOT,
                "  Micrometer adds %.0f ns, the agent %.0f ns: %.2f of the peer, and %.2f on top of it (target:"
                        + " 1.00)%n",
                peer,
                alone,
                alone / peer,
                onTop / peer);
    }

    /** Borrows and returns for one round on as many threads as each line of its input says. */
    static final class Application {
        private Application() {}

        static void main(String[] arguments) throws Exception {
            MetricsTrackerFactory tracker = arguments[0].startsWith("micrometer") ? MicrometerPeer.tracker() : null;
            var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            try (var pool = MicrometerPeer.pool("shop", Children.login(), tracker);
                    ExecutorService callers = Executors.newFixedThreadPool(2)) {
                for (String line = input.readLine(); line != null; line = input.readLine()) {
                    int threads = Integer.parseInt(line);
                    Callable<Long> caller = () -> borrowForARound(pool);
                    long borrows = callers.invokeAll(Collections.nCopies(threads, caller)).stream()
                            .mapToLong(Future::resultNow)
                            .sum();
                    System.out.println(ChildJvm.ANSWER + (double) ROUND_NANOS * threads / borrows);
                }
            }
        }

        private static long borrowForARound(DataSource pool) throws SQLException {
            long borrows = 0;
            for (long end = System.nanoTime() + ROUND_NANOS; System.nanoTime() < end; borrows += 500) {
                for (int i = 0; i < 500; i++) {
                    pool.getConnection().close();
                }
            }
            return borrows;
        }
    }
}
