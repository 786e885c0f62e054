package dev.poolscope.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.TestShop;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import org.springframework.util.FileSystemUtils;

/**
 * Times each action of the real window, on an {@link Estate} and on one ten times as large, rendered in software with no
 * display. Each round is a new window in one JVM, which has the packaged program's options; the top of the usual
 * size's range is mostly its cold first round. The arguments are those of {@link Timings}, and pick groups: pools, or one of
 * {@link LiveScreens}.
 */
public final class ScreensBench extends TimedWindow {
    private ScreensBench(Timings timings, Estate estate) throws IOException {
        super(timings, estate, "pools");
    }

    public static void main(String[] arguments) throws Exception {
        Path home = Files.createTempDirectory("poolscope-screens");
        var command = new ArrayList<>(List.of(
                TestShop.ownJava().toString(),
                "@packaging/jvm.options",
                "-Dglass.platform=headless",
                "-Dprism.order=sw",
                "-Dprism.disableRegionCaching=true",
                "-Dtestfx.robot=glass",
                "-cp",
                System.getProperty("java.class.path"),
                Rounds.class.getName()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).inheritIO();
        builder.environment().putAll(Map.of("POOLSCOPE_HOME", home.toString(), "POOLSCOPE_PASSWORD", Estate.PASSWORD));
        int status = builder.start().waitFor();
        FileSystemUtils.deleteRecursively(home);
        System.exit(status);
    }

    static final class Rounds {
        private Rounds() {}

        public static void main(String[] arguments) throws Throwable {
            var timings = new Timings(arguments, "Longest stall", "CPU of the FX thread");
            startJavaFx();
            try {
                for (int scale : Timings.SCALES) {
                    try (var estate = new Estate(scale)) {
                        for (int round = 0; timings.wants("pools") && round < timings.rounds; round++) {
                            timings.attempt("pools", scale, new ScreensBench(timings, estate)::round);
                        }
                        LiveScreens.run(timings, estate);
                    }
                }
                timings.print();
            } finally {
                javafx.application.Platform.exit();
            }
        }
    }

    /** Each step builds on the last. */
    private void round() throws Throwable {
        open(options -> Workbench.open(Workspace.EMPTY, options));
        try {
            importing();
            opening();
            browsing();
            connections();
            screens();
            fitting();
            exporting();
            replaying();
            long start = System.nanoTime();
            long cpu = fromFx(() -> {
                long before = FrameTimer.threadCpu();
                window.close();
                return FrameTimer.threadCpu() - before;
            });
            double stall = (System.nanoTime() - start) / 1e6;
            window.closed().get();
            timings.add(
                    "pools: close, with every pool", estate.scale, (System.nanoTime() - start) / 1e6, stall, cpu / 1e6);
        } finally {
            closeWindow();
        }
    }

    private void importing() throws Exception {
        run("Import configuration…");
        time(
                "import: preview, after its typing pause",
                typing("File", estate.springConfiguration().toString()),
                text(estate.pools + " pools, up to"));
        timeChange("import: apply", "#confirm", text(estate.pools + " stopped"));
    }

    private void opening() throws Exception {
        run("New workspace");
        click("Discard changes");
        see("Welcome");
        run("Open a workspace…");
        fill("Workspace file", estate.workspace().toString());
        time("open a workspace", button("#confirm"), text(estate.pools + " stopped"));
        see(" sessions");
        time("select all pools", () -> runNow("Select all pools"), label("#pool-name", estate.pools + " pools"));
        // On a busy machine the change ends unverified, before the last login.
        String allOpen = (estate.connections + estate.pools) + " of ";
        timeChange("start all pools, with their logins", "Start", () -> isDone("Start") || shows(allOpen));

        var random = new Random(1);
        long now = System.currentTimeMillis();
        List<Sample> hour = IntStream.range(0, Estate.HOUR)
                .mapToObj(second -> ExportBench.busySecond(now - (Estate.HOUR - second) * 1_000L, random))
                .toList();
        Workbench workbench = workbench();
        workbench
                .monitor()
                .history()
                .pools()
                .forEach(pool -> workbench.monitor().history().backfill(pool, hour));
        until(() -> !shows("stopped") && !shows("starting"));
    }

    private void browsing() throws Exception {
        timeCharts("time range: an hour of eight pools", button("1h"), () -> true);
        time("Ctrl+K", shortcut(KeyCode.K), text("New workspace"));
        time(
                "Ctrl+K: type a name",
                typing("Find a pool or an action", "tenant_042"),
                () -> rows(".palette .list-view") == 1);
        timeCharts("Ctrl+K: go to the pool", key(KeyCode.ENTER), label("#pool-name", "tenant_042"));
        timeCharts("select the next pool", key(KeyCode.DOWN), label("#pool-name", "tenant_043"));
        time("filter", typing("#pool-filter", "tenant_04"), () -> rows("#pool-table") == 10);
        time("clear the filter", typing("#pool-filter", ""), () -> rows("#pool-table") == estate.pools);
        time(
                "heat map",
                button("Heat map"),
                () -> !stage.getScene().lookup("#pool-table").isVisible());
        click("Table");
        onFx(() -> Theme.choice().set(Theme.Choice.LIGHT));
        timeCharts(
                "switch theme", () -> runNow("Dark theme"), () -> Theme.dark().get());
        fill("#maximum", "9");
        timeChange("resize", "#apply-size", done("Resize"));
    }

    private void connections() throws Exception {
        onFx(() -> window.context().orElseThrow().showPool(PoolId.hosted("orders")));
        var held = new ArrayList<Connection>();
        while (held.size() < estate.connections * 9 / 10) {
            held.add(workbench().registry().hosting().dataSource("orders").getConnection());
        }
        time("Connections: 100 rows", shortcut(KeyCode.L), () -> rows("#connection-table") == estate.connections);
        time("Connections: select one", key(KeyCode.HOME), text("Held for"));
        time("force-close: ask", button("Force-close"), () -> stage.getScene().lookup("#confirm") != null);
        time("force-close: confirm", button("#confirm"), done("Force-close"));
        for (Connection connection : held) {
            connection.close();
        }
        run("Show charts");
    }

    private void screens() throws Exception {
        time("go to Load", goTo(ScreenId.LOAD), text("Start load"));
        time("go to Sizing", goTo(ScreenId.SIZING), text("Size search"));
        time("go to Findings", goTo(ScreenId.FINDINGS), () -> shows("Thresholds") && rows(".list-view") > 0);
        time("go to History", goTo(ScreenId.HISTORY), () -> shows("Timeout episodes") && shows(" MB"));
        timeCharts("back to Pools", goTo(ScreenId.POOLS), () -> rows("#pool-table") == estate.pools);
        time("go to Budget", goTo(ScreenId.BUDGET), text("too many"));
    }

    private void fitting() throws Exception {
        time("fit to budget", button("Fit to budget…"), text("The ceiling goes from"));
        timeChange("fit to budget: apply", "Apply sizes", () -> isDone("Resized") && shows("Fits"));
        time("save", shortcut(KeyCode.S), text("Saved "));
    }

    private void exporting() throws Exception {
        run("Pools");
        time("export: open the form", shortcut(KeyCode.E), text("Semicolons"));
        click("Everything");
        Path csv = folder.resolve("all.csv");
        fill("File", csv.toString());
        time("export an hour", button("#confirm"), text(csv.toString()));
        try (Stream<String> lines = Files.lines(csv)) {
            assertThat(lines.count()).isGreaterThan(estate.pools * 100L);
        }
    }

    private void replaying() throws Exception {
        run("Open a recording…");
        fill("File", estate.recording().toString());
        timeCharts("recording: open", button("#confirm"), text("Replay of"));
        timeCharts("recording: zoom", button("15m"), changeOf("#replay-range"));
        onFx(find("#scrubber")::requestFocus);
        timeCharts("recording: scrub", key(KeyCode.HOME), changeOf("#replay-range"));
    }
}
