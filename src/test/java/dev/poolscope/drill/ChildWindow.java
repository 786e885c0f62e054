package dev.poolscope.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Demo;
import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.Callers;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.Folders;
import dev.poolscope.workspace.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** The window in a process of its own, which can be stopped, killed and given another clock or disk. */
final class ChildWindow extends WindowTest {
    static final Duration INTERVAL = Duration.ofMillis(200);

    private static final String DEMO = "demo";

    /** Opens a target, with its hosted pools under load. */
    static Child on(String target, Path home, Map<String, String> env) throws IOException {
        return new Child(home, env, ChildWindow.class, target);
    }

    static Child onDemo(Path home) throws IOException {
        return on(DEMO, home, Map.of());
    }

    /** Runs these actions, and returns what the window then shows. */
    static String look(Child window, String... actions) {
        return window.ask(String.class, List.of(actions));
    }

    static void see(Child window, String text) {
        Soon.asserted(() -> assertThat(look(window)).contains(text));
    }

    static void main(String[] arguments) throws TimeoutException {
        Logs.install();
        startJavaFx();
        var child = new ChildWindow();
        child.folder = Folders.config();
        child.open(options -> arguments[0].equals(DEMO) ? Demo.open(options) : loaded(arguments[0], options));
        Child.serve(actions -> {
            actions.forEach(child::run);
            return child.visibleText();
        });
    }

    private static Workbench loaded(String target, WorkbenchOptions options) {
        Workbench workbench = new Target(target, null).open(options.every(INTERVAL));
        for (PoolDefinition pool : workbench.workspace().current().pools()) {
            Workbenches.apply(workbench, new Change.Start(pool.name()));
            Workbenches.apply(workbench, new Change.Resize(PoolId.hosted(pool.name()), 3, 3));
            var _ = new Callers(
                    2, workbench.registry().hosting().dataSource(pool.name()), Callers.sql("SELECT pg_sleep(0.02)"));
        }
        return workbench;
    }
}
