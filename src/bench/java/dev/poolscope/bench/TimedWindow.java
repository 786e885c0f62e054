package dev.poolscope.bench;

import dev.poolscope.testing.WindowTest;
import dev.poolscope.ui.chart.ChartStrips;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.screen.ScreenId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.event.Event;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Labeled;
import javafx.scene.control.ListView;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** A window on an {@link Estate}, whose actions are timed into a group of rows. */
abstract class TimedWindow extends WindowTest {
    final Timings timings;
    final Estate estate;
    private final String group;

    TimedWindow(Timings timings, Estate estate, String group) throws IOException {
        this.timings = timings;
        this.estate = estate;
        this.group = group;
        folder = Files.createTempDirectory(estate.folder, "round");
    }

    Runnable goTo(ScreenId screen) {
        return () -> runNow(screen.label());
    }

    /** Selects the tab with this title. */
    Runnable tab(String title) {
        Node node = find(title);
        TabPane tabs = (TabPane) Stream.iterate(node, Node::getParent)
                .filter(TabPane.class::isInstance)
                .findFirst()
                .orElseThrow();
        return () -> tabs.getTabs().stream()
                .filter(tab -> tab.getText().equals(title))
                .forEach(tabs.getSelectionModel()::select);
    }

    Runnable row(String table, int index) {
        var view = (TableView<?>) find(table);
        return () -> {
            view.requestFocus();
            view.getSelectionModel().clearAndSelect(index);
        };
    }

    void time(String row, Runnable action, BooleanSupplier result) throws Exception {
        // The step before may still be rendering.
        Thread.sleep(100);
        try {
            FrameTimer.Timing timing = FrameTimer.time(stage.getScene(), action, result);
            timings.add(group + ": " + row, estate.scale, timing.total(), timing.stall(), timing.fxCpu());
        } catch (Exception failure) {
            throw new IllegalStateException(row + " failed; the window shows " + visibleText(), failure);
        }
    }

    /** Also waits for the charts, which are drawn off the FX thread. */
    void timeCharts(String row, Runnable action, BooleanSupplier result) throws Exception {
        var drawn = new AtomicBoolean();
        var acted = new AtomicBoolean();
        var asked = new AtomicBoolean();
        BooleanSupplier both = () -> {
            if (acted.get() && !asked.get() && result.getAsBoolean()) {
                showing(stage.getScene().getRoot())
                        .filter(ChartStrips.class::isInstance)
                        .findFirst()
                        .ifPresent(charts -> {
                            asked.set(true);
                            ((ChartStrips) charts).afterNextDrawing(() -> drawn.set(true));
                        });
            }
            return drawn.get();
        };
        time(
                row,
                () -> {
                    action.run();
                    acted.set(true);
                    var _ = both.getAsBoolean();
                },
                both);
    }

    /** Says yes at once if the change asks. */
    void timeChange(String row, String query, BooleanSupplier result) throws Exception {
        var button = (ButtonBase) find(query);
        var pressed = new HashSet<Node>(List.of(button));
        time(row, button::fire, () -> {
            for (Node node : stage.getScene().getRoot().lookupAll("#confirm")) {
                if (pressed.add(node)) {
                    Fx.later(((ButtonBase) node)::fire);
                }
            }
            return result.getAsBoolean();
        });
    }

    Runnable button(String query) {
        return ((ButtonBase) find(query))::fire;
    }

    Runnable typing(String query, String text) {
        var input = (TextInputControl) find(query);
        return () -> input.setText(text);
    }

    Runnable key(KeyCode code) {
        return () -> send(code, false);
    }

    Runnable shortcut(KeyCode code) {
        return () -> send(code, true);
    }

    private void send(KeyCode code, boolean control) {
        Node focused = stage.getScene().getFocusOwner();
        Event.fireEvent(
                focused == null ? stage.getScene() : focused,
                new KeyEvent(KeyEvent.KEY_PRESSED, "", "", code, false, control, false, false));
    }

    BooleanSupplier text(String text) {
        return () -> shows(text);
    }

    boolean shows(String text) {
        return showing(stage.getScene().getRoot())
                .anyMatch(node -> node instanceof Labeled label
                        && label.getText() != null
                        && label.getText().contains(text));
    }

    BooleanSupplier done(String change) {
        return () -> isDone(change);
    }

    /** As the status bar tells it. */
    boolean isDone(String change) {
        var last = (Labeled) stage.getScene().lookup("#last-change");
        return last.getText().startsWith(change)
                && showing(last.getParent())
                        .anyMatch(node -> node instanceof Labeled chip && "done".equals(chip.getText()));
    }

    BooleanSupplier label(String id, String text) {
        return () -> ((Labeled) stage.getScene().lookup(id)).getText().equals(text);
    }

    BooleanSupplier changeOf(String id) {
        var label = (Labeled) find(id);
        String before = fromFx(label::getText);
        return () -> !label.getText().equals(before);
    }

    int rows(String selector) {
        return switch (stage.getScene().lookup(selector)) {
            case TableView<?> table -> table.getItems().size();
            case ListView<?> list -> list.getItems().size();
            case null, default -> -1;
        };
    }

    private static Stream<Node> showing(Node node) {
        return Stream.of(node).mapMulti(TimedWindow::walk);
    }

    private static void walk(Node node, Consumer<Node> each) {
        if (node.isVisible()) {
            each.accept(node);
            if (node instanceof Parent parent) {
                parent.getChildrenUnmodifiable().forEach(child -> walk(child, each));
            }
        }
    }
}
