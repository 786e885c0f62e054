package dev.poolscope.app;

import dev.poolscope.alerts.AlertService;
import dev.poolscope.budget.BudgetGuard;
import dev.poolscope.budget.BudgetService;
import dev.poolscope.capture.CaptureService;
import dev.poolscope.change.Attaching;
import dev.poolscope.change.ChangeService;
import dev.poolscope.change.Imports;
import dev.poolscope.change.Journal;
import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.demo.DemoServer;
import dev.poolscope.demo.DemoService;
import dev.poolscope.findings.FindingsService;
import dev.poolscope.load.LoadService;
import dev.poolscope.monitor.Attachments;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.monitor.Servers;
import dev.poolscope.monitor.TargetLogins;
import dev.poolscope.monitor.history.History;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.recording.ContinuousCsv;
import dev.poolscope.recording.EventLog;
import dev.poolscope.recording.RecordingService;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.sessions.SessionService;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.sizing.SizingService;
import dev.poolscope.source.Sources;
import dev.poolscope.source.host.SshTunnel;
import dev.poolscope.source.hosted.Engine;
import dev.poolscope.source.hosted.RoutingCounts;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Builds the services of one open workspace, and closes them. Opening it starts no pool and no load, and asking for a
 * service starts nothing.
 */
public final class Workbench implements AutoCloseable {

    private final Secrets secrets;
    private final Monitor monitor;
    private final Servers servers;
    private final PoolRegistry registry;
    private final OpenWorkspace workspace;
    private final Journal journal;
    private final ChangeService changes;
    private final Attaching attaching;
    private final Imports imports;
    private final BudgetService budgets;
    private final SessionService sessions;
    private final ProfileService profiles;
    private final FindingsService findings;
    private final AlertService alerts;
    private final EventLog eventLog;
    private final RecordingService recordings;
    private final ContinuousCsv continuousCsv;
    private final LoadService load;
    private final AdviceService advice;
    private final SizingService sizing;
    private final CaptureService captures;
    private final Engine engine;
    private final TargetLogins logins;
    private final @Nullable DemoService demo;
    private final Shutdown shutdown;

    private Workbench(
            Workspace opened, @Nullable WorkspaceFile file, WorkbenchOptions options, @Nullable DemoServer demoServer) {
        secrets = options.secrets();
        monitor = new Monitor(new History(), options.interval());
        servers = new Servers(secrets, new Connector(via -> new SshTunnel(via, secrets)), monitor);
        var attachments = new Attachments(secrets, monitor);
        engine = new Engine(servers.connector(), servers);
        logins = new TargetLogins(servers, attachments, monitor);
        workspace = new OpenWorkspace(
                opened.withFindings(opened.findings().plus(options.findings()))
                        .withApplicationCode(
                                options.code().packages().isEmpty() ? opened.applicationCode() : options.code()),
                file,
                engine,
                servers,
                attachments);
        registry = new PoolRegistry(workspace::current, engine, servers, attachments, monitor, options.surface());
        journal = new Journal(options.journal());
        changes = new ChangeService(
                workspace,
                registry,
                journal,
                ChangeService.STOP_GRACE,
                change -> BudgetGuard.objections(change, monitor.latest()));
        attaching = new Attaching(workspace, changes, servers, monitor);
        imports = new Imports(workspace);
        budgets = new BudgetService(registry, monitor);
        sessions = new SessionService(monitor, budgets);
        profiles = new ProfileService(registry, monitor);
        findings = new FindingsService(registry, monitor, profiles, workspace);
        alerts = new AlertService(findings, monitor, secrets);
        eventLog = new EventLog(registry, monitor, journal, findings);
        recordings = new RecordingService(monitor, eventLog, profiles, sessions);
        continuousCsv = new ContinuousCsv(monitor);
        load = new LoadService(registry, monitor, changes, servers);
        advice = new AdviceService(registry, monitor, profiles);
        sizing = new SizingService(registry, monitor, servers, load, advice);
        captures = new CaptureService(registry);
        demo = demoServer == null ? null : new DemoService(demoServer, registry, changes, secrets);
        // The monitor takes its last sample as it closes, so the files close after it.
        shutdown = new Shutdown(List.of(
                load,
                eventLog,
                findings,
                profiles,
                changes,
                monitor,
                attachments,
                engine,
                servers,
                recordings,
                continuousCsv,
                alerts));
        if (demo != null) {
            shutdown.first(demo);
            shutdown.last(demo.server());
        }
    }

    public static Workbench open(WorkspaceFile file, WorkbenchOptions options) {
        return new Workbench(Sources.pinned(file), file, options, null).begin();
    }

    /** Opens a workspace that has no file yet. */
    public static Workbench open(Workspace workspace, WorkbenchOptions options) {
        return new Workbench(workspace, null, options, null).begin();
    }

    static Workbench openDemo(Workspace workspace, WorkbenchOptions options, DemoServer server) {
        return new Workbench(workspace, null, options, server).begin();
    }

    private Workbench begin() {
        try {
            monitor.watch(engine, null);
            workspace.open();
            monitor.start();
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Secrets secrets() {
        return secrets;
    }

    public Monitor monitor() {
        return monitor;
    }

    public Servers servers() {
        return servers;
    }

    public PoolRegistry registry() {
        return registry;
    }

    public OpenWorkspace workspace() {
        return workspace;
    }

    public Journal journal() {
        return journal;
    }

    public ChangeService changes() {
        return changes;
    }

    public Attaching attaching() {
        return attaching;
    }

    public Imports imports() {
        return imports;
    }

    public BudgetService budgets() {
        return budgets;
    }

    public SessionService sessions() {
        return sessions;
    }

    public ProfileService profiles() {
        return profiles;
    }

    public FindingsService findings() {
        return findings;
    }

    public AlertService alerts() {
        return alerts;
    }

    public EventLog eventLog() {
        return eventLog;
    }

    public RecordingService recordings() {
        return recordings;
    }

    public ContinuousCsv continuousCsv() {
        return continuousCsv;
    }

    public LoadService load() {
        return load;
    }

    public CaptureService captures() {
        return captures;
    }

    public AdviceService advice() {
        return advice;
    }

    public SizingService sizing() {
        return sizing;
    }

    /** Empty outside the demo, so that no incident can reach a user's server. */
    public Optional<DemoService> demo() {
        return Optional.ofNullable(demo);
    }

    public RoutingCounts routingCounts() {
        return engine.router().counts();
    }

    /** Waits until every source and server has answered or failed, asking for the passwords that are refused. */
    public FleetSnapshot connect() {
        return logins.logInToAll();
    }

    /** The Retry button: asks for refused passwords, and lets one that the user keeps be tried once more. It blocks. */
    public void retry() {
        servers.connector().forgetRefusals();
        secrets.ssh().forget();
        logins.retry();
    }

    /** For what uses the pools, and so must stop before them. */
    public <T extends AutoCloseable> T closeFirst(T part) {
        shutdown.first(part);
        return part;
    }

    /** For what must outlive the last sample, such as a file being written. */
    public void closeLast(AutoCloseable part) {
        shutdown.last(part);
    }

    /** Stops the services, takes the last sample, then closes every pool and connection. It blocks. */
    @Override
    public void close() {
        shutdown.run();
    }
}
