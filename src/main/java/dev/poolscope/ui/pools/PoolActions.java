package dev.poolscope.ui.pools;

import dev.poolscope.change.Change;
import dev.poolscope.change.OpenWorkspace;
import dev.poolscope.monitor.Servers;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.action.Menus;
import dev.poolscope.ui.forms.ManyPoolsForm;
import dev.poolscope.ui.forms.PoolForm;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.ServerSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.MenuItem;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** What can be done with the selected pools. */
final class PoolActions {
    static final String NEW = "New";
    static final String NEW_POOL = "New pool…";
    static final String MANY_POOLS = "Create many pools…";
    static final String START = "Start";
    static final String STOP = "Stop";

    private static final String ON_SCREEN = "Pool";
    private static final String SELECTED = "Selected pools";

    private final ScreenContext context;

    private PoolActions(ScreenContext context) {
        this.context = context;
    }

    static void install(ScreenContext context, Servers servers, PoolList list, PoolDetail detail) {
        var actions = new PoolActions(context);
        List.of(
                        Action.of(
                                        NEW,
                                        NEW_POOL,
                                        Feather.PLUS,
                                        () -> actions.withServer(server -> PoolForm.create(context, server)))
                                .as(ActionId.NEW_POOL)
                                .on("Shortcut+N")
                                .unless(context::readOnly),
                        Action.of(
                                        NEW,
                                        MANY_POOLS,
                                        Feather.GRID,
                                        () -> actions.withServer(_ -> ManyPoolsForm.show(context, servers)))
                                .as(ActionId.MANY_POOLS)
                                .unless(context::readOnly),
                        actions.onScreen(ON_SCREEN, "Resize", Feather.MAXIMIZE_2, detail::focusSize)
                                .on("Shortcut+R"),
                        actions.onScreen(ON_SCREEN, "Show charts", Feather.ACTIVITY, detail::showCharts)
                                .on("Shortcut+G"),
                        actions.onScreen(ON_SCREEN, "Show connection time", Feather.CLOCK, detail::showTime),
                        actions.onScreen(ON_SCREEN, "Show connections", Feather.LINK, detail::showConnections)
                                .on("Shortcut+L"),
                        actions.onScreen(ON_SCREEN, "Edit settings", Feather.SLIDERS, detail::showSettings)
                                .on("Shortcut+I"),
                        Action.of(
                                        SELECTED,
                                        "Duplicate…",
                                        Feather.COPY,
                                        () -> PoolForm.duplicate(
                                                context, actions.hosted().getFirst()))
                                .on("Shortcut+D")
                                .unless(() -> context.readOnly()
                                        .or(() -> actions.hosted().size() == 1
                                                ? Optional.empty()
                                                : Optional.of("Select one hosted pool."))),
                        actions.onEach(
                                        START,
                                        Feather.PLAY,
                                        "Select a hosted pool that is stopped.",
                                        pool -> !actions.isRunning(pool),
                                        Change.Start::new)
                                .as(ActionId.START_POOLS),
                        actions.onEach(
                                STOP,
                                Feather.SQUARE,
                                "Select a hosted pool that is running.",
                                actions::isRunning,
                                Change.Stop::new),
                        actions.onEach(
                                "Remove", Feather.TRASH_2, "Select a hosted pool.", _ -> true, Change.Remove::new),
                        actions.onScreen("View", "Filter pools", Feather.FILTER, list::focusFilter)
                                .on("Shortcut+F"),
                        actions.onScreen("View", "Select all pools", Feather.CHECK_SQUARE, list::selectAll),
                        actions.onScreen("View", "Switch between table and heat map", Feather.GRID, list::toggleMap))
                .forEach(context.actions()::add);
        for (Grouping grouping : Grouping.values()) {
            context.actions()
                    .add(actions.onScreen("View", grouping.label(), Feather.LAYERS, () -> list.regroup(grouping)));
        }
    }

    /** What applies to the selected pools and is not on the screen already. */
    static List<MenuItem> menu(ScreenContext context) {
        return applying(context, SELECTED).map(context.actions()::menuItem).toList();
    }

    static boolean hasMenu(ScreenContext context) {
        return applying(context, SELECTED).findAny().isPresent();
    }

    static List<MenuItem> contextMenu(ScreenContext context) {
        return Menus.sections(List.of(
                applying(context, ON_SCREEN).map(context.actions()::menuItem).toList(), menu(context)));
    }

    private static Stream<Action> applying(ScreenContext context, String group) {
        return context.actions().all().stream()
                .filter(action ->
                        action.group().equals(group) && action.obstacle().get().isEmpty());
    }

    /** One change stays itself; several become a batch with a result for each. */
    static Change together(String verb, List<Change> changes) {
        return changes.size() == 1
                ? changes.getFirst()
                : new Change.Batch(verb + " " + Words.count(changes.size(), "pool"), verb, changes);
    }

    private Action onScreen(String group, String title, Ikon icon, Runnable work) {
        return Action.of(group, title, icon, () -> {
                    context.showScreen(ScreenId.POOLS);
                    work.run();
                })
                .unless(() -> context.snapshot().merged().isEmpty()
                        ? Optional.of("There are no pools yet.")
                        : Optional.empty());
    }

    private Action onEach(
            String verb, Ikon icon, String whenNone, Predicate<String> applies, Function<String, Change> change) {
        Supplier<List<Change>> changes = () -> hosted().stream()
                .map(PoolDefinition::name)
                .filter(applies)
                .map(change)
                .toList();
        return Action.of(SELECTED, verb, icon, () -> context.apply(together(verb, changes.get())))
                .unless(() -> context.readOnly()
                        .or(() -> changes.get().isEmpty() ? Optional.of(whenNone) : Optional.empty()));
    }

    private void withServer(Consumer<String> then) {
        hosted().stream()
                .map(PoolDefinition::server)
                .findFirst()
                .or(() -> context.workspace().current().servers().stream()
                        .map(ServerSpec::name)
                        .findFirst())
                .ifPresentOrElse(then, () -> context.actions().run(ActionId.CONNECT));
    }

    private List<PoolDefinition> hosted() {
        return definitions(context.workspace(), context.selectedPools());
    }

    static List<PoolDefinition> definitions(OpenWorkspace workspace, List<PoolId> pools) {
        return pools.stream()
                .filter(PoolId::isHosted)
                .flatMap(pool -> workspace.current().pool(pool.name()).stream())
                .toList();
    }

    private boolean isRunning(String pool) {
        return context.registry().hosting().isRunning(pool);
    }
}
