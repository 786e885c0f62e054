package dev.poolscope.ui;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.demo.DemoService;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.Palette;
import dev.poolscope.ui.kit.LayoutBoundary;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.workspace.Preferences;
import dev.poolscope.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import org.kordamp.ikonli.feather.Feather;

/** Everything around the screens, for one workbench. */
final class Shell {
    private final Workbench workbench;
    private final ScreenContext context;
    private final Stage stage;
    private final WorkspaceMenu workspace;
    private final Navigation navigation;
    private final TopBar topBar;
    private final FaultBanners faults;
    private final StatusBar statusBar;
    private final BorderPane view;

    Shell(
            Workbench workbench,
            ScreenContext context,
            Stage stage,
            Preferences preferences,
            Consumer<Function<WorkbenchOptions, Workbench>> switcher) {
        this.workbench = workbench;
        var features = new Features(workbench, context);
        this.context = context;
        this.stage = stage;
        workspace = new WorkspaceMenu(workbench, context, preferences, stage, switcher, features::showServers);
        navigation = new Navigation(context, features::screen);
        var activity = new Activity(context, workbench.journal(), workbench.changes());
        statusBar = new StatusBar(context, activity);
        faults = new FaultBanners(context, workbench::retry);
        context.actions()
                .add(Action.of("View", "Find…", Feather.SEARCH, this::find)
                        .as(ActionId.FIND)
                        .on("Shortcut+K"));
        topBar = new TopBar(context, workspace, preferences, workbench.demo().map(DemoService::description));
        features.install();
        var centre = new VBox(
                faults.view(),
                Ui.grow(navigation.content()),
                activity.drawer(),
                context.notices().room());
        centre.setMinSize(0, 0);
        view = new BorderPane(centre, topBar.view(), null, new LayoutBoundary(statusBar.view()), navigation.rail());
    }

    Node view() {
        return view;
    }

    Workbench workbench() {
        return workbench;
    }

    ScreenContext context() {
        return context;
    }

    /** Once the view is in the scene. */
    void start() {
        // Pools is always built first, since it brings the actions that create pools.
        navigation.start();
        Workspace opened = context.workspace().current();
        if (!opened.servers().isEmpty()
                && opened.pools().isEmpty()
                && opened.sources().isEmpty()) {
            context.showScreen(ScreenId.SERVER);
        }
        context.onSnapshot(this::update);
        update(context.snapshot());
    }

    /** Plain keys are left to the control that has the focus. */
    void dispatch(KeyEvent key) {
        if (key.isShortcutDown() || key.isAltDown() || key.getCode().isFunctionKey()) {
            context.actions().dispatch(key);
        }
    }

    void offerToSave(Runnable then) {
        workspace.offerToSave(then);
    }

    private void update(FleetSnapshot snapshot) {
        stage.setTitle(workspace.name() + " – Poolscope");
        topBar.update();
        faults.update(snapshot);
        statusBar.update(snapshot);
        navigation.update(snapshot);
    }

    private void find() {
        var choices = new ArrayList<>(context.actions().all());
        FleetSnapshot snapshot = context.snapshot();
        List<PoolReading> pools = Stream.concat(
                        snapshot.services().stream().map(ServicePool::reading), snapshot.pools().stream())
                .toList();
        for (PoolReading pool : pools) {
            choices.add(Action.of(
                    (pool.info().origin().isReplica() ? "Replica · " : "Pool · ") + pool.stateLabel(),
                    pool.id().toString(),
                    Feather.DATABASE,
                    () -> context.showPool(pool.id())));
        }
        context.dialogs().show(Palette.over(choices, context.actions()::run));
    }
}
