package dev.poolscope.ui.action;

import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import org.jspecify.annotations.Nullable;

/** Finds an action by typing any part of its words. */
public final class Palette {
    private final List<Action> actions;
    private final Consumer<Action> runner;
    private final TextField query = Ui.named(new TextField(), "Find a pool or an action");
    private final ListView<Action> matches = new ListView<>();
    private final Sheet sheet;

    private Palette(List<Action> actions, Consumer<Action> runner) {
        this.actions = actions;
        this.runner = runner;
        sheet = Ui.styled(new Sheet("Find", Ui.column(query, matches)).bare().width(600), "palette");
        query.setPromptText("Find a pool or an action");
        query.textProperty().subscribe(this::search);
        query.addEventFilter(KeyEvent.KEY_PRESSED, this::steer);
        matches.setPrefHeight(376);
        matches.setFocusTraversable(false);
        matches.setPlaceholder(new Label("No pool or action has these words."));
        matches.setCellFactory(_ -> new ActionCell());
    }

    public static Sheet over(List<Action> actions, Consumer<Action> runner) {
        return new Palette(actions, runner).sheet;
    }

    private void search(String typed) {
        String wanted = typed.strip().toLowerCase(Locale.ROOT);
        List<String> words = List.of(wanted.split("\\s+"));
        matches.getItems()
                .setAll(actions.stream()
                        .filter(action -> words.stream()
                                .allMatch((action.title() + " " + action.group()).toLowerCase(Locale.ROOT)::contains))
                        .sorted(Comparator.comparingInt(action -> rank(action, wanted)))
                        .toList());
        select(0);
    }

    /** An action that cannot run keeps its place on an exact match, so that Enter never runs another in its stead. */
    private static int rank(Action action, String wanted) {
        String title = action.title().toLowerCase(Locale.ROOT);
        if (title.equals(wanted) || title.equals(wanted + "…")) {
            return 0;
        }
        return (title.startsWith(wanted) ? 1 : 3) + (action.obstacle().get().isPresent() ? 1 : 0);
    }

    private void steer(KeyEvent key) {
        int selected = matches.getSelectionModel().getSelectedIndex();
        switch (key.getCode()) {
            case DOWN -> select(Math.min(selected + 1, matches.getItems().size() - 1));
            case UP -> select(Math.max(selected - 1, 0));
            case ENTER -> runSelected();
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void select(int index) {
        matches.getSelectionModel().select(index);
        matches.scrollTo(Math.max(0, index - 8));
    }

    private void runSelected() {
        Action action = matches.getSelectionModel().getSelectedItem();
        if (action != null) {
            sheet.close();
            runner.accept(action);
        }
    }

    private final class ActionCell extends ListCell<Action> {
        ActionCell() {
            setOnMouseClicked(_ -> {
                if (!isEmpty()) {
                    runSelected();
                }
            });
            // Or a long reason would widen the list.
            setPrefWidth(0);
        }

        @Override
        protected void updateItem(@Nullable Action action, boolean empty) {
            super.updateItem(action, empty);
            if (empty || action == null) {
                setGraphic(null);
                return;
            }
            Optional<String> obstacle = action.obstacle().get();
            var row = Ui.row(
                    Ui.icon(action.icon()),
                    Ui.rigid(new Label(action.title())),
                    Ui.caption(obstacle.orElse(action.group())),
                    Ui.spacer());
            if (action.shortcut() != null) {
                row.getChildren().add(Ui.chip(action.shortcut().getDisplayText(), Tone.NEUTRAL));
            }
            row.setOpacity(obstacle.isPresent() ? 0.6 : 1);
            setAccessibleText(action.title());
            setGraphic(row);
        }
    }
}
