package dev.poolscope.ui.kit;

import atlantafx.base.theme.Styles;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableBooleanValue;
import javafx.event.EventTarget;
import javafx.scene.AccessibleRole;
import javafx.scene.Node;
import javafx.scene.TraversalDirection;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/**
 * A dialog inside the window: a title, content, a line for failures and buttons. Escape cancels it and Enter confirms
 * it, unless what it confirms is destructive. Show it with {@link Dialogs#show}.
 */
public final class Sheet extends VBox {
    private final Node content;
    private final Banner banner = new Banner();
    private final Button cancel = Ui.button("Close", this::close);
    private final HBox extras = Ui.row();
    private final HBox buttons;
    private final ProgressIndicator progress = new ProgressIndicator();
    private final BooleanProperty busy = new SimpleBooleanProperty();
    private final List<Runnable> closeListeners = new ArrayList<>();
    private @Nullable Button confirm;
    private boolean deliberate;
    private @Nullable Node firstField;
    private Fx.Job job = Fx.Job.NONE;

    public Sheet(String title, Node content) {
        this.content = content;
        getStyleClass().add("dialog-sheet");
        setAccessibleRole(AccessibleRole.DIALOG);
        setAccessibleText(title);
        progress.setPrefSize(18, 18);
        progress.visibleProperty().bind(busy);
        buttons = Ui.row(extras, Ui.spacer(), progress, cancel);
        getChildren().addAll(Ui.wrapped(Ui.title(title)), Ui.grow(content), banner, buttons);
        setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        setMinSize(0, 0);
        setPrefWidth(500);
        // These would take Enter or Escape for themselves, and do nothing with them.
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            EventTarget target = key.getTarget();
            if (target instanceof ToggleButton
                    || target instanceof CheckBox
                    || target instanceof ListView
                    || (target instanceof MenuButton menu && !menu.isShowing() && key.getCode() == KeyCode.ESCAPE)) {
                answer(key);
            }
        });
        setOnKeyPressed(this::answer);
    }

    private void answer(KeyEvent key) {
        if (key.getCode() == KeyCode.ESCAPE) {
            close();
            key.consume();
        } else if (key.getCode() == KeyCode.ENTER
                && confirm != null
                && !deliberate
                && !(key.getTarget() instanceof Button)) {
            confirm.fire();
            key.consume();
        }
    }

    public Sheet width(double pixels) {
        setPrefWidth(pixels);
        return this;
    }

    /** Adds the main button, whose label is a verb. The sheet stays open until the action closes it. */
    public Sheet confirm(String verb, Consumer<Sheet> action) {
        return confirm(verb, new SimpleBooleanProperty(true), action);
    }

    /** As {@link #confirm(String, Consumer)}; a {@link BadInputException} from the action shows in the sheet. */
    public Sheet confirm(String verb, ObservableBooleanValue enabled, Consumer<Sheet> action) {
        Button button = Ui.primary(Ui.button(verb, () -> attempt(() -> action.accept(this))));
        button.setId("confirm");
        button.disableProperty().bind(busy.or(Bindings.not(enabled)));
        buttons.getChildren().add(button);
        cancel.setText("Cancel");
        confirm = button;
        return this;
    }

    /** Starts with the focus here instead of in the first control. */
    public Sheet startIn(Node field) {
        firstField = field;
        return this;
    }

    /** Starts with the focus on Cancel, so that an Enter meant for something else does not say yes. */
    public Sheet deliberate() {
        deliberate = true;
        return this;
    }

    /** As {@link #deliberate}, and makes the main button red. */
    public Sheet destructive() {
        deliberate = true;
        List<String> classes = Objects.requireNonNull(confirm).getStyleClass();
        classes.remove(Styles.ACCENT);
        classes.add(Styles.DANGER);
        return this;
    }

    /** Adds a button at the left, such as Test. */
    public Sheet extra(Node node) {
        extras.getChildren().add(node);
        return this;
    }

    public Sheet onClosed(Runnable listener) {
        closeListeners.add(listener);
        return this;
    }

    public Banner banner() {
        return banner;
    }

    /** Shows a {@link BadInputException} from this step in the sheet. */
    public void attempt(Runnable step) {
        try {
            step.run();
        } catch (BadInputException problem) {
            banner.fail(Fault.of(problem));
        }
    }

    /** Does work off the FX thread with a spinner. A failure shows in the sheet; closing the sheet interrupts it. */
    public <T> void work(Callable<T> work, Consumer<T> onResult) {
        job.cancel();
        banner.hide();
        busy.set(true);
        job = Fx.async(
                work,
                result -> {
                    busy.set(false);
                    onResult.accept(result);
                },
                fault -> {
                    busy.set(false);
                    banner.fail(fault);
                });
    }

    /** As {@link #work}, and closes the sheet before {@code onDone} once the work has succeeded. */
    public void finish(Runnable work, Runnable onDone) {
        work(Executors.callable(work, true), _ -> {
            close();
            onDone.run();
        });
    }

    public void close() {
        job.cancel();
        busy.set(false);
        List<Runnable> listeners = List.copyOf(closeListeners);
        closeListeners.clear();
        listeners.reversed().forEach(Runnable::run);
    }

    /** Leaves out the title and the buttons; a click beside it then closes it. */
    public Sheet bare() {
        getChildren().setAll(content);
        return this;
    }

    boolean isBare() {
        return buttons.getParent() == null;
    }

    void takeFocus(Node start) {
        if (deliberate) {
            cancel.requestFocus();
        } else if (firstField != null) {
            firstField.requestFocus();
        } else {
            start.requestFocusTraversal(TraversalDirection.NEXT);
            Node first = getScene().getFocusOwner();
            if (first instanceof Button && (extras.getChildren().contains(first) || first.equals(cancel))) {
                // With no field to start in, Enter must mean the main button, and never one such as Discard.
                (confirm == null || confirm.isDisabled() ? cancel : confirm).requestFocus();
            }
            if (content instanceof ScrollPane scrolling) {
                // Bringing the first field into view would cut its label off.
                scrolling.setVvalue(0);
            }
        }
    }
}
