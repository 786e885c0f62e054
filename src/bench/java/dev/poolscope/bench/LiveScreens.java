package dev.poolscope.bench;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import org.jspecify.annotations.Nullable;

/** The groups of {@link ScreensBench} named server, time, what-if and service. */
final class LiveScreens extends TimedWindow {
    private static final Duration TRACED = Duration.ofSeconds(10);

    private interface Steps {
        void take(LiveScreens screens) throws Exception;
    }

    private LiveScreens(Timings timings, Estate estate, String group) throws IOException {
        super(timings, estate, group);
    }

    static void run(Timings timings, Estate estate) throws Throwable {
        if (timings.wants("server")) {
            try (var sessions = new BlockedSessions(estate)) {
                rounds(timings, estate, "server", null, screens -> screens.server(sessions));
            }
        }
        if (timings.wants("time")) {
            rounds(timings, estate, "time", null, LiveScreens::recordedTime);
        }
        if (timings.wants("what-if")) {
            try (var application = new WorkingApplication(estate)) {
                rounds(timings, estate, "what-if", application.pid, LiveScreens::whatIf);
            }
        }
        if (timings.wants("service")) {
            try (var service = new LightService(estate.login, 3 * estate.scale)) {
                rounds(timings, estate, "service", "jvm:" + service.marker, LiveScreens::service);
            }
        }
    }

    /** Each has a new window, on the server and the target. */
    private static void rounds(Timings timings, Estate estate, String group, @Nullable String target, Steps steps)
            throws Throwable {
        for (int round = 0; round < timings.rounds; round++) {
            var screens = new LiveScreens(timings, estate, group);
            timings.attempt(group, estate.scale, () -> screens.round(target, steps));
        }
    }

    private void round(@Nullable String target, Steps steps) throws Throwable {
        open(options -> {
            Workspace server = Workspace.EMPTY.withServer(options.secrets().adopt(Workbenches.server(estate.login)));
            return Workbench.open(
                    target == null
                            ? server
                            : server.withSource(new SourceSpec("app", target, Workbenches.SERVER, Map.of())),
                    options);
        });
        try {
            steps.take(this);
        } finally {
            closeWindow();
        }
    }

    private void server(BlockedSessions sessions) throws Exception {
        run(ScreenId.LOAD.label());
        Soon.until(() -> !workbench().sessions().servers().isEmpty());
        Thread.sleep(2_000);
        time("go to Server", goTo(ScreenId.SERVER), text("service-"));
        time("the blocking tree", button("Blocking"), () -> rows("#blocking") > sessions.waiting);
        time("select the blocker", row("#blocking", 0), () -> !shows("Select a session"));
        time("every session", button("Sessions"), () -> rows("#sessions") >= sessions.count);
        time("the next sample", () -> {}, changeOfRows("#sessions"));
    }

    private BooleanSupplier changeOfRows(String id) {
        var table = (TableView<?>) find(id);
        var before = new AtomicReference<Object>();
        return () -> !before.compareAndSet(null, table.getItems().getFirst())
                && !table.getItems().getFirst().equals(before.get());
    }

    private void recordedTime() throws Exception {
        run("Open a recording…");
        fill("File", estate.profile().toString());
        click("#confirm");
        see("Replay of");
        time("an hour of 200 stacks", tab("Time"), text("of connection time is"));
        time("choose a method", row("Method", 3), text("Narrowed to"));
        time("the call tree", button("Call tree"), text("↳ "));
        time("show all", button("Show all"), () -> !shows("Narrowed to"));
    }

    private void whatIf() throws Exception {
        see(WorkingApplication.POOL);
        run(ScreenId.POOLS.label());
        Thread.sleep(TRACED);
        time("its Time tab", tab("Time"), text(" samples."));
        var maximum = find("#maximum");
        Runnable first = typing("#maximum", String.valueOf(3 * estate.scale));
        time(
                "the first size",
                () -> {
                    maximum.getOnMouseClicked().handle(null);
                    first.run();
                },
                () -> shows("What if " + 3 * estate.scale + "?") && shows("Replayed on"));
        time("the next size", typing("#maximum", "2"), text("What if 2?"));
    }

    private void service() throws Exception {
        int replicas = 3 * estate.scale;
        Soon.until(() -> workbench()
                        .monitor()
                        .latest()
                        .members(new PoolId("app", LightService.POOL))
                        .size()
                == replicas);
        run(ScreenId.POOLS.label());
        see(replicas + " replicas");
        onFx(row("#pool-table", 0));
        time("unfold", key(KeyCode.RIGHT), () -> rows("#pool-table") == 1 + replicas);
        timeCharts("select a replica", row("#pool-table", 1), text("In replica "));
        timeCharts("select the service", row("#pool-table", 0), () -> !shows("In replica "));
        time("Connections", tab("Connections"), () -> rows("#connection-table") == replicas);
    }
}
