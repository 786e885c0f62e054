package dev.poolscope.ui;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import java.io.IOException;
import java.nio.file.Files;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class LoadScreensTest extends WindowTest {
    private static final Login LOGIN = TestPostgres.shared().newDatabase();

    @Test
    void editTryRunAdjustAndStop() throws IOException {
        TestPostgres.execute(LOGIN, "CREATE TABLE visits (n int)");
        Workbench workbench = Workbenches.started(LOGIN, pool("orders", 3));
        ScreenContext context = open(workbench);
        onFx(() -> context.showScreen(ScreenId.LOAD));
        fill("Script", "SELECT 1;\n\\shell ls");
        see("Line 2: \\shell is refused");
        fill("Script", "SELECT 1 / 0;");
        click("Open…");
        fill(
                "Script file",
                Files.writeString(folder.resolve("visit.sql"), "INSERT INTO visits VALUES (1);")
                        .toString());
        click("Open");
        untilNoSheet();
        click("Run once");
        see("line 1: INSERT is not a query");
        screenshot("load-refused");
        click("Allow writes");
        click("Run once");
        see("One pass took");
        assertThat(TestPostgres.queryLong(LOGIN, "SELECT count(*) FROM visits")).isOne();

        fill("Script", "\\set pause 0.01\nBEGIN;\nSELECT pg_sleep(:pause);\nEND;\n\n-- Then the connection goes back.");
        fill("Number of callers", "1");
        click("Start load");
        see("Running for");
        fill("Number of callers", "40");
        press(KeyCode.ENTER);
        Soon.until(() -> Workbenches.latest(workbench, "orders", Metric.WAITING) > 10);
        click("Fixed rate");
        click("Apply");
        see("/s offered");
        screenshot("load");

        onFx(() -> context.showScreen(ScreenId.SIZING));
        see("Little's law");
        fill("Connections per caller", "3");
        see("Use 101 connections");
        screenshot("advice");
        click("Stop load");
        Soon.until(() ->
                workbench.load().activity().isEmpty() && Workbenches.latest(workbench, "orders", Metric.ACTIVE) == 0);
    }

    @Test
    void leaveToWriteDoesNotCarryOverToAnotherPool() {
        Login login = TestPostgres.shared().newDatabase();
        TestPostgres.execute(login, "CREATE TABLE visits (n int)");
        ScreenContext context = open(Workbenches.started(login, pool("copy", 2), pool("live", 2)));
        onFx(() -> context.showScreen(ScreenId.LOAD));
        fill("Script", "INSERT INTO visits VALUES (1);");
        click("Allow writes");
        see("This script may change data");

        ComboBox<?> pools = (ComboBox<?>) ((Label) find("Pool")).getLabelFor();
        onFx(() -> pools.getSelectionModel().selectLast());
        click("Run once");
        see("line 1: INSERT is not a query");
        assertThat(TestPostgres.queryLong(login, "SELECT count(*) FROM visits")).isZero();

        click("Allow writes");
        onFx(() -> {
            context.showPool(PoolId.hosted("copy"));
            context.showScreen(ScreenId.SIZING);
        });
        click("Size search");
        see("copy on");
        CheckBox writes = (CheckBox) find("Allow writes");
        assertThat(fromFx(writes::isSelected)).isFalse();
    }
}
