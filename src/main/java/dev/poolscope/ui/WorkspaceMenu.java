package dev.poolscope.ui;

import dev.poolscope.app.Demo;
import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.ActionTable;
import dev.poolscope.ui.action.Menus;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.PathField;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.Workspace;
import dev.poolscope.workspace.WorkspaceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuItem;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.kordamp.ikonli.feather.Feather;

/** New, open, save and the mode. */
final class WorkspaceMenu {
    private static final String GROUP = "Workspace";
    private static final String MODE = "Mode";
    private static final String PROGRAM = "Poolscope";

    private final ScreenContext context;
    private final Workbench workbench;
    private final Consumer<Function<WorkbenchOptions, Workbench>> switcher;
    private final Preferences preferences;
    private final Workspace asOpened;
    private Runnable withdrawOffer = () -> {};

    WorkspaceMenu(
            Workbench workbench,
            ScreenContext context,
            Preferences preferences,
            Stage stage,
            Consumer<Function<WorkbenchOptions, Workbench>> switcher,
            Runnable showServers) {
        this.switcher = switcher;
        this.context = context;
        this.preferences = preferences;
        this.workbench = workbench;
        asOpened = context.workspace().current();
        ActionTable actions = context.actions();
        actions.add(Action.of(
                GROUP,
                "New workspace",
                Feather.FILE_PLUS,
                () -> switcher.accept(options -> Workbench.open(Workspace.EMPTY, options))));
        actions.add(Action.of(GROUP, "Open a workspace…", Feather.FOLDER, this::askToOpen)
                .as(ActionId.OPEN_WORKSPACE)
                .on("Shortcut+O"));
        actions.add(Action.of(GROUP, "Save", Feather.SAVE, () -> save(() -> {})).on("Shortcut+S"));
        actions.add(Action.of(GROUP, "Save as…", Feather.SAVE, () -> saveAs(() -> {}))
                .on("Shortcut+Shift+S"));
        actions.add(Action.of(GROUP, "Servers and sources…", Feather.SERVER, showServers)
                .as(ActionId.SERVERS_AND_SOURCES));
        actions.add(Action.of("Demo", "Try the demo", Feather.PLAY_CIRCLE, () -> switcher.accept(Demo::open))
                .as(ActionId.DEMO));
        actions.add(Action.of(
                "Demo",
                "Try the demo with 84 schemas",
                Feather.GRID,
                () -> switcher.accept(options -> Demo.open(options, Demo.Kind.TENANTS))));
        for (Mode mode : Mode.values()) {
            actions.add(choosing(mode));
        }
        actions.add(Action.of(PROGRAM, "About Poolscope", Feather.INFO, () -> About.show(context)));
        actions.add(Action.of(
                        PROGRAM,
                        "Quit",
                        Feather.LOG_OUT,
                        () -> stage.fireEvent(new WindowEvent(stage, WindowEvent.WINDOW_CLOSE_REQUEST)))
                .on("Shortcut+Q"));
    }

    String name() {
        return context.workspace()
                .file()
                .map(file -> String.valueOf(file.getFileName()))
                .orElse(isDemo() ? "Demo" : "Untitled");
    }

    /** A target that was only opened, and never changed, is nothing to lose. */
    boolean hasUnsavedWork() {
        return !isDemo()
                && context.workspace().hasUnsavedChanges()
                && (context.workspace().file().isPresent()
                        || !context.workspace().current().equals(asOpened));
    }

    List<MenuItem> items() {
        ActionTable actions = context.actions();
        var recent = new Menu("Open recent", Ui.icon(Feather.CLOCK));
        preferences
                .recentFiles()
                .forEach(file -> recent.getItems()
                        .add(actions.menuItem(Action.of(GROUP, file.toString(), Feather.FILE, () -> open(file)))));
        recent.setDisable(recent.getItems().isEmpty());
        var modes = new Menu(MODE, Ui.icon(Feather.SHIELD));
        modes.getItems().setAll(Menus.oneOf(Mode.values(), context.workspace().mode(), this::choosing));
        var files = new ArrayList<>(actions.menuItems(GROUP));
        files.add(2, recent);
        files.add(modes);
        return Menus.sections(
                List.of(files, actions.menuItems("Add"), actions.menuItems("Demo"), actions.menuItems(PROGRAM)));
    }

    void offerToSave(Runnable then) {
        // The window's close button can be pressed again while the question is open.
        withdrawOffer.run();
        if (!hasUnsavedWork()) {
            then.run();
            return;
        }
        var sheet = new Sheet(
                "Save the workspace first?",
                Ui.paragraph(name() + " has changes to its servers, pools or sources that are not saved."));
        withdrawOffer = sheet::close;
        context.dialogs()
                .show(sheet.confirm("Save", _ -> {
                            sheet.close();
                            save(then);
                        })
                        .extra(Ui.button("Discard changes", () -> {
                            sheet.close();
                            then.run();
                        })));
    }

    private boolean isDemo() {
        return workbench.demo().isPresent();
    }

    private void askToOpen() {
        Field<Path> file = PathField.toOpen("Workspace file", "", "*.yml", "*.yaml");
        context.dialogs().show(new Sheet("Open a workspace", file).width(600).confirm("Open", file.valid(), sheet -> {
                    Path path = file.value();
                    sheet.finish(() -> WorkspaceFile.open(path), () -> open(path));
                }));
    }

    private void open(Path file) {
        switcher.accept(options -> Workbench.open(WorkspaceFile.open(file), options));
    }

    private void save(Runnable then) {
        context.workspace()
                .file()
                .ifPresentOrElse(
                        file -> Fx.run(
                                context.workspace()::save,
                                () -> saved(file, then),
                                fault -> context.notices()
                                        .show(Tone.DANGER, fault.message(), Ui.button("Save as…", () -> saveAs(then)))),
                        () -> saveAs(then));
    }

    private void saveAs(Runnable then) {
        String initial = context.workspace()
                .file()
                .orElseGet(() -> Path.of(System.getProperty("user.home"), "poolscope.yml"))
                .toString();
        Consumer<Path> write = file -> {
            context.workspace().saveAs(file);
            preferences.addRecent(file);
        };
        context.dialogs().saveFile("Save the workspace", initial, "*.yml", write, file -> saved(file, then));
    }

    private void saved(Path file, Runnable then) {
        context.notices().done("Saved " + file + ".");
        then.run();
    }

    private Action choosing(Mode mode) {
        return Action.of(MODE, mode.description(), Feather.SHIELD, () -> context.apply(new Change.SetMode(mode)));
    }
}
