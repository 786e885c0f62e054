package dev.poolscope.ui.pools;

import dev.poolscope.change.ChangeService;
import dev.poolscope.change.Journal;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Servers;
import dev.poolscope.pool.PoolId;
import dev.poolscope.profile.ProfileService;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.source.hosted.RoutingCounts;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.Menus;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.LayoutBoundary;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.Screen;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Workspace;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.SplitPane;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** All pools at the left, and the selected ones in detail at the right. */
public final class PoolsScreen implements Screen {
    private static final double LIST_WIDTH = 446;
    private static final double NARROW_LIST_WIDTH = 376;
    /** What the seven tiles need, with the page's margins. */
    private static final double DETAIL_WIDTH = 760;

    private static final double MIN_LIST_WIDTH = 300;
    private static final int MAX_TICKS_TO_WAIT = 5;

    private final ScreenContext context;
    private final Supplier<RoutingCounts> routingCounts;
    private final Label summary = Ui.muted("");
    private final Label router = Ui.rigid(Ui.caption(""));
    private final PoolListViewModel model = new PoolListViewModel();
    private final PoolList list;
    private final PoolDetail detail;
    private final VBox page;
    private final StackPane view = new StackPane();
    private @Nullable Content showing;
    private List<PoolId> awaited = List.of();
    private int ticksToWait;

    private enum Content {
        POOLS,
        FIRST_SAMPLE_PENDING,
        ONLY_SOURCES,
        ONLY_SERVERS,
        EMPTY_WORKSPACE
    }

    public PoolsScreen(
            ScreenContext context,
            ProfileService profiles,
            ChangeService changes,
            AdviceService advice,
            Servers servers,
            Journal journal,
            Runnable retry,
            Supplier<RoutingCounts> routingCounts) {
        this.routingCounts = routingCounts;
        this.context = context;
        detail = new PoolDetail(context, profiles, changes, advice, journal, retry);
        list = new PoolList(model, this::showSelection, () -> PoolActions.contextMenu(context));
        PoolActions.install(context, servers, list, detail);
        context.onClose(Theme.dark().subscribe((_, _) -> list.recolor())::unsubscribe);
        context.provideSelection(model::selectedIds, this::reveal);
        detail.view().focusWithinProperty().addListener((_, _, _) -> model.stopFollowing());
        detail.view().setOnMouseEntered(_ -> model.stopFollowing());
        summary.setId("fleet-summary");
        router.setTooltip(Ui.tooltip(
                "Borrows through the router that had a missing or wrong key, fell back on the default pool, or"
                        + " timed out, since the workspace opened."));
        MenuButton add = Ui.rigid(Menus.button(
                "Add",
                Feather.PLUS,
                () -> Menus.sections(List.of(
                        context.actions().menuItems(PoolActions.NEW),
                        context.actions().menuItems("Add")))));
        var split = Ui.grow(new SplitPane(list.view(), detail.view()));
        SplitPane.setResizableWithParent(list.view(), false);
        // A split pane ignores preferred widths, so the list is pinned until a drag may begin.
        view.widthProperty().subscribe(width -> {
            double fitted = Math.clamp(width.doubleValue() - DETAIL_WIDTH, NARROW_LIST_WIDTH, LIST_WIDTH);
            list.view().setMinWidth(fitted);
            list.view().setMaxWidth(fitted);
        });
        split.addEventFilter(MouseEvent.MOUSE_PRESSED, _ -> {
            list.view().setMinWidth(MIN_LIST_WIDTH);
            list.view().setMaxWidth(Double.MAX_VALUE);
        });
        summary.setMaxWidth(Double.MAX_VALUE);
        var header = Ui.row(Ui.rigid(Ui.title("Pools")), Ui.grow(summary), router, add);
        header.setSpacing(14);
        page = Ui.page(new LayoutBoundary(header), split);
        page.getStylesheets()
                .add(Objects.requireNonNull(PoolsScreen.class.getResource("pools.css"))
                        .toExternalForm());
    }

    /** For the demo, once its service is attached. */
    public void offerTour() {
        list.addFooter(DemoTour.of(context, list, detail));
    }

    @Override
    public Node view() {
        return view;
    }

    @Override
    public void shown() {
        list.focus();
        detail.refresh();
    }

    @Override
    public void update(FleetSnapshot snapshot) {
        list.update(snapshot);
        if (!awaited.isEmpty() && (hasAll(snapshot, awaited) || --ticksToWait == 0)) {
            list.reveal(awaited);
            awaited = List.of();
        }
        if (snapshot.pools().isEmpty() && snapshot.services().isEmpty()) {
            showEmptyState();
            return;
        }
        show(Content.POOLS, () -> page);
        summary.setText(Totals.summary(snapshot));
        showRouter();
        showSelection();
    }

    private void showSelection() {
        detail.show(model.selected());
    }

    /** A pool that was only just created is missing from the ticks that began before it. */
    private void reveal(List<PoolId> pools) {
        if (hasAll(context.snapshot(), pools)) {
            awaited = List.of();
            list.reveal(pools);
            list.focus();
        } else {
            awaited = pools;
            ticksToWait = MAX_TICKS_TO_WAIT;
        }
    }

    private static boolean hasAll(FleetSnapshot snapshot, List<PoolId> pools) {
        return pools.stream().allMatch(pool -> snapshot.pool(pool).isPresent());
    }

    private void showRouter() {
        RoutingCounts counts = routingCounts.get();
        Ui.show(router, counts.errors() + counts.fallbacks() + counts.timeouts() > 0);
        router.setText("Router: "
                + Totals.sentence(
                        Words.count(counts.errors(), "error"),
                        Words.count(counts.fallbacks(), "fallback"),
                        Words.count(counts.timeouts(), "timeout")));
        Tone.set(router, counts.errors() > 0 ? Tone.DANGER : null);
    }

    private void showEmptyState() {
        Workspace workspace = context.workspace().current();
        if (!workspace.pools().isEmpty()) {
            show(Content.FIRST_SAMPLE_PENDING, StackPane::new);
        } else if (!workspace.sources().isEmpty()) {
            show(
                    Content.ONLY_SOURCES,
                    () -> new EmptyState(
                            Feather.RADIO,
                            "No pool has shown up yet",
                            "The pools of an attached source appear here as soon as it reports them.",
                            button(ActionId.SERVERS_AND_SOURCES)));
        } else if (!workspace.servers().isEmpty()) {
            show(
                    Content.ONLY_SERVERS,
                    () -> new EmptyState(
                            Feather.DATABASE,
                            "No pools yet",
                            "Watch an application's pools where they run, or host pools here.",
                            Ui.primary(button(ActionId.ATTACH)),
                            button(ActionId.NEW_POOL),
                            button(ActionId.MANY_POOLS)));
        } else {
            show(Content.EMPTY_WORKSPACE, () -> new FirstStart(context.actions()));
        }
    }

    private Button button(ActionId action) {
        return Ui.button(
                context.actions().get(action).title(), () -> context.actions().run(action));
    }

    private void show(Content state, Supplier<Node> content) {
        if (state != showing) {
            showing = state;
            view.getChildren().setAll(content.get());
            if (!context.dialogs().isShowing()) {
                view.applyCss();
                view.layout();
                list.focus();
            }
        }
    }
}
