package dev.poolscope.ui;

import java.util.function.Consumer;
import javafx.application.Application;
import javafx.stage.Stage;

/** The desktop knows the window by this class's name, so the desktop entry's {@code StartupWMClass} must follow it. */
public final class Poolscope extends Application {
    /** JavaFX makes the instance itself, and passes it nothing but strings. */
    private static volatile Consumer<Stage> starter = _ -> {};

    /** Returns after {@code Platform.exit()}. */
    static void run(Consumer<Stage> onStart) {
        starter = onStart;
        launch(Poolscope.class);
    }

    @Override
    public void start(Stage stage) {
        starter.accept(stage);
    }
}
