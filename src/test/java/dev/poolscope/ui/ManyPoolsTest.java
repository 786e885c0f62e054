package dev.poolscope.ui;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.chart.ChartStrips;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ManyPoolsTest extends WindowTest {
    private final Login login = TestPostgres.shared().newDatabase();

    @Test
    void createsPoolsFromSchemasAndChangesThemTogether() {
        TestPostgres.execute(
                login,
                "create schema shop_eu",
                "create schema shop_us",
                "create schema shop_asia",
                "create schema audit");
        Workbench workbench = Workbenches.open(login);
        open(workbench);
        click("#go-pools");
        click("Create many pools…");
        see("audit");
        fill("Schemas whose name contains", "SHOP");
        fill("#maximumPoolSize", "2");
        see("3 pools, up to 6 sessions");
        screenshot("many-form");
        click("Create");
        see("3 pools · 3 stopped");
        assertThat(workbench.workspace().current().pools())
                .extracting(PoolDefinition::schema)
                .containsExactlyInAnyOrder("shop_eu", "shop_us", "shop_asia");

        run("Select all pools");
        click("Start");
        see("Started 3 pools");
        fill("#maximum", "3");
        press(KeyCode.ENTER);
        see("Resized 3 pools");
        see("max 9");
        see("timeouts as bars");
        screenshot("overlay");

        run("Edit settings");
        fill("#connectionTimeout", "2 s");
        click("Apply settings");
        see("Edited 3 pools");
        assertThat(workbench.workspace().current().pools()).allSatisfy(pool -> {
            assertThat(pool.settings().duration(Setting.CONNECTION_TIMEOUT)).hasSeconds(2);
            assertThat(pool.settings().maximumPoolSize()).isEqualTo(3);
        });
        screenshot("many-settings");
        press(KeyCode.SHORTCUT, KeyCode.J);
        click("Details");
        see("Edit shop_asia with new connectionTimeout");
        screenshot("each-result");
    }

    @Test
    void theTableDrawsInsideItsCellsAndThenRests() {
        ScreenContext context = open(Workbenches.open(login, pool("eu_1", 1)));
        var cell = (javafx.scene.control.TableCell<?, ?>) find("–/1");
        until(() -> cell.getLayoutBounds()
                .contains(cell.sceneToLocal(cell.lookup("Rectangle")
                        .localToScene(cell.lookup("Rectangle").getBoundsInLocal()))));
        var frames = new AtomicInteger();
        var ticks = new AtomicInteger();
        onFx(() -> {
            stage.getScene()
                    .addPostLayoutPulseListener(() -> frames.addAndGet(
                            stage.getScene().lookup("#pool-table") instanceof javafx.scene.Parent table
                                            && table.isNeedsLayout()
                                    ? 1
                                    : 0));
            context.onSnapshot(_ -> ticks.incrementAndGet());
        });
        Soon.until(() -> ticks.get() >= 8);
        assertThat(frames.get())
                .as("frames that left the table in need of another layout")
                .isLessThan(4);
    }

    @Test
    void findsFiltersGroupsDuplicatesAndRemovesByKeyboard() {
        Workbench workbench = Workbenches.open(login, pool("eu_1", 1), pool("eu_2", 1), pool("us_1", 1));
        ScreenContext context = open(workbench);
        see("3 pools");
        press(KeyCode.SHORTCUT, KeyCode.F);
        robot.write("us_");
        until(() -> context.selectedPools().equals(List.of(PoolId.hosted("us_1"))));
        assertThat(visibleText()).doesNotContain("eu_2");

        press(KeyCode.SHORTCUT, KeyCode.K);
        robot.write("eu_2");
        press(KeyCode.ENTER);
        until(() -> context.selectedPools().equals(List.of(PoolId.hosted("eu_2"))));

        press(KeyCode.SHORTCUT, KeyCode.I);
        until(() -> stage.getScene().getFocusOwner() instanceof TextField field
                && field.getText().equals("1"));

        press(KeyCode.SHORTCUT, KeyCode.G);
        until(() -> stage.getScene().getFocusOwner() instanceof ChartStrips);

        press(KeyCode.SHORTCUT, KeyCode.D);
        see("Duplicate eu_2");
        press(KeyCode.ENTER);
        see("Created and started eu_2-2");
        until(() -> context.selectedPools().equals(List.of(PoolId.hosted("eu_2-2"))));

        run("Remove");
        see("Remove eu_2-2?");
        robot.type(KeyCode.DOWN, 3).type(KeyCode.TAB, 3);
        until(() -> stage.getScene()
                .lookup(".dialog-sheet")
                .lookupAll(".button")
                .contains(stage.getScene().getFocusOwner()));
        press(KeyCode.ESCAPE);
        untilNoSheet();
        assertThat(workbench.workspace().current().pools()).hasSize(4);
        run("Remove");
        click("#confirm");
        see("3 pools · 3 stopped");

        run("Group by name prefix");
        click("eu (2)");
        until(() -> context.selectedPools().size() == 2);
        screenshot("groups");
        run("Switch between table and heat map");
        press(KeyCode.RIGHT);
        until(() -> context.selectedPools().equals(List.of(PoolId.hosted("eu_2"))));
    }
}
