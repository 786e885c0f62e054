package dev.poolscope.app;

import dev.poolscope.demo.DemoServer;
import dev.poolscope.demo.DemoService;
import dev.poolscope.demo.Scenario;

/** Opens a workbench whose pools run under load on a server of its own, which goes when the workbench closes. */
public final class Demo {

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

    private Demo() {}

    public static Workbench open(WorkbenchOptions options) {
        return open(options, Kind.SHOP);
    }

    /** Starts the server, the pools, their load and, for the shop, a service and a JVM to attach to. It blocks for some seconds. */
    public static Workbench open(WorkbenchOptions options, Kind kind) {
        Workbench workbench = openAlone(options, kind);
        if (kind == Kind.SHOP) {
            workbench.demo().orElseThrow().startApplication();
        }
        return workbench;
    }

    /** As {@link #open}, without the other JVMs. */
    public static Workbench openAlone(WorkbenchOptions options, Kind kind) {
        return open(options, kind, DemoServer.start(kind.scenario().maxConnections()));
    }

    static Workbench open(WorkbenchOptions options, Kind kind, DemoServer server) {
        Workbench workbench = null;
        try {
            server.execute(kind.scenario().setup());
            workbench = Workbench.openDemo(
                    DemoService.workspaceOn(server, kind.scenario(), options.secrets()),
                    apartFromRealJournal(options),
                    server);
            workbench.demo().orElseThrow().start(kind.scenario());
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

    private static WorkbenchOptions apartFromRealJournal(WorkbenchOptions options) {
        return options.withJournal(options.journal().resolveSibling("demo-journal.jsonl"));
    }
}
