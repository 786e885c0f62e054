package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.ui.MainWindow;
import dev.poolscope.ui.action.ActionTable;
import dev.poolscope.ui.chart.Png;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.workspace.Preferences;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableCell;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.robot.Motion;
import org.testfx.util.WaitForAsyncUtils;

/**
 * Drives the real window at 1280×720 through TestFX. Each step first waits for what it acts on. An exception on the FX
 * thread fails the test. With {@code POOLSCOPE_SHOTS} set to a folder, {@link #screenshot} writes there.
 */
public abstract class WindowTest {
    protected final FxRobot robot = new FxRobot();
    protected MainWindow window;
    protected Stage stage;

    @TempDir
    protected Path folder;

    @BeforeAll
    protected static void startJavaFx() throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        Platform.setImplicitExit(false);
    }

    /** Shows a workbench, which the window then owns and closes. */
    protected ScreenContext open(Workbench workbench) {
        return open(_ -> workbench);
    }

    protected ScreenContext open(Function<WorkbenchOptions, Workbench> opener) {
        Preferences preferences = Preferences.at(folder.resolve("preferences.properties"));
        onFx(() -> {
            // The clipboard outlives a window, so it may hold what an earlier test copied.
            Clipboard.getSystemClipboard().clear();
            stage = new Stage();
            window = new MainWindow(stage, preferences);
            stage.setMaximized(false);
            stage.setX(0);
            stage.setY(0);
            stage.setWidth(1280);
            stage.setHeight(720);
            window.open(opener);
        });
        until(() -> window.context().isPresent());
        return context();
    }

    @AfterEach
    protected void closeWindow() throws Throwable {
        if (window != null) {
            onFx(window::close);
            window.closed().get(60, TimeUnit.SECONDS);
        }
        WaitForAsyncUtils.checkException();
    }

    protected ScreenContext context() {
        return fromFx(() -> window.context().orElseThrow());
    }

    protected Workbench workbench() {
        return window.workbench().orElseThrow();
    }

    protected static void onFx(Runnable task) {
        fromFx(Executors.callable(task));
    }

    protected static <T> T fromFx(Callable<T> task) {
        var result = new FutureTask<>(task);
        Fx.later(result);
        try {
            return result.get(60, TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Waits for a condition, which is checked on the FX thread. */
    protected static void until(Callable<Boolean> condition) {
        try {
            Soon.until(() -> fromFx(condition));
        } catch (ConditionTimeoutException timeout) {
            throw new AssertionError("Never became true: " + new Throwable().getStackTrace()[1], timeout);
        }
    }

    /** Waits until a visible label, button or cell contains this text. */
    protected void see(String text) {
        Soon.asserted(() -> assertThat(visibleText()).contains(text));
    }

    /** Every visible text of the window. */
    protected String visibleText() {
        return fromFx(() -> visible(stage.getScene().getRoot())
                .map(node -> node instanceof TableCell<?, ?> cell && cell.getText() == null
                        ? cell.getAccessibleText()
                        : node instanceof Labeled labeled ? labeled.getText() : null)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" | ")));
    }

    /**
     * Waits for a visible, enabled node in the topmost sheet, or in the window if no sheet is open. The query is
     * {@code #id}, the exact text, or the accessible name; buttons and text fields come before labels.
     */
    protected Node find(String query) {
        return find(query, node -> node);
    }

    private <T> T find(String query, Function<Node, T> reading) {
        var found = new AtomicReference<T>();
        Soon.asserted(() -> {
            found.set(
                    fromFx(() -> Optional.ofNullable(lookUp(query)).map(reading).orElse(null)));
            assertThat(found.get())
                    .as(() -> "'" + query + "' among:\n" + visibleText())
                    .isNotNull();
        });
        return found.get();
    }

    /**
     * Points, looks again and clicks once, as a user does. It aims at a place rather than a node, since a table hands its
     * cells to other rows on each update.
     */
    protected void click(String query) {
        robot.moveTo(placeOf(query), Motion.DIRECT);
        robot.clickOn(placeOf(query), Motion.DIRECT);
    }

    private Point2D placeOf(String query) {
        Bounds place = find(query, node -> node.localToScreen(node.getLayoutBounds()));
        return new Point2D(place.getCenterX(), place.getCenterY());
    }

    /** Clicks a row or a tab, and waits for its details. */
    protected void choose(String cell, String detail) {
        click(cell);
        see(detail);
    }

    /** Replaces the text of the field with this label or id. */
    protected void fill(String query, String text) {
        var input = (TextInputControl) find(query);
        onFx(() -> {
            input.requestFocus();
            input.setText(text);
        });
    }

    protected void press(KeyCode... combination) {
        robot.push(combination);
    }

    /** Runs an entry of the action table, as its menu item or the palette would. */
    protected void run(String title) {
        onFx(() -> runNow(title));
    }

    /** As {@link #run}, on the FX thread. */
    protected void runNow(String title) {
        ActionTable actions = window.context().orElseThrow().actions();
        actions.run(actions.all().stream()
                .filter(action -> action.title().equals(title))
                .findFirst()
                .orElseThrow());
    }

    protected void untilNoSheet() {
        until(() -> !window.context().orElseThrow().dialogs().isShowing());
    }

    /** Writes {@code name-light.png} and {@code name-dark.png}, for people to look at. */
    protected void screenshot(String name) {
        String shots = System.getenv("POOLSCOPE_SHOTS");
        if (shots != null) {
            screenshot(Theme.Choice.DARK, Path.of(shots, name + "-dark.png"));
            screenshot(Theme.Choice.LIGHT, Path.of(shots, name + "-light.png"));
        }
    }

    protected void screenshot(Theme.Choice theme, Path file) {
        onFx(() -> Theme.choice().set(theme));
        // Charts are drawn again off the FX thread, and nothing tells when they are done.
        WaitForAsyncUtils.sleep(700, TimeUnit.MILLISECONDS);
        Png picture = fromFx(() -> Png.of(stage.getScene().getRoot()));
        try (OutputStream out = Files.newOutputStream(
                Files.createDirectories(file.toAbsolutePath().getParent()).resolve(file.getFileName()))) {
            picture.writeTo(out);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Node lookUp(String query) {
        Parent root = stage.getScene().getRoot();
        root.applyCss();
        root.layout();
        List<Node> sheets = visible(root).filter(Sheet.class::isInstance).toList();
        return visible(sheets.isEmpty() ? root : sheets.getLast())
                .filter(node -> !node.isDisabled())
                .filter(node -> query.equals("#" + node.getId())
                        || query.equals(node.getAccessibleText())
                        || (node instanceof Labeled labeled && query.equals(labeled.getText())))
                .min(Comparator.comparing(node -> !(node instanceof ButtonBase
                        || node instanceof TextInputControl
                        || node.getStyleClass().contains("tab-label"))))
                .orElse(null);
    }

    private static Stream<Node> visible(Node node) {
        if (!node.isVisible() || node.getOpacity() == 0) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(node),
                node instanceof Parent parent
                        ? parent.getChildrenUnmodifiable().stream().flatMap(WindowTest::visible)
                        : Stream.empty());
    }
}
