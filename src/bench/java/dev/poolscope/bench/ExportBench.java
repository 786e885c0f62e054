package dev.poolscope.bench;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Slice;
import dev.poolscope.profile.Use;
import dev.poolscope.profile.Wait;
import dev.poolscope.profile.Weight;
import dev.poolscope.recording.report.PoolSummary;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.recording.store.RecordingFile;
import dev.poolscope.recording.store.RecordingWriter;
import dev.poolscope.recording.store.Retention;
import dev.poolscope.sessions.Client;
import dev.poolscope.sessions.Owner;
import dev.poolscope.sessions.ServerSample;
import dev.poolscope.sessions.SessionActivity;
import dev.poolscope.sessions.SessionCount;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.util.SqlForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Exports and reopens a recording of 84 pools over an hour, and one ten times as long, each in a new process with a
 * 64 MB heap; build the packaged program first. The peer is the sqlite3 shell writing the same rows as CSV. A folder as
 * argument keeps the recordings.
 */
public final class ExportBench {
    private static final int POOLS = 84;
    private static final int HOUR = 3_600;
    private static final long START = 1_772_323_200_000L;
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final String LAUNCHER = "target/dist/poolscope/bin/poolscope";

    private ExportBench() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = arguments.length > 0 ? Path.of(arguments[0]) : Files.createTempDirectory("export-bench");
        try {
            double[] hour = measure(folder, 1, 5);
            double[] ten = measure(folder, 10, 2);
            System.out.printf(
                    Locale.ROOT,
                    "Ten times the data: export takes %.1f times as long, reopening %.1f (target: 12 at most)%n",
                    ten[0] / hour[0],
                    ten[1] / hour[1]);
        } finally {
            if (arguments.length == 0) {
                try (Stream<Path> files = Files.list(folder)) {
                    files.forEach(file -> file.toFile().delete());
                }
                Files.delete(folder);
            }
        }
    }

    private static double[] measure(Path folder, int hours, int rounds) throws Exception {
        Path file = folder.resolve(hours + "h.poolscope");
        if (!Files.exists(file)) {
            record(file, POOLS, hours * HOUR, 200);
        }
        Path csv = folder.resolve("out.csv");
        System.out.printf(
                Locale.ROOT,
                "%d pools for %d h, %,d MB; ms per process, start-up included%n",
                POOLS,
                hours,
                Files.size(file) >> 20);
        Spread export = time(rounds, List.of(LAUNCHER, "export", file.toString(), "--force", "--csv", csv.toString()));
        try (Stream<String> lines = Files.lines(csv)) {
            if (lines.count() != 1 + (long) POOLS * hours * HOUR) {
                throw new IllegalStateException("The export lacks rows");
            }
        }
        System.out.println("  export --csv   " + export);
        System.out.println("  export --html  "
                + time(
                        rounds,
                        List.of(
                                LAUNCHER,
                                "export",
                                file.toString(),
                                "--force",
                                "--html",
                                folder.resolve("out.html").toString())));
        Spread reopen = time(rounds, java(Reopen.class, file.toString()));
        System.out.println("  reopen         " + reopen);
        if (hours == 1) {
            try {
                Spread peer = time(
                        3,
                        List.of(
                                "sqlite3",
                                "-readonly",
                                "-csv",
                                "-cmd",
                                ".output " + csv,
                                file.toString(),
                                "SELECT * FROM snapshot"));
                System.out.printf(
                        Locale.ROOT,
                        "  sqlite3 -csv   %s, %.1f times as long%n",
                        peer,
                        peer.median() / export.median());
            } catch (IOException _) {
                System.out.println("  sqlite3 is not installed, so there is no peer");
            }
        }
        return new double[] {export.median(), reopen.median()};
    }

    private static List<String> java(Class<?> main, String... arguments) {
        var command = new ArrayList<>(List.of(
                JAVA,
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    private static Spread time(int rounds, List<String> command) throws IOException, InterruptedException {
        var millis = new ArrayList<Double>();
        for (int round = 0; round < rounds; round++) {
            long began = System.nanoTime();
            var builder = new ProcessBuilder(command);
            builder.environment().put("POOLSCOPE_JAVA_OPTIONS", "-Xmx64m");
            Process process = builder.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            if (process.waitFor() != 0) {
                throw new IllegalStateException(command.getLast() + " failed");
            }
            millis.add((System.nanoTime() - began) / 1e6);
        }
        return new Spread(millis);
    }

    static void record(Path file, int poolCount, int seconds, int stacks) {
        var random = new Random(1);
        List<PoolInfo> pools = IntStream.range(0, poolCount)
                .mapToObj(i -> PoolInfos.bare(
                        PoolId.hosted(String.format(Locale.ROOT, "tenant_%03d", i + 1)), SourceKind.HOSTED))
                .toList();
        try (var writer =
                new RecordingWriter(file, RecordingFile.IfExists.REFUSE, Retention.DEFAULT, SqlForm.NORMALIZED)) {
            for (int second = 0; second < seconds; second++) {
                long time = START + second * 1_000L;
                writer.add(new FleetSnapshot(
                        time,
                        pools.stream()
                                .map(pool -> new PoolReading(
                                        pool, PoolReading.Phase.RUNNING, busySecond(time, random), null))
                                .toList(),
                        List.of(),
                        List.of()));
                addTimeAndSessions(writer, pools, time, stacks, random);
                if (second % HOUR == HOUR - 1) {
                    writer.commit();
                }
            }
        }
    }

    /** Each second, 60 samples of the stacks and half as many statements, and a server with a client for each pool, ten of them active. */
    private static void addTimeAndSessions(
            RecordingWriter writer, List<PoolInfo> pools, long time, int stacks, Random random) {
        List<Map<Use, Weight>> uses =
                pools.stream().<Map<Use, Weight>>map(_ -> new HashMap<>()).toList();
        for (int sample = 0; sample < 60; sample++) {
            int code = random.nextInt(stacks);
            List<String> frames = IntStream.range(0, 6)
                    .mapToObj(depth -> "com.example.shop.Service%d.step%d(Service%1$d.java:42)".formatted(code, depth))
                    .toList();
            uses.get(random.nextInt(pools.size()))
                    .merge(
                            new Use(Activity.SQL, Wait.DATABASE, frames, false, statement(code / 2)),
                            new Weight(random.nextInt(2_000), 1, random.nextInt(100), 1),
                            Weight::plus);
        }
        var slices = new ArrayList<Slice>();
        var counts = new ArrayList<SessionCount>();
        for (int i = 0; i < pools.size(); i++) {
            PoolId pool = pools.get(i).id();
            slices.add(new Slice(pool, time - 1_000, time, 20, uses.get(i)));
            var client = new Client("10.0.0.7", "shop", pool.name());
            var owner = new Owner(pool.name(), Certainty.PROVEN);
            counts.add(new SessionCount(client, owner, SessionActivity.IDLE, null, random.nextInt(1, 20)));
            if (i < 10) {
                counts.add(new SessionCount(client, owner, SessionActivity.RUNNING, statement(random.nextInt(100)), 1));
            }
        }
        writer.add(slices, ApplicationCode.DEFAULT);
        writer.add(new ServerSample("main", time, 1_000, 1, 2_000, counts));
    }

    private static String statement(int number) {
        return "select id, name, price, stock from product_" + number + " where tenant = ? and id in (...)";
    }

    /** Every metric known and changing, which is the most that a source gives. */
    static Sample busySecond(long time, Random random) {
        Sample.Builder sample = Sample.at(time);
        for (Metric metric : Metric.ALL) {
            sample.set(metric, metric.unit() == Metric.Unit.COUNT ? random.nextInt(20) : random.nextInt(50_000) / 1e3);
        }
        return sample.set(Metric.BORROWS, random.nextInt(2_000))
                .set(Metric.RETURNS, random.nextInt(2_000))
                .set(Metric.INTERVAL, 999 + random.nextInt(2_000) / 1e3)
                .build();
    }

    /** What the History screen reads before it shows a recording: events, every pool's totals and the first charts. */
    static final class Reopen {
        private Reopen() {}

        public static void main(String[] arguments) {
            try (Recording recording = Recording.open(Path.of(arguments[0]))) {
                PoolId worst = PoolSummary.worstFirst(recording, recording.pools(), recording.start(), recording.end())
                        .getFirst()
                        .pool();
                System.out.println(recording.events() + " "
                        + recording.histories().sessions().servers()
                        + recording
                                .traces(worst, Metric.ALL, recording.start(), recording.end(), 1_000)
                                .size());
            }
        }
    }
}
