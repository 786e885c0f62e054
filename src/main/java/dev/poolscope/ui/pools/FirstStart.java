package dev.poolscope.ui.pools;

import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.ActionTable;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Ui;
import java.util.List;
import java.util.Map;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** What an empty workspace shows: the four ways to get pools. */
final class FirstStart extends VBox {
    private static final List<Map.Entry<ActionId, String>> CARDS = List.of(
            Map.entry(ActionId.DEMO, "Real pools under load on a throw-away database: one too small, one leaking."),
            Map.entry(
                    ActionId.CONNECT,
                    "See the sessions and locks of your PostgreSQL, Oracle or MySQL, and host pools on it."),
            Map.entry(ActionId.ATTACH, "Watch and rescue its pools: here, over ssh, in Docker or Kubernetes."),
            Map.entry(ActionId.IMPORT, "Read pools from an application's configuration or a spreadsheet."));

    FirstStart(ActionTable actions) {
        super(10);
        setAlignment(Pos.CENTER);

        var cards = new HBox(14);
        cards.setAlignment(Pos.CENTER);
        cards.setPadding(new Insets(26, 0, 18, 0));
        for (Map.Entry<ActionId, String> way : CARDS) {
            cards.getChildren().add(card(actions, actions.get(way.getKey()), way.getValue()));
        }
        getChildren()
                .addAll(
                        Theme.logoView(84),
                        Ui.styled(new Label("Welcome to Poolscope"), "hero"),
                        Ui.muted("See each connection, the thread that holds it and the session behind it."),
                        cards,
                        Ui.styled(
                                Ui.button("Open a saved workspace…", () -> actions.run(ActionId.OPEN_WORKSPACE)),
                                "flat",
                                "accent"));
    }

    private static Button card(ActionTable actions, Action action, String explanation) {
        String title = action.title().replace("…", "");
        var content = new VBox(
                8,
                Ui.styled(new Label("", Ui.icon(action.icon())), "emblem"),
                Ui.heading(title),
                Ui.wrapped(Ui.muted(explanation)));
        content.setPrefSize(200, 116);
        content.setMinHeight(116);
        content.setMaxHeight(116);
        Button button = Ui.styled(Ui.button(title, () -> actions.run(action)), "start-card");
        button.setGraphic(content);
        button.setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        button.setAccessibleHelp(explanation);
        return button;
    }
}
