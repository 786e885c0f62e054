package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import javafx.scene.Node;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OneReplicaWindowTest extends WindowTest {
    @Test
    void anApplicationWithoutAServerReadsAsOnePoolAndShowsItsSql() {
        String name = "till-" + UUID.randomUUID().toString().substring(0, 8);
        try (TestShop shop = TestShop.plain(TestPostgres.shared().newDatabase(), "-Dspring.application.name=" + name)) {
            shop.ask("hold 1");
            open(options -> Workbench.open(Workspace.EMPTY, options.every(Duration.ofMillis(300))));
            run("Attach to an application…");
            fill("Target or filter", "shop.PlainShop");
            // Other tests' shops may fill the rows that are in sight.
            until(() -> stage.getScene().getRoot().lookupAll(".dialog-sheet .table-view").stream()
                    .anyMatch(table ->
                            ((TableView<?>) table).getItems().toString().contains(name)));
            click("Cancel");

            workbench().attaching().attach(new SourceSpec("till", "jvm:" + name, null, Map.of()), null, null);
            see("till/shop");
            see("oldest ≥ ");
            shop.ask("run select pg_sleep(200)");
            click("Connections");
            see("session not known");
            see("select pg_sleep(200)");
            screenshot("one-replica");
            assertThat(visibleText()).doesNotContainIgnoringCase("replica").doesNotContain("max each");

            press(KeyCode.SHORTCUT, KeyCode.P);
            see("Frozen");

            // In the smallest window, the list gives way to the tiles.
            Node list = find("#pool-table");
            onFx(() -> stage.setWidth(1440));
            until(() -> list.getLayoutBounds().getWidth() > 430);
            onFx(() -> {
                stage.setWidth(1180);
                stage.setHeight(640);
            });
            until(() -> list.getLayoutBounds().getWidth() < 380);
            screenshot("smallest");
        }
    }

    @Test
    void connectingStartsInTheUrlAndTabGoesToThePassword() {
        open(options -> Workbench.open(Workspace.EMPTY, options));
        run("Connect a database…");
        var url = (TextField) find("URL");
        until(() -> url.equals(stage.getScene().getFocusOwner()));
        screenshot("connect");
        press(KeyCode.TAB);
        until(() -> stage.getScene().getFocusOwner() instanceof PasswordField);
    }
}
