package dev.poolscope.demo;

import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the demo on a throw-away server: its pools, their load, its incidents and an application to attach to. */
public final class DemoService implements AutoCloseable {
    /** The workspace's name for the demo's server. */
    public static final String SERVER = "demo";

    /** The pool of the service that runs beside the shop. */
    public static final PoolId SERVICE = new PoolId("storefront", "cart");

    private final DemoServer server;
    private final PoolRegistry registry;
    private final ChangeService changes;
    private final DemoIncidents incidents;
    private final List<AutoCloseable> callers = new CopyOnWriteArrayList<>();
    private final List<DemoApplication> replicas = new CopyOnWriteArrayList<>();
    private volatile @Nullable Scenario running;
    private volatile @Nullable DemoApplication application;

    public DemoService(DemoServer server, PoolRegistry registry, ChangeService changes, Secrets secrets) {
        this.server = server;
        this.registry = registry;
        this.changes = changes;
        incidents = new DemoIncidents(
                registry,
                changes,
                secrets,
                SERVER,
                server.login(),
                server.admin().orElse(null));
    }

    public static Workspace workspaceOn(DemoServer server, Scenario scenario, Secrets secrets) {
        Login login = server.login();
        Login monitor = server.admin().orElse(login);
        for (Login each : List.of(login, monitor)) {
            secrets.remember(each.url(), each.user(), Objects.requireNonNull(each.password()), false);
        }
        var spec = new ServerSpec(SERVER, login.url(), login.user(), null, monitor.user(), null, Map.of(), null);
        return Workspace.EMPTY.withServer(spec).withPools(scenario.pools(SERVER));
    }

    /** Starts the pools and their load. It blocks. */
    public void start(Scenario scenario) {
        running = scenario;
        changes.applyOrThrow(Change.startAll(
                registry.workspace().pools().stream().map(PoolDefinition::name).toList()));
        callers.addAll(scenario.drive(registry.hosting()::dataSource));
    }

    /** Starts a JVM to attach to, and a service that is attached; the demo goes on without them if that fails. It blocks. */
    public void startApplication() {
        try {
            application = DemoApplication.start(server.login());
            startService();
        } catch (TargetException e) {
            LoggerFactory.getLogger(DemoService.class).warn(e.fault().message());
        }
    }

    /** Starts the service's replicas, and attaches to them. It blocks. */
    public void startService() {
        for (int replica = 1; replica <= Storefront.REPLICAS; replica++) {
            replicas.add(DemoApplication.start(server.login(), Storefront.class, List.of(String.valueOf(replica))));
        }
        List<String> targets =
                replicas.stream().map(replica -> "pid:" + replica.pid()).toList();
        // On H2, each replica has a database of its own.
        String named = server.admin().isPresent() ? SERVER : null;
        changes.applyOrThrow(new Change.Attach(new SourceSpec(SERVICE.source(), targets, named, Map.of())));
    }

    public boolean hasService() {
        return registry.workspace().source(SERVICE.source()).isPresent();
    }

    /** Empty for a pool that the user added. */
    public Optional<OwnWork> workOf(String pool) {
        return Optional.ofNullable(running).flatMap(scenario -> scenario.workOf(pool));
    }

    public DemoServer server() {
        return server;
    }

    public DemoIncidents incidents() {
        return incidents;
    }

    /** Which server it runs on, for the user. */
    public String description() {
        return server.description()
                + (application == null ? "" : " Attach to CheckoutService to rescue a leak in another JVM.");
    }

    /** Stops all that uses the pools. The server has to outlive them, so it is closed separately. */
    @Override
    public void close() throws Exception {
        incidents.close();
        for (AutoCloseable caller : callers) {
            caller.close();
        }
        if (application != null) {
            application.close();
        }
        replicas.forEach(DemoApplication::close);
    }
}
