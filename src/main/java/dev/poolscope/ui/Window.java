package dev.poolscope.ui;

import dev.poolscope.app.WindowOpener;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.util.Fault;
import dev.poolscope.workspace.Preferences;
import java.util.Optional;
import java.util.function.Function;
import javafx.application.Platform;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts JavaFX and runs the window until the user closes it. */
public final class Window implements WindowOpener {
    private static final Logger LOG = LoggerFactory.getLogger(Window.class);
    static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");

    @Override
    public Optional<String> open(Function<WorkbenchOptions, Workbench> first) {
        if (lacksDisplay()) {
            return Optional.of("No window can open, since DISPLAY is not set.");
        }
        RenderingOptions.apply();

        Preferences preferences = Preferences.load();
        try {
            Platform.setImplicitExit(false);
            Poolscope.run(stage -> show(new MainWindow(stage, preferences), first));
        } catch (RuntimeException | LinkageError failure) {
            LOG.error("The window failed", failure);
            String cause = Fault.of(failure).message().lines().findFirst().orElse("");
            return Optional.of("No window can open: " + cause.replaceFirst("\\.?$", "."));
        }
        return Optional.empty();
    }

    private static void show(MainWindow window, Function<WorkbenchOptions, Workbench> first) {
        var _ = window.closed().thenRun(Platform::exit);
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> {
            LOG.error("The window hit a bug", failure);
            window.notices()
                    .show(
                            Tone.DANGER,
                            "Poolscope hit a bug: " + Fault.of(failure).message()
                                    + " Details are in its log; About Poolscope says where.");
        });
        window.open(first);
    }

    /** Asking JavaFX would take a second and print several lines. */
    private static boolean lacksDisplay() {
        return LINUX
                && System.getProperty("glass.platform") == null
                && System.getenv().getOrDefault("DISPLAY", "").isEmpty();
    }
}
