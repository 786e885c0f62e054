package dev.poolscope.bench;

import dev.poolscope.app.Workbench;
import dev.poolscope.load.ScriptFile;
import dev.poolscope.load.Weighted;
import dev.poolscope.load.Workload;
import dev.poolscope.load.script.Script;
import dev.poolscope.server.Login;
import dev.poolscope.sizing.SimulatedSearch;
import dev.poolscope.sizing.SizeGoal;
import dev.poolscope.sizing.SizeReport;
import dev.poolscope.sizing.SizeSearch;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/**
 * Size searches on real SQL, each followed by the peer, judged by a long reference run. Arguments, as NAME=VALUE:
 *
 * <ul>
 *   <li>{@code workloads} (reads,tpcb,hot,range,captured): these names, or scripts and captured folders, which may write
 *   <li>{@code conditions} (quiet,busy): busy is beside a {@link BurstyNeighbour}
 *   <li>{@code trials} (2) and {@code peers} (as many): searches, and runs of the peer, for each workload and condition;
 *       {@code trials=0} only makes the references
 *   <li>{@code reference} (300): the seconds of a reference run
 *   <li>{@code references} (target/size-references.properties): keeps them for later runs, until its line is deleted
 *   <li>{@code url}: a test database, with user and password, that has the tables of the workloads given as paths
 * </ul>
 */
final class RealSqlSearches {
    private static final int SCALE = 10;
    private static final String CAPTURED = "captured";
    private static final Map<String, String> SCRIPTS =
            Map.of("reads", GeneratorBench.SELECT, "tpcb", GeneratorBench.TPCB, "hot", """
            \\set aid random(1, 100000 * :scale)
            BEGIN;
            SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
            UPDATE pgbench_branches SET bbalance = bbalance + 1 WHERE bid = 1;
            END;
            """, "range", """
            \\set aid random(1, 100000 * :scale - 5000)
            BEGIN;
            SELECT sum(abalance) FROM pgbench_accounts WHERE aid BETWEEN :aid AND :aid + 5000;
            \\sleep 4 ms
            SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
            END;
            """);

    private final Map<String, String> options = new HashMap<>(Map.of(
            "workloads", "reads,tpcb,hot,range,captured",
            "conditions", "quiet,busy",
            "trials", "2",
            "peers", "",
            "reference", "300",
            "references", "target/size-references.properties",
            "url", ""));
    private final List<Boolean> ours = new ArrayList<>();
    private final List<Boolean> theirs = new ArrayList<>();
    private final List<Double> seconds = new ArrayList<>();
    private final Login login;
    private Path capture;

    RealSqlSearches(List<String> arguments) throws Exception {
        for (String argument : arguments) {
            String[] parts = argument.split("=", 2);
            if (parts.length < 2 || options.replace(parts[0], parts[1]) == null) {
                throw new IllegalArgumentException(argument + " is not NAME=VALUE with one of " + options.keySet());
            }
        }
        login = ownsDatabase() ? TestPostgres.shared().newDatabase() : new Login(options.get("url"), null, null);
        if (ownsDatabase()) {
            new Pgbench(login).run("-i", "-I", "dtGvp", "-s", String.valueOf(SCALE));
        }
    }

    private boolean ownsDatabase() {
        return options.get("url").isEmpty();
    }

    void run() throws IOException {
        for (String condition : options.get("conditions").split(",", -1)) {
            int neighbours = switch (condition) {
                case "quiet" -> 0;
                case "busy" -> Pgbench.PROCESSORS;
                default -> throw new IllegalArgumentException("There is no condition " + condition);
            };
            for (String name : options.get("workloads").split(",", -1)) {
                Workload workload = workload(name);
                try (var _ = new BurstyNeighbour(login, neighbours)) {
                    compare(name + "," + condition, workload);
                }
            }
        }
        if (!ours.isEmpty()) {
            System.out.printf("Search: %s; seconds: %s. Peer: %s.%n", score(ours), new Spread(seconds), score(theirs));
        }
    }

    private static String score(List<Boolean> results) {
        return results.stream().filter(right -> right).count() + " of " + results.size() + " right";
    }

    private Workload workload(String name) {
        List<Weighted<Script>> scripts = SCRIPTS.containsKey(name)
                ? List.of(new Weighted<>(Script.parse(name, SCRIPTS.get(name)), 1))
                : ScriptFile.scripts(name.equals(CAPTURED) ? captured() : Path.of(name), 1);
        boolean writes = !name.equals("reads") && !name.equals("range");
        return new Workload(scripts, Map.of("scale", String.valueOf(SCALE)), false, writes);
    }

    /** The Spring Boot store's work, captured once, with its tables beside pgbench's. */
    private Path captured() {
        if (capture == null) {
            capture = CaptureBench.captureFor(login);
        }
        return capture;
    }

    private void compare(String name, Workload workload) throws IOException {
        SizeSweep reference = reference(name, workload);
        System.out.printf("%s: reference %s%n", name, reference);
        int trials = Integer.parseInt(options.get("trials"));
        int peers = options.get("peers").isEmpty() ? trials : Integer.parseInt(options.get("peers"));
        for (int trial = 0; trial < trials; trial++) {
            tidy();
            SizeReport report;
            try (Workbench workbench = Workbenches.open(login, Workbenches.pool(SizeSearchBench.POOL, 1))) {
                report = SizeSearchBench.search(workbench, workload, new SizeGoal.Throughput(0));
            }
            seconds.add(report.seconds());
            if (!judge(
                    String.format(Locale.ROOT, "search, %.1f s", report.seconds()),
                    report.verdict().size(),
                    reference,
                    ours)) {
                System.out.printf(
                        "    %s %s%n    %s%n",
                        report.verdict().reason(),
                        report.verdict().certainty(),
                        report.points().stream()
                                .map(point -> point.size() + "=" + Math.round(point.perSecond()) + "x" + point.trials())
                                .collect(Collectors.joining(" ")));
            }
            if (trial < peers) {
                judge("peer", sweep(pool -> SizeSweep.peer(pool, workload)).answer(), reference, theirs);
            }
        }
    }

    private static boolean judge(String who, Integer size, SizeSweep reference, List<Boolean> results) {
        boolean right = SimulatedSearch.isRight(size, reference::share);
        results.add(right);
        System.out.printf(
                Locale.ROOT,
                "  %-15s %s; load average %.1f%s%n",
                who,
                size == null
                        ? "no answer"
                        : size + ", with " + Math.round(100 * reference.share(size)) + "% of the best",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                right ? "" : "  WRONG");
        return right;
    }

    private SizeSweep reference(String name, Workload workload) throws IOException {
        Path file = Path.of(options.get("references"));
        var kept = new Properties();
        if (Files.exists(file)) {
            try (Reader reader = Files.newBufferedReader(file)) {
                kept.load(reader);
            }
        }
        int length = Integer.parseInt(options.get("reference"));
        if (!kept.containsKey(name)) {
            kept.setProperty(
                    name,
                    sweep(pool -> SizeSweep.reference(pool, workload, length)).toString());
            try (Writer writer = Files.newBufferedWriter(file)) {
                kept.store(writer, "Each size's share of the best throughput");
            }
        }
        return SizeSweep.parse(kept.getProperty(name));
    }

    private SizeSweep sweep(Function<DataSource, SizeSweep> sweep) {
        tidy();
        try (Workbench workbench = Workbenches.started(login, Workbenches.pool("sweep", SizeSearch.DEFAULT_LARGEST))) {
            return sweep.apply(workbench.registry().hosting().dataSource("sweep"));
        }
    }

    private void tidy() {
        if (ownsDatabase()) {
            new Pgbench(login).tidy();
        }
    }
}
