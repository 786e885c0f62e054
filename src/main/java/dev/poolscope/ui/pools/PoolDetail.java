package dev.poolscope.ui.pools;

import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.change.Journal;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.Menus;
import dev.poolscope.ui.chart.ChartStrips;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.LayoutBoundary;
import dev.poolscope.ui.kit.StateBadge;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The selected pools: their names, their size, the seven metrics, and the four tabs. */
final class PoolDetail {
    /** In a lower card, the what-if takes the place of the tiles. */
    private static final double MIN_HEIGHT_FOR_BOTH = 640;

    private final ScreenContext context;
    private final Runnable retry;
    private final Label name = Ui.title("");
    private final StateBadge badge = Ui.rigid(new StateBadge());
    private final Label origin = Ui.caption("");
    private final Button start;
    private final Node more;
    private final Banner fault = new Banner();
    private final RecentTimeouts timeouts = new RecentTimeouts();
    private final WatchedSince watched = new WatchedSince();
    private final MetricTiles tiles = new MetricTiles(tile -> model().hint(tile));
    private final SizeForm size;
    private final ServiceLine service;
    private final UndoneBanner undone;
    private final ChartStrips strips;
    private final TimeTab time;
    private final ConnectionsTab connections;
    private final SettingsTab settings;
    private final TabPane tabs = Ui.grow(new TabPane());
    private final VBox content;
    private final Node nothing = new EmptyState(
            Feather.MOUSE_POINTER,
            "No pool is selected",
            "Select one, or several to compare and change them together.");
    private final LiveCard view;
    private List<PoolReading> pools = List.of();
    private Map<Metric, String> unknown = Map.of();

    PoolDetail(
            ScreenContext context,
            ProfileService profiles,
            ChangeService changes,
            AdviceService advice,
            Journal journal,
            Runnable retry) {
        this.retry = retry;
        this.context = context;
        size = new SizeForm(context, changes, advice);
        undone = new UndoneBanner(context, changes.resizes());
        service = new ServiceLine(context, journal);
        strips = new ChartStrips(context.timeView());
        time = new TimeTab(context, profiles, this::showTime);
        connections = new ConnectionsTab(context, profiles::statementOf);
        settings = new SettingsTab(context);
        name.setId("pool-name");
        Ui.tooltipWhenCut(name);
        Ui.tooltipWhenCut(origin);
        badge.setId("pool-state");
        start = Ui.primary(Ui.button(
                PoolActions.START, Feather.PLAY, () -> context.actions().run(ActionId.START_POOLS)));
        tabs.getTabs()
                .addAll(
                        new Tab("Charts", strips),
                        new Tab("Time", time.pane.view()),
                        new Tab("Connections", connections.view()),
                        new Tab("Settings", settings.view()));
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        tabs.getSelectionModel().selectedIndexProperty().addListener((_, _, _) -> {
            size.closeWhatIf();
            Fx.later(this::refresh);
        });
        tabs.setMinHeight(0);
        var identity = Ui.grow(new VBox(1, Ui.row(name, badge), origin));
        identity.setMinWidth(0);
        identity.setPrefWidth(0);
        more = Menus.iconButton("More actions", Feather.MORE_VERTICAL, () -> PoolActions.menu(context));
        var header = Ui.row(identity, start, size.view(), more);
        Button capture = Ui.styled(
                Ui.button(
                        "Capture the workload…",
                        Feather.DISC,
                        () -> context.actions().run(ActionId.CAPTURE)),
                "compact",
                "quiet");
        // It stands in the tabs' row, to their right.
        StackPane tabArea = Ui.grow(new StackPane(tabs, capture));
        tabArea.setAlignment(Pos.TOP_RIGHT);
        StackPane.setMargin(capture, new Insets(4, 0, 0, 0));
        Node figures = new LayoutBoundary(tiles.view());
        content = new VBox(
                8,
                new LayoutBoundary(header),
                service.view(),
                size.whatIf(),
                fault,
                undone.view(),
                figures,
                time.summary(),
                tabArea);
        view = new LiveCard(new StackPane(content, nothing), new Insets(10, 12, 6, 14));
        view.setMinSize(600, 0);
        figures.visibleProperty()
                .bind(size.whatIf()
                        .visibleProperty()
                        .not()
                        .or(view.heightProperty().greaterThan(MIN_HEIGHT_FOR_BOTH)));
        figures.managedProperty().bind(figures.visibleProperty());
        Runnable mark = context.whenVisible(() -> strips.setMarkers(journal.entries()));
        context.onClose(journal.onEntry(Fx.mailbox(_ -> mark.run())));
        mark.run();
        context.onClose(context.monitor().onSnapshot(timeouts::add));
        context.onClose(context.monitor().onSnapshot(watched::add));
    }

    Node view() {
        return view;
    }

    void show(List<PoolReading> selected) {
        if (!selected.equals(pools)) {
            pools = selected;
            update();
        }
        content.setVisible(!selected.isEmpty());
        nothing.setVisible(selected.isEmpty());
    }

    /** For when a tab or the whole screen comes back into sight. */
    void refresh() {
        update();
        strips.refresh();
    }

    void focusSize() {
        size.focus();
    }

    void showCharts() {
        showTab(0, strips::requestFocus);
    }

    void showTime() {
        showTab(1, time.pane::focus);
    }

    void showConnections() {
        showTab(2, connections::focus);
    }

    void showSettings() {
        showTab(3, settings::focus);
    }

    private void showTab(int index, Runnable focus) {
        tabs.getSelectionModel().select(index);
        update();
        // Controls inside a new scroll pane are not in the scene until it has its skin.
        view.applyCss();
        focus.run();
    }

    private void update() {
        if (pools.isEmpty()) {
            return;
        }
        showHeader(model());
        tiles.show(model(), watched.hasEarlierBorrow(context.snapshot(), pools));
        service.show(pools);
        size.show(pools);
        undone.show(Totals.ids(pools));
        int tab = tabs.getSelectionModel().getSelectedIndex();
        time.show(Totals.ids(pools), tab == 1);
        switch (tab) {
            case 0 -> showStrips();
            case 2 -> connections.show(pools);
            case 3 -> settings.show(pools);
            default -> {}
        }
    }

    private PoolDetailViewModel model() {
        return new PoolDetailViewModel(pools, timeouts);
    }

    private void showHeader(PoolDetailViewModel model) {
        name.setText(model.title());
        badge.set(model.worst());
        Optional<String> progress = model.resizeProgress();
        origin.setText(progress.orElseGet(() -> model.subtitle(context.snapshot())));
        Tone.set(origin, progress.isPresent() ? Tone.WARNING : null);
        Ui.show(more, PoolActions.hasMenu(context));
        Ui.show(start, context.readOnly().isEmpty() && model.canStart());
        Runnable tryAgain = () -> Fx.run(retry, () -> retryStart(model.worst()), context.notices()::fail);
        model.fault(context.snapshot()).ifPresentOrElse(problem -> fault.fail(problem, tryAgain), fault::hide);
    }

    private void retryStart(PoolReading pool) {
        if (pool.canBeStarted()) {
            context.apply(new Change.Start(pool.id().name()));
        }
    }

    private void showStrips() {
        strips.show(context.monitor().history(), Totals.ids(pools));
        Map<Metric, String> reasons =
                pools.size() == 1 ? pools.getFirst().info().unknown() : Map.of();
        if (!reasons.equals(unknown)) {
            unknown = reasons;
            strips.setUnknown(reasons);
        }
    }
}
