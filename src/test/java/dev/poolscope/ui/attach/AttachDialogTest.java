package dev.poolscope.ui.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.demo.Programs;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AttachDialogTest extends WindowTest {
    @BeforeEach
    void openDialog() {
        open(options -> Workbench.open(Workspace.EMPTY, options.every(Duration.ofMillis(100))));
        run("Attach to an application…");
    }

    @Test
    void aRefusedAgentOffersPlainJmx() {
        Login login = TestPostgres.shared().newDatabase();
        try (TestShop shop = TestShop.plain(login, "-XX:-EnableDynamicAgentLoading", "-Dshop.mbeans=true")) {
            click("Refresh the list");
            fill("Target or filter", String.valueOf(shop.pid()));
            Soon.asserted(() -> {
                click(String.valueOf(shop.pid()));
                assertThat(visibleText()).contains("agent into process " + shop.pid() + ",");
            });
            click("Attach");
            see("-XX:+EnableDynamicAgentLoading");
            screenshot("attach-refused");
            assertThat(sources()).isEmpty();
            click("Use plain JMX");
            see("Attached to PlainShop: 1 pool.");
            screenshot("plain-jmx");
            assertThat(sources()).singleElement().satisfies(source -> {
                assertThat(source.target()).isEqualTo("jmx://" + shop.target());
                assertThat(source.options()).containsKey("started");
            });
        }
    }

    @Test
    void attachesToAMetricsPageUnderAChosenName() throws IOException {
        try (var app = new TestMeteredApp(3, DistributionStatisticConfig.NONE)) {
            click("JMX port");
            fill("Address", "127.0.0.1:" + Programs.freePort());
            click("Attach");
            see("Nothing answers at 127.0.0.1");
            screenshot("attach-jmx");
            click("Prometheus");
            fill("Address", "pgbouncer://db");
            see("This address starts with prometheus+http://");
            screenshot("attach-prometheus");

            click("Metrics page");
            fill("Address", app.url().replace("http://", ""));
            fill("Name", "checkout");
            click("Attach");
            see("Attached to checkout: 1 pool.");
            assertThat(sources()).containsExactly(new SourceSpec("checkout", app.url(), null, Map.of()));
        }
    }

    @Test
    void aTypedPasswordIsUsedAndNeverKeptInTheWorkspace() {
        Login login = TestPostgres.shared().newDatabase();
        try (TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction")) {
            click("PgBouncer");
            fill("Address", "127.0.0.1:" + bouncer.port());
            fill("User", login.user());
            fill("Password", "not-the-password");
            click("Attach");
            until(() -> stage.getScene().lookup(".dialog-sheet .banner.tone-danger") != null);
            assertThat(sources()).isEmpty();
            screenshot("attach-pgbouncer");
            fill("Password", login.password().reveal());
            click("Attach");
            see("Attached to 127.0.0.1:" + bouncer.port());
            assertThat(sources().toString())
                    .contains(login.user())
                    .doesNotContain(login.password().reveal());
        }
    }

    private List<SourceSpec> sources() {
        return workbench().workspace().current().sources();
    }
}
