package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Workbenches for tests: one server named "main", sampled every 100 ms. */
public final class Workbenches {
    public static final String SERVER = "main";

    private Workbenches() {}

    public static WorkbenchOptions options() {
        return WorkbenchOptions.of(new Secrets(Map.of(), Prompt.NONE)).every(Duration.ofMillis(100));
    }

    /** With these pools defined and stopped. */
    public static Workbench open(Login login, PoolDefinition... pools) {
        WorkbenchOptions options = options();
        return Workbench.open(
                Workspace.EMPTY
                        .withServer(options.secrets().adopt(server(login)))
                        .withPools(List.of(pools)),
                options);
    }

    /** With these pools running and filled. */
    public static Workbench started(Login login, PoolDefinition... pools) {
        Workbench workbench = open(login, pools);
        Outcome outcome = apply(
                workbench,
                Change.startAll(Stream.of(pools).map(PoolDefinition::name).toList()));
        assertThat(outcome.isDone()).as(outcome.result()).isTrue();
        return workbench;
    }

    public static ServerSpec server(Login login) {
        String password = login.password() == null ? null : login.password().reveal();
        return new ServerSpec(SERVER, login.url(), login.user(), password, null, null, login.properties(), null);
    }

    /** A fixed-size pool, with further settings as HikariCP's keys and their values. */
    public static PoolDefinition pool(String name, int size, String... keysAndValues) {
        PoolSettings settings = PoolSettings.DEFAULTS.withSize(size, size);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings = settings.with(Setting.byKey(keysAndValues[i]).orElseThrow(), keysAndValues[i + 1]);
        }
        return new PoolDefinition(name, SERVER, settings);
    }

    /** Plans the change, says yes and waits for its outcome. */
    public static Outcome apply(Workbench workbench, Change change) {
        return workbench.changes().apply(workbench.changes().plan(change)).join();
    }

    /** A hosted pool's metric in the newest sample. */
    public static double latest(Workbench workbench, String pool, Metric metric) {
        return workbench
                .monitor()
                .latest()
                .pool(PoolId.hosted(pool))
                .orElseThrow()
                .sample()
                .get(metric);
    }
}
