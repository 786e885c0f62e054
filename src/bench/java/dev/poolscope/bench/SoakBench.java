package dev.poolscope.bench;

import dev.poolscope.alerts.AlertService;
import dev.poolscope.app.Demo;
import dev.poolscope.app.HeapTrimmer;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.recording.store.Recording;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Footprint;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.MainWindow;
import dev.poolscope.ui.RenderingOptions;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.stage.Stage;
import org.awaitility.Awaitility;
import tools.jackson.databind.json.JsonMapper;

/**
 * The window on the demo's 84 pools and on a {@link RedeployingService}, recording and alerting, while it goes from
 * screen to screen and from pool to pool. It needs PostgreSQL, sshd and a display, as from {@code xvfb-run}. Arguments:
 * minutes (30), and seconds between deploys (12).
 *
 * <p>For memory, the verdict sets the last fifth of the run against the fifth before it, since the history's detailed
 * samples fill the heap for the first 15 minutes by design. The heap is collected and measured only at the ends of
 * those two fifths, since collecting each minute would hide garbage that a user's window keeps.
 */
public final class SoakBench {
    private static final List<ScreenId> SCREENS = List.of(ScreenId.values());
    private static final Duration ON_EACH_SCREEN = Duration.ofSeconds(5);
    private static final int STEPS_A_MINUTE = (int) Duration.ofMinutes(1).dividedBy(ON_EACH_SCREEN);
    private static final Pattern ATTACH_FILE = Pattern.compile("poolscope-(agent-.*|[-\\p{XDigit}]+)|\\.attach_pid.*");
    private static final Footprint SELF = new Footprint(ProcessHandle.current().pid());

    private record Step(
            long residentMegabytes,
            long threads,
            long sessions,
            long openFiles,
            long processes,
            long tempFiles,
            long pools,
            long series,
            long recordedKilobytes,
            long switchMillis) {}

    private final Workbench workbench;
    private final Connection demo;
    private final RedeployingService service;
    private final Set<String> tempFilesBefore;
    private final List<Step> steps = new ArrayList<>();
    private final Set<PoolId> profiled = ConcurrentHashMap.newKeySet();
    private final int minutes;
    private final int fifth;
    private boolean passed = true;

    private SoakBench(
            Workbench workbench,
            Connection demo,
            RedeployingService service,
            Set<String> tempFilesBefore,
            int minutes) {
        this.workbench = workbench;
        this.demo = demo;
        this.service = service;
        this.tempFilesBefore = tempFilesBefore;
        this.minutes = minutes;
        fifth = minutes * STEPS_A_MINUTE / 5;
        workbench
                .profiles()
                .onSlices(slices -> slices.stream()
                        .filter(slice -> !slice.uses().isEmpty())
                        .forEach(slice -> profiled.add(slice.pool())));
    }

    public static void main(String[] arguments) throws Exception {
        int minutes = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 30;
        var deployEvery = Duration.ofSeconds(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 12);
        System.setProperty(
                "poolscope.home", Files.createTempDirectory("poolscope-soak").toString());
        Set<String> tempFilesBefore = Set.copyOf(SELF.temporaryFiles());
        HeapTrimmer.start();
        var bugs = new CopyOnWriteArrayList<Throwable>();
        Thread.setDefaultUncaughtExceptionHandler((_, bug) -> bugs.add(bug));
        var notices = new CopyOnWriteArrayList<String>();
        boolean passed = false;
        try (var sshd = TestSshd.start();
                var webhook = new TestHttpServer(exchange -> {
                    notices.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                    TestHttpServer.reply(exchange, 200, "");
                })) {
            MainWindow window = openWindow(sshd);
            Workbench workbench = window.workbench().orElseThrow();
            workbench.alerts().sendTo(List.of(AlertService.webhook(webhook.url("/"), workbench.secrets())), _ -> true);
            // The demo's server is over budget, so it may be too full for a new replica or for a new login of ours.
            Login login = TestPostgres.shared().newDatabase();
            try (Connection demo = TestPostgres.connect(
                            workbench.demo().orElseThrow().server().admin().orElseThrow());
                    var service = new RedeployingService(login, sshd, deployEvery)) {
                ServerSpec server = workbench.secrets().adopt(Workbenches.server(login));
                workbench.changes().applyOrThrow(new Change.AddServers(List.of(server), List.of()));
                workbench.changes().applyOrThrow(new Change.Attach(service.source(server.name())));
                passed = new SoakBench(workbench, demo, service, tempFilesBefore, minutes).run(window, notices);
            }
        } catch (RuntimeException | SQLException | AssertionError failure) {
            bugs.add(failure);
        }
        bugs.forEach(bug -> bug.printStackTrace(System.out));
        System.out.println(Words.count(bugs.size(), "uncaught exception"));
        System.exit(passed && bugs.isEmpty() ? 0 : 1);
    }

    private static MainWindow openWindow(TestSshd sshd) {
        var env = new HashMap<>(System.getenv());
        env.putAll(sshd.env());
        RenderingOptions.apply();
        Platform.startup(() -> {});
        MainWindow window = fromFx(() -> {
            var opened = new MainWindow(new Stage(), Preferences.load());
            opened.open(_ -> Demo.openAlone(WorkbenchOptions.of(new Secrets(env, Prompt.NONE)), Demo.Kind.TENANTS));
            return opened;
        });
        Awaitility.await()
                .atMost(Duration.ofMinutes(3))
                .until(() -> fromFx(window::context).isPresent());
        Soon.until(() -> window.workbench().orElseThrow().recordings().file().isPresent());
        return window;
    }

    private boolean run(MainWindow window, List<String> notices)
            throws IOException, SQLException, InterruptedException {
        ScreenContext context = fromFx(window::context).orElseThrow();
        Path recording = workbench.recordings().file().orElseThrow();
        var random = new Random(1);
        long heapBefore = 0;
        System.out.println("minute  resident MB  threads  sessions  open files  processes  temp files  pools  series"
                + "  recorded kB  slowest switch ms");
        while (steps.size() < minutes * STEPS_A_MINUTE) {
            Duration took = showNext(context, random);
            Thread.sleep(ON_EACH_SCREEN.minus(took));
            steps.add(measure(recording, took));
            if (steps.size() % STEPS_A_MINUTE == 0) {
                printMinute();
            }
            if (steps.size() == minutes * STEPS_A_MINUTE - fifth) {
                heapBefore = liveKilobytes();
            }
        }
        long heapAtEnd = liveKilobytes();
        service.stopDeploying();
        Soon.until(() -> profiled.stream()
                .anyMatch(pool -> runsIn(pool, service.started().getLast())));
        Timeline history = workbench.monitor().history();
        Fx.later(window::close);
        window.closed().join();

        checkGrowth("Live heap in kB", (double) heapBefore, (double) heapAtEnd, 5);
        checkMean("Resident MB", Step::residentMegabytes, 10);
        checkMean("Sessions", Step::sessions, 10);
        checkGrowth("Recorded kB a minute", recordedAMinute(1), recordedAMinute(0), 25);
        checkCount("Threads", Step::threads, 5);
        checkCount("Open files beside the sessions", step -> step.openFiles() - step.sessions(), 10);
        checkCount("Child processes", Step::processes, 2);
        checkCount("Temporary files", Step::tempFiles, 0);
        checkCount("Pools", Step::pools, 0);
        checkFollowed("with borrows in the history", busyReplicas(history));
        checkFollowed("profiled", List.copyOf(profiled));
        try (Recording recorded = Recording.open(recording)) {
            checkFollowed("with borrows in the recording", busyReplicas(recorded));
        }
        int series = history.members(List.of(RedeployingService.POOL)).size();
        check(series == service.started().size(), "Series of replicas: " + series);
        checkNotices(notices);
        // An idle ssh connection stays for a few seconds, by design.
        for (int waited = 0; waited < 10 && !tempFiles().isEmpty(); waited++) {
            Thread.sleep(1_000);
        }
        check(tempFiles().isEmpty(), "Temporary files left: " + tempFiles());
        return passed;
    }

    /** Every other pool is the service's or a replica's, which may end while it is shown. */
    private Duration showNext(ScreenContext context, Random random) {
        ScreenId screen = SCREENS.get(steps.size() % SCREENS.size());
        long start = System.nanoTime();
        fromFx(() -> {
            List<PoolReading> replicas = context.snapshot().members(RedeployingService.POOL);
            List<PoolReading> pools = replicas.isEmpty() || random.nextBoolean()
                    ? context.snapshot().pools()
                    : replicas;
            PoolReading pool = pools.get(random.nextInt(pools.size()));
            context.showPool(random.nextBoolean() ? pool.id() : pool.info().serviceId());
            context.showScreen(screen);
            return screen;
        });
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** The serial collector leaves up to 5% of dead space, which counts as used, in three of four full collections. */
    private static long liveKilobytes() {
        var memory = ManagementFactory.getMemoryMXBean();
        long least = Long.MAX_VALUE;
        for (int collection = 0; collection < 4; collection++) {
            memory.gc();
            least = Math.min(least, memory.getHeapMemoryUsage().getUsed());
        }
        return least / 1024;
    }

    private Step measure(Path recording, Duration switching) throws IOException, SQLException {
        return new Step(
                Usage.residentMegabytes(ProcessHandle.current()),
                ManagementFactory.getThreadMXBean().getThreadCount(),
                sessions(),
                SELF.openFiles().size(),
                processes(),
                tempFiles().size(),
                workbench.monitor().latest().pools().size(),
                workbench.monitor().history().pools().size(),
                Files.size(recording) / 1024,
                switching.toMillis());
    }

    private long sessions() throws SQLException {
        try (var statement = demo.createStatement();
                var row = statement.executeQuery(
                        "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'poolscope%'")) {
            row.next();
            return row.getLong(1);
        }
    }

    /** The sshd is a child too, so this counts what Poolscope runs on the far side. */
    private static long processes() {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> !process.info().command().orElse("").endsWith("postgres"))
                .count();
    }

    /** What attaching writes, and the sockets in ssh's folder, which itself lasts as long as the program. */
    private List<String> tempFiles() {
        return SELF.temporaryFiles().stream()
                .filter(name -> !tempFilesBefore.contains(name))
                .flatMap(name -> name.startsWith("poolscope-ssh-")
                        ? Stream.ofNullable(Path.of("/tmp", name).toFile().list())
                                .flatMap(Stream::of)
                                .filter(file -> !file.equals("questions"))
                        : Stream.of(name).filter(ATTACH_FILE.asMatchPredicate()))
                .toList();
    }

    private void printMinute() {
        List<Step> minute = steps.subList(steps.size() - STEPS_A_MINUTE, steps.size());
        System.out.printf(
                Locale.ROOT,
                "%6d  %11d  %7d  %8d  %10d  %9d  %10d  %5d  %6d  %11d  %17d%n",
                steps.size() / STEPS_A_MINUTE,
                minute.getLast().residentMegabytes(),
                usual(minute, Step::threads),
                minute.getLast().sessions(),
                usual(minute, Step::openFiles),
                usual(minute, Step::processes),
                usual(minute, Step::tempFiles),
                usual(minute, Step::pools),
                minute.getLast().series(),
                minute.getLast().recordedKilobytes(),
                minute.stream().mapToLong(Step::switchMillis).max().orElseThrow());
    }

    /** The median, which leaves out the moments of a deploy. */
    private static long usual(List<Step> steps, ToLongFunction<Step> figure) {
        return steps.stream().mapToLong(figure).sorted().toArray()[steps.size() / 2];
    }

    /** 0 is the last. */
    private List<Step> fifthFromEnd(int index) {
        return steps.subList(steps.size() - (index + 1) * fifth, steps.size() - index * fifth);
    }

    private double recordedAMinute(int index) {
        List<Step> span = fifthFromEnd(index);
        return (double) (span.getLast().recordedKilobytes() - span.getFirst().recordedKilobytes())
                * STEPS_A_MINUTE
                / (span.size() - 1);
    }

    /** For counts that nothing raises by design, so the last fifth is set against the second. */
    private void checkCount(String name, ToLongFunction<Step> figure, int allowed) {
        long before = usual(fifthFromEnd(3), figure);
        long last = usual(fifthFromEnd(0), figure);
        check(last <= before + allowed, name + ": " + before + ", then " + last + " (at most " + allowed + " more)");
    }

    private void checkMean(String name, ToLongFunction<Step> figure, int percentAllowed) {
        checkGrowth(name, mean(fifthFromEnd(1), figure), mean(fifthFromEnd(0), figure), percentAllowed);
    }

    private void checkGrowth(String name, double before, double last, int percentAllowed) {
        double growth = 100 * (last / before - 1);
        check(
                growth <= percentAllowed,
                String.format(
                        Locale.ROOT,
                        "%s: %.0f, then %.0f (%+.1f%%, at most %d%%)",
                        name,
                        before,
                        last,
                        growth,
                        percentAllowed));
    }

    private static List<PoolId> busyReplicas(Timeline timeline) {
        return timeline.members(List.of(RedeployingService.POOL)).stream()
                .filter(pool -> timeline.summary(pool, 0, Long.MAX_VALUE).get(Metric.BORROWS) > 0)
                .toList();
    }

    private static boolean runsIn(PoolId pool, long pid) {
        return pool.source().endsWith(":" + pid);
    }

    private void checkFollowed(String how, List<PoolId> pools) {
        List<Long> started = service.started();
        long found = started.stream()
                .filter(pid -> pools.stream().anyMatch(pool -> runsIn(pool, pid)))
                .count();
        check(
                found == started.size() && found > RedeployingService.REPLICAS,
                "Replicas " + how + ": " + found + " of " + started.size());
    }

    /** The overloaded replicas must page, and the deploys must not. */
    private void checkNotices(List<String> notices) {
        Map<String, Long> events = notices.stream()
                .filter(notice -> notice.contains(RedeployingService.POOL.source()))
                .collect(Collectors.groupingBy(
                        notice -> JsonMapper.shared()
                                .readTree(notice)
                                .get("event")
                                .asString(),
                        Collectors.counting()));
        check(events.containsKey("raised") && !events.containsKey("source-lost"), "Notices of the service: " + events);
    }

    private void check(boolean holds, String what) {
        System.out.println(what + (holds ? ": ok" : ": FAILED"));
        passed &= holds;
    }

    private static double mean(List<Step> steps, ToLongFunction<Step> figure) {
        return steps.stream().mapToLong(figure).average().orElse(Double.NaN);
    }

    private static <T> T fromFx(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, Fx::later).join();
    }
}
