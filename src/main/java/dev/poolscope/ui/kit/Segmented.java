package dev.poolscope.ui.kit;

import java.util.List;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;

/**
 * A choice among a few options that are all in view: one Tab stop, with Left and Right to choose. A value that is none of
 * them selects nothing.
 */
public final class Segmented<T> extends HBox {
    private final ObjectProperty<T> value;

    public Segmented(List<T> options, T initial, Function<T, String> label) {
        value = new SimpleObjectProperty<>(initial);
        getStyleClass().add("segmented");
        setMinWidth(USE_PREF_SIZE);
        setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        for (T option : options) {
            var button = new ToggleButton(label.apply(option));
            button.setOnAction(_ -> {
                button.setSelected(true);
                button.requestFocus();
                value.set(option);
            });
            value.subscribe(chosen -> {
                button.setSelected(option.equals(chosen));
                button.setFocusTraversable(option.equals(options.contains(chosen) ? chosen : options.getFirst()));
            });
            getChildren().add(button);
        }
        addEventFilter(KeyEvent.KEY_PRESSED, this::step);
    }

    private void step(KeyEvent key) {
        if (key.getCode() == KeyCode.LEFT || key.getCode() == KeyCode.RIGHT) {
            int next = getChildren().indexOf(getScene().getFocusOwner()) + (key.getCode() == KeyCode.LEFT ? -1 : 1);
            ((ToggleButton) getChildren().get(Math.floorMod(next, getChildren().size()))).fire();
            key.consume();
        }
    }

    public ObjectProperty<T> valueProperty() {
        return value;
    }

    public T value() {
        return value.get();
    }
}
