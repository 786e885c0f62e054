package dev.poolscope.ui;

import dev.poolscope.ui.kit.Theme;
import dev.poolscope.workspace.Preferences;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.Rectangle2D;
import javafx.stage.Screen;
import javafx.stage.Stage;

/** Brings the window back where it was, in the theme that was chosen. */
final class WindowMemory {
    private static final String THEME = "theme";

    private final Stage stage;
    private final Preferences preferences;

    WindowMemory(Stage stage, Preferences preferences) {
        this.stage = stage;
        this.preferences = preferences;
        Theme.choice()
                .set(Stream.of(Theme.Choice.values())
                        .filter(choice -> preferences.get(THEME).equals(Optional.of(choice.name())))
                        .findFirst()
                        .orElse(Theme.Choice.SYSTEM));
        Rectangle2D desktop = Screen.getPrimary().getVisualBounds();
        stage.setMinWidth(Math.min(1180, desktop.getWidth()));
        stage.setMinHeight(Math.min(640, desktop.getHeight()));
        stage.setWidth(Math.min(1440, desktop.getWidth()));
        stage.setHeight(Math.min(900, desktop.getHeight()));
        preferences
                .window()
                .filter(WindowMemory::fitsTheScreens)
                .ifPresentOrElse(
                        state -> {
                            stage.setX(state.x());
                            stage.setY(state.y());
                            stage.setWidth(state.width());
                            stage.setHeight(state.height());
                            stage.setMaximized(state.maximized());
                        },
                        () -> stage.setMaximized(desktop.getWidth() <= 1440 || desktop.getHeight() <= 900));
    }

    /** Reads the state now; the result writes it, so run that off the FX thread. */
    Runnable capture() {
        Preferences.WindowState now = new Preferences.WindowState(
                stage.getX(), stage.getY(), stage.getWidth(), stage.getHeight(), stage.isMaximized());
        Preferences.WindowState kept = preferences
                .window()
                .filter(_ -> now.maximized())
                .map(before ->
                        new Preferences.WindowState(before.x(), before.y(), before.width(), before.height(), true))
                .orElse(now);
        String theme = Theme.choice().get().name();
        return () -> {
            preferences.setWindow(kept);
            preferences.put(THEME, theme);
        };
    }

    /** The monitor that it was on may have been unplugged, or scaled up. */
    private static boolean fitsTheScreens(Preferences.WindowState state) {
        return isOnAScreen(state.x() + 20, state.y() + 20)
                && isOnAScreen(state.x() + state.width() - 20, state.y() + state.height() - 20);
    }

    private static boolean isOnAScreen(double x, double y) {
        return !Screen.getScreensForRectangle(x, y, 1, 1).isEmpty();
    }
}
