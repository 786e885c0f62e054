package dev.poolscope.ui.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.testing.TestHttpServer;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class AlertsSheetTest extends WindowTest {
    @Test
    void aThresholdSetInTheWindowReachesTheWebhookAndItsFailureShows() {
        var events = new CopyOnWriteArrayList<String>();
        try (var application = TestHttpServer.serving(() -> """
                    hikaricp_connections{pool="shop"} 10
                    hikaricp_connections_max{pool="shop"} 10
                    hikaricp_connections_active{pool="shop"} 9
                    """);
                var hook = new TestHttpServer(exchange -> {
                    events.add(JsonMapper.shared()
                            .readTree(exchange.getRequestBody())
                            .get("event")
                            .asString());
                    TestHttpServer.reply(exchange, events.size() == 1 ? 200 : 410, "");
                })) {
            var context = open(options -> Workbench.open(
                    Workspace.EMPTY.withSource(new SourceSpec("app", application.url("/metrics"), null, Map.of())),
                    options));
            onFx(() -> context.showScreen(ScreenId.FINDINGS));
            click("Alerts…");
            fill("Webhook", "hooks");
            see("must be a whole http");
            fill("Webhook", hook.url("/hook"));
            click("Send a test");
            see("The test notice was taken.");
            screenshot("alerts-form");
            click("Send alerts");
            see("Alerts on");
            click("Thresholds…");
            fill("Use above", "80%");
            fill("Above for", "1s");
            screenshot("alerts-thresholds");
            click("Apply");
            see("Alerts failing");
            see("status 410");
            screenshot("alerts-failing");
            assertThat(events).containsExactly("test", "raised");
            assertThat(workbench().workspace().current().findings().thresholds())
                    .isEqualTo(Map.of("useAbove", "80%", "aboveFor", "1s"));
        }
    }
}
