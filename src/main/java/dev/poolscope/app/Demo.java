package dev.poolscope.app;

import dev.poolscope.control.Change;
import dev.poolscope.control.Control;
import dev.poolscope.control.Outcome;
import dev.poolscope.model.Fault;
import dev.poolscope.model.JournalEntry;
import dev.poolscope.model.Login;
import dev.poolscope.model.PoolDefinition;
import dev.poolscope.model.TargetException;
import dev.poolscope.sandbox.DemoApplication;
import dev.poolscope.sandbox.DemoServer;
import dev.poolscope.sandbox.Scenario;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A workbench whose pools run under load on a server of its own, which goes when the workbench closes. */
public final class Demo implements AutoCloseable {
    /** The workspace's name for the demo's server. */
    public static final String SERVER = "demo";

    /** What the demo shows. */
    public enum Kind {
        /** Four pools: healthy, too small, bursty and leaking. */
        SHOP,
        /** 84 schemas with a pool each, over budget. */
        TENANTS;

        private Scenario scenario() {
            return this == SHOP ? Scenario.SHOP : Scenario.TENANTS;
        }
    }

    private volatile @Nullable DemoServer server;
    private volatile @Nullable DemoApplication application;

    private Demo() {}

    public static Workbench open(Workbench.Options options) {
        return open(options, Kind.SHOP);
    }

    /** Starts the server, the pools, their load and, for the shop, a JVM to attach to. It blocks for some seconds. */
    public static Workbench open(Workbench.Options options, Kind kind) {
        Workbench workbench = openAlone(options, kind);
        if (kind == Kind.SHOP) {
            Demo demo = in(workbench);
            try {
                demo.application = DemoApplication.start(
                        Objects.requireNonNull(demo.server).login());
            } catch (TargetException e) {
                LoggerFactory.getLogger(Demo.class).warn(e.fault().message());
            }
        }
        return workbench;
    }

    /** As {@link #open}, without the other JVM. */
    public static Workbench openAlone(Workbench.Options options, Kind kind) {
        return open(options, kind, DemoServer.start(kind.scenario().maxConnections()));
    }

    static Workbench open(Workbench.Options options, Kind kind, DemoServer server) {
        Workbench workbench = null;
        try {
            server.execute(kind.scenario().setup());
            workbench = Workbench.open(
                    workspaceOn(server, kind.scenario(), options.secrets()), apartFromRealJournal(options));
            workbench.closeLast(server);
            in(workbench).server = server;
            startPools(workbench);
            List<AutoCloseable> callers = kind.scenario().drive(workbench::dataSource);
            workbench.service(Traffic.class, _ -> new Traffic(callers));
            return workbench;
        } catch (RuntimeException e) {
            if (workbench == null) {
                server.close();
            } else {
                workbench.close();
            }
            throw e;
        }
    }

    /** The demo's server if this workbench is a demo. It does no I/O. */
    public static Optional<DemoServer> serverOf(Workbench workbench) {
        return Optional.ofNullable(in(workbench).server);
    }

    /** Which server the demo runs on, for the user; empty if this workbench is no demo. It does no I/O. */
    public static Optional<String> describe(Workbench workbench) {
        String hint =
                in(workbench).application == null ? "" : " Attach to CheckoutService to rescue a leak in another JVM.";
        return serverOf(workbench).map(server -> server.description() + hint);
    }

    private static Demo in(Workbench workbench) {
        return workbench.service(Demo.class, _ -> new Demo());
    }

    private static Workspace workspaceOn(DemoServer server, Scenario scenario, Secrets secrets) {
        Login login = server.login();
        Login monitor = server.admin().orElse(login);
        for (Login each : List.of(login, monitor)) {
            secrets.remember(each.url(), each.user(), Objects.requireNonNull(each.password()), false);
        }
        var spec = new ServerSpec(SERVER, login.url(), login.user(), null, monitor.user(), null, Map.of());
        return Workspace.EMPTY.withServer(spec).withPools(scenario.pools(SERVER));
    }

    private static Workbench.Options apartFromRealJournal(Workbench.Options options) {
        return new Workbench.Options(
                options.secrets(), options.interval(), options.journal().resolveSibling("demo-journal.jsonl"));
    }

    private static void startPools(Workbench workbench) {
        List<String> names =
                workbench.workspace().pools().stream().map(PoolDefinition::name).toList();
        Control control = workbench.control();
        Outcome outcome = control.apply(control.plan(Change.startAll(names))).join();
        if (outcome.status() == JournalEntry.Status.FAILED) {
            throw new TargetException(Fault.Kind.OTHER, outcome.result());
        }
    }

    private record Traffic(List<AutoCloseable> callers) implements AutoCloseable {
        @Override
        public void close() throws Exception {
            for (AutoCloseable caller : callers) {
                caller.close();
            }
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(application).ifPresent(DemoApplication::close);
    }
}
