package dev.poolscope.ui.sizing;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.control.MenuButton;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class SizingScreenTest extends WindowTest {
    private static final Login LOGIN = TestPostgres.shared().newDatabase();

    private Workbench show(ScreenId screen) {
        Workbench workbench = Workbenches.started(LOGIN, pool("orders", 3));
        ScreenContext context = open(workbench);
        onFx(() -> context.showScreen(screen));
        return workbench;
    }

    @Test
    void searchKeepCopyExportApplyAndCancel() throws IOException {
        Workbench workbench = show(ScreenId.LOAD);
        fill("Script", "\\sleep 40 ms");
        onFx(() -> window.context().orElseThrow().showScreen(ScreenId.SIZING));
        click("Size search");
        fill("Largest size", "2");
        fill("Callers", "1");
        click("Find size");
        see("Use 1 connection");
        click("Keep to compare");
        screenshot("sizing");
        assertThat(Workbenches.latest(workbench, "orders", Metric.MAX_SIZE)).isEqualTo(3);

        var copy = (MenuButton) find("Copy lines");
        onFx(copy::show);
        onFx(() -> copy.getItems().getLast().fire());
        onFx(copy::hide);
        assertThat(fromFx(() -> Clipboard.getSystemClipboard().getString())).contains("maximumPoolSize=1");
        Path csv = folder.resolve("sizes.csv");
        click("Export CSV");
        fill("File", csv.toString());
        click("Semicolons and decimal commas");
        click("Save");
        untilNoSheet();
        assertThat(Files.readAllLines(csv))
                .hasSize(3)
                .last()
                .asString()
                .startsWith("2;")
                .doesNotContain(".");
        var apply = find("Apply 1");
        click("Apply 1");
        Soon.until(() -> Workbenches.latest(workbench, "orders", Metric.TOTAL) == 1);
        Soon.asserted(() -> assertThat(fromFx(apply::isVisible)).isFalse());

        fill("Largest size", "64");
        press(KeyCode.ENTER);
        see("Warming up");
        click("Cancel");
        see("orders has kept its size");
        find("Remove 1: my short (orders)");
    }

    @Test
    void aComparisonFillsTheTableAsItGoes() {
        show(ScreenId.SIZING);
        click("Pooling styles");
        fill("Callers", "2");
        fill("Time each", "100ms");
        click("Compare");
        see("HikariCP pool");
        see("15–30 MB");
        fill("MB per session", "100");
        see("300 MB");
        screenshot("styles");
    }
}
