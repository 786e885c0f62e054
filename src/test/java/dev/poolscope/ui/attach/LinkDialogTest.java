package dev.poolscope.ui.attach;

import dev.poolscope.app.Workbench;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.Workspace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class LinkDialogTest extends WindowTest {
    @Test
    void aSourceThatListsNoConnectionsCanBeLinkedToo() {
        try (var page = TestHttpServer.serving(() -> """
                hikaricp_connections_active{pool="orders"} 1
                hikaricp_connections_max{pool="orders"} 10
                """)) {
            open(options -> Workbench.open(Workspace.EMPTY, options));
            click("Attach to an application");
            click("Metrics page");
            fill("Address", page.url("/metrics"));
            click("#confirm");
            untilNoSheet();
            see("Sessions and the budget need the database server of");

            run("Link a source to its server…");

            see("Server URL");
        }
    }
}
