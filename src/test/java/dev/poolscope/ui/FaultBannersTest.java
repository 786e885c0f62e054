package dev.poolscope.ui;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class FaultBannersTest extends WindowTest {
    @Test
    void saysWhetherTheServerIsStoppedFrozenOrFullAndRecoversAlone() throws Throwable {
        try (TestPostgres server = TestPostgres.startPrivate(12)) {
            Login login = server.newDatabase();
            Workbench workbench = Workbenches.started(login, pool("orders", 2, "connectionTimeout", "500"));
            open(workbench);
            see("Healthy");

            server.stop();
            see("Server main is unreachable");
            see("1 unreachable");
            screenshot("server-stopped");
            server.start();
            untilRecovered();

            server.freeze();
            try {
                see("Server main is not answering");
                click("Connections");
                click("Settings");
                see("maximumPoolSize");
            } finally {
                server.thaw();
            }
            untilRecovered();

            fill("#maximum", "30");
            click("#apply-size");
            see("free");
            screenshot("half-the-slots");
            click("#confirm");
            see("Server main is full");
            see("30 requested");
            screenshot("server-full");
            click("#revert-last");
            untilRecovered();
            closeWindow();
        }
    }

    /** An idle pool keeps the connections that a restart has ended until it next checks them. */
    private void untilRecovered() {
        Soon.asserted(() -> assertThat(visibleText())
                .doesNotContain("Server main is", "Unreachable")
                .containsAnyOf("Healthy", "Dead connections"));
    }
}
