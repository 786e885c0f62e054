package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Demo;
import dev.poolscope.app.Target;
import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.workspace.SourceSpec;
import java.time.Duration;
import java.util.Map;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Slider;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OneAnswerStoryTest extends WindowTest {
    @Test
    @Tag("smoke")
    void anApplicationIsSizedTriedResizedAndRestarted() throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        Map<String, ?> pool = Map.of("maximumPoolSize", 3);
        ScreenContext context;
        try (TestStore store = TestStore.jdbc(login, 17, pool);
                Traffic traffic = store.traffic(6, 100_000, n -> "POST /checkout?product=" + (1 + n % 1000))) {
            store.paymentDelay(Duration.ofMillis(40));
            // A cold JVM's first borrows are slow enough to count as a stall.
            until(() -> traffic.succeeded() > 50);
            context = open(options -> new Target(store.target(), null).open(options));
            until(() -> !context.selectedPools().isEmpty());
            onFx(() -> context.showScreen(ScreenId.SIZING));
            see("comes from replaying");
            see("Holding time is the real problem");
            see("PaymentGateway.charge");
            screenshot("answer");

            onFx(() -> context.showScreen(ScreenId.POOLS));
            fill("Maximum size", "2");
            see("What if 2?");
            see("hides its demand");
            screenshot("what-if");
            var slider = (Slider) find("Size to try");
            onFx(() -> slider.setValue(7));
            see("What if 7?");
            click("#apply-size");
            click("#confirm");
            see("A restart of the application undoes this");
            var copy = (MenuButton) find("Copy lines");
            onFx(copy::show);
            onFx(() -> copy.getItems().get(2).fire());
            onFx(copy::hide);
            assertThat(fromFx(() -> Clipboard.getSystemClipboard().getString()))
                    .contains("SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE=7\n");
            screenshot("make-it-last");
            assertThat(workbench()
                            .changes()
                            .resizes()
                            .undone(workbench().monitor().latest().pools()))
                    .isEmpty();
        }
        try (TestStore restarted = TestStore.jdbc(login, 17, pool)) {
            workbench()
                    .changes()
                    .applyEdit(new Change.Attach(new SourceSpec("again", restarted.target(), null, Map.of())));
            see("again/store is back at its old size of 3");
            onFx(() -> context.showPool(new PoolId("again", "store")));
            screenshot("undone");
        }
    }

    @Test
    void theCommandsSayTheSame() throws Exception {
        Login login = TestPostgres.shared().newDatabase();
        Map<String, ?> pool = Map.of("maximumPoolSize", 3);
        try (TestStore store = TestStore.jdbc(login, 17, pool)) {
            assertThat(CliRun.of("resize", store.target(), "--max", "5", "--yes")
                            .err())
                    .contains(
                            "A restart",
                            "  maximum-pool-size: 5",
                            "spring.datasource.hikari.maximum-pool-size=5",
                            "HIKARI_MAXIMUMPOOLSIZE=5",
                            "  maximumPoolSize=5");
        }
        try (TestStore store = TestStore.jdbc(login, 17, pool);
                Traffic _ = store.traffic(6, 100_000, n -> "POST /checkout?product=" + (1 + n % 1000))) {
            store.paymentDelay(Duration.ofMillis(20));
            CliRun advised = CliRun.of("advise", store.target(), "--duration", "8s", "--knee", "4", "--json", "--yes");
            assertThat(advised.err()).contains("is back at its old size of 3");
            assertThat(advised.json().get("reason").asString())
                    .startsWith("Holding time")
                    .contains("PaymentGateway.charge", "use 4 connections");
            assertThat(advised.json().get("method").asString()).isEqualTo("replay");
            assertThat(advised.json().at("/whatIf/0/waitingShare").asDouble()).isGreaterThan(0.5);
        }
    }

    @Test
    void eachDemoPoolIsSizedOnItsOwnWork() {
        ScreenContext context = open(options -> Demo.openAlone(options, Demo.Kind.SHOP));
        for (String pool : new String[] {"catalog", "orders"}) {
            onFx(() -> context.showPool(PoolId.hosted(pool)));
            onFx(() -> context.showScreen(ScreenId.SIZING));
            click("Answer");
            see("comes from replaying");
            screenshot("demo-" + pool);
            click("Size search");
            see("My scripts");
            screenshot("demo-search-" + pool);
            var rate = (TextField) find("Per second");
            until(() -> rate.getText().equals(pool.equals("catalog") ? "50" : "130"));
        }
    }
}
