package dev.poolscope.ui;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.ui.attach.AttachConsent;
import dev.poolscope.ui.kit.Dialogs;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Notices;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.kit.Visibility;
import dev.poolscope.ui.screen.Frame;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.Workspace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import javafx.util.Subscription;
import org.jspecify.annotations.Nullable;

/** The stage, and the workbench that is open in it. Workbenches open and close off the FX thread. */
public final class MainWindow {
    private final Stage stage;
    private final Preferences preferences;
    private final Notices notices;
    private final Dialogs dialogs;
    private final StackPane content = new StackPane();
    private final PasswordPrompt prompt;
    private final ExecutorService lifecycle = Executors.newSingleThreadExecutor(Threads.daemon("workspace"));
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final Visibility visibility;
    private final WindowMemory memory;
    private final Subscription theme;
    private volatile @Nullable Shell shell;
    /** Only the lifecycle thread touches it, so that one which is still opening at exit gets closed too. */
    private final Deque<Workbench> workbenches = new ArrayDeque<>();

    public MainWindow(Stage stage, Preferences preferences) {
        this.stage = stage;
        this.preferences = preferences;
        visibility = new Visibility(stage.iconifiedProperty());
        notices = new Notices(visibility);
        dialogs = new Dialogs(notices);
        prompt = new PasswordPrompt(dialogs, notices);
        content.setMinSize(0, 0);
        StackPane.setAlignment(notices, Pos.BOTTOM_LEFT);
        StackPane.setMargin(notices, new Insets(0, 0, StatusBar.HEIGHT, Navigation.WIDTH));
        // The backdrop is a sibling of the content, since JavaFX repaints an ancestor's background on every change.
        Region backdrop = Ui.styled(new Region(), "backdrop");
        var scene = new Scene(new StackPane(backdrop, content, dialogs, notices));
        scene.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (shell != null && shell.view().getScene() != null && !dialogs.isShowing()) {
                shell.dispatch(key);
            }
        });
        scene.getRoot().setId("window");
        memory = new WindowMemory(stage, preferences);
        theme = Theme.install(scene);
        stage.setScene(scene);
        stage.setTitle("Poolscope");
        stage.getIcons().setAll(Theme.logo(32), Theme.logo(64), Theme.logo(256));
        stage.setOnCloseRequest(request -> {
            request.consume();
            leave(this::close);
        });
        stage.show();
    }

    /** Opens a workbench in place of the present one, which stays if that fails. */
    public void open(Function<WorkbenchOptions, Workbench> opener) {
        content.getChildren().setAll(waiting());
        Future<Workbench> opening = lifecycle.submit(() -> {
            Workbench next = opener.apply(WorkbenchOptions.of(new Secrets(System.getenv(), prompt)));
            workbenches.add(next);
            next.workspace().file().ifPresent(preferences::addRecent);
            return next;
        });
        Fx.async(opening::get, this::present, fault -> {
            notices.fail(fault);
            if (shell != null) {
                content.getChildren().setAll(shell.view());
            } else if (!lifecycle.isShutdown()) {
                open(options -> Workbench.open(Workspace.EMPTY, options));
            }
        });
    }

    /** Empty until the first workbench has opened. */
    public Optional<ScreenContext> context() {
        return Optional.ofNullable(shell).map(Shell::context);
    }

    public Optional<Workbench> workbench() {
        return Optional.ofNullable(shell).map(Shell::workbench);
    }

    Notices notices() {
        return notices;
    }

    /** Done once the window has gone and its workbench has closed. */
    public CompletableFuture<Void> closed() {
        return closed;
    }

    /** Closes without asking about unsaved changes. */
    public void close() {
        if (lifecycle.isShutdown()) {
            return;
        }
        Runnable remember = memory.capture();
        prompt.decline();
        dialogs.closeAll();
        closeShell();
        theme.unsubscribe();
        stage.hide();
        lifecycle.execute(() -> {
            try {
                remember.run();
                closeWorkbenchesBefore(null);
            } finally {
                closed.complete(null);
            }
        });
        lifecycle.shutdown();
    }

    private void present(Workbench opened) {
        if (lifecycle.isShutdown()) {
            return;
        }
        closeShell();
        lifecycle.execute(() -> closeWorkbenchesBefore(opened));
        var context = new ScreenContext(
                opened.registry(),
                opened.workspace(),
                opened.monitor(),
                opened.changes(),
                new Frame(dialogs, notices, visibility));
        shell = new Shell(opened, context, stage, preferences, next -> leave(() -> open(next)));
        content.getChildren().setAll(shell.view());
        shell.start();
        AttachConsent.ask(context);
        context.onClose(Fx.async(opened::connect, _ -> {}, notices::fail)::cancel);
    }

    private void leave(Runnable then) {
        if (shell == null) {
            then.run();
        } else {
            shell.offerToSave(then);
        }
    }

    private void closeShell() {
        if (shell != null) {
            shell.context().close();
            // Their buttons would act on the workbench that has gone.
            notices.clear();
        }
        shell = null;
    }

    private void closeWorkbenchesBefore(@Nullable Workbench kept) {
        while (!workbenches.isEmpty() && !workbenches.getFirst().equals(kept)) {
            workbenches.removeFirst().close();
        }
    }

    private static Node waiting() {
        return Ui.styled(new VBox(Theme.logoView(72), Ui.muted("Opening the workspace…")), "empty-state");
    }
}
