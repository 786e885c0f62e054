package dev.poolscope.ui.pools;

import atlantafx.base.controls.CustomTextField;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.ui.action.Menus;
import dev.poolscope.ui.chart.HeatMap;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Ui;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.RadioMenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The left side of the screen: the filter, and the pools as a table or a heat map. */
final class PoolList {
    private final PoolListViewModel model;
    private final PoolTable table;
    private final HeatMap heatMap = new HeatMap(
            "",
            Map.of(Ink.BLUE, "share in use", Ink.AMBER, "queuing", Ink.RED, "failing", Ink.GREY, "no data"),
            this::pick);
    private final CustomTextField filter = Ui.named(new CustomTextField(), "Filter pools");
    private final Segmented<Boolean> asMap =
            new Segmented<>(List.of(false, true), false, map -> map ? "Heat map" : "Table");
    private final VBox content;
    private final LiveCard view;
    private List<PoolReading> mapped = List.of();

    PoolList(PoolListViewModel model, Runnable onSelection, Supplier<List<MenuItem>> contextItems) {
        this.model = model;
        table = new PoolTable(model, () -> {
            drawMap();
            onSelection.run();
        });
        filter.setId("pool-filter");
        filter.setPromptText("Filter");
        filter.setLeft(Ui.icon(Feather.FILTER));
        filter.textProperty().addListener((_, _, typed) -> {
            model.filter(typed);
            table.refresh();
        });
        filter.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                filter.clear();
            } else if (key.getCode() == KeyCode.DOWN || key.getCode() == KeyCode.ENTER) {
                focus();
            }
        });
        var menu = new ContextMenu();
        table.view().setOnContextMenuRequested(request -> {
            menu.getItems().setAll(contextItems.get());
            menu.show(table.view().getScene().getWindow(), request.getScreenX(), request.getScreenY());
        });
        HBox tools = Ui.row(Ui.grow(filter), Menus.iconButton("Group", Feather.LAYERS, this::groupings), asMap);
        tools.setPadding(new Insets(5, 9, 6, 9));
        VBox.setMargin(heatMap, new Insets(4, 7, 4, 10));
        content = new VBox(tools, table.view(), heatMap);
        view = new LiveCard(content, new Insets(5, 3, 9, 3));

        asMap.valueProperty().subscribe(map -> {
            Ui.show(table.view(), !map);
            Ui.show(heatMap, map);
            drawMap();
        });
    }

    LiveCard view() {
        return view;
    }

    void addFooter(Node footer) {
        content.getChildren().add(footer);
    }

    void unfold(PoolId service) {
        model.unfold(service);
        showRevealed();
    }

    void update(FleetSnapshot snapshot) {
        model.update(snapshot, table.holdsOrder());
        table.show();
        drawMap();
    }

    void reveal(List<PoolId> ids) {
        model.reveal(ids);
        showRevealed();
    }

    private void pick(boolean adding, int index) {
        model.pick(mapped.get(index).id(), adding);
        showRevealed();
    }

    private void showRevealed() {
        filter.setText(model.filter());
        table.refresh();
        table.scrollToSelection();
    }

    void recolor() {
        table.refresh();
    }

    void selectAll() {
        table.view().getSelectionModel().selectAll();
    }

    void focus() {
        (asMap.value() ? heatMap : table.view()).requestFocus();
    }

    void focusFilter() {
        filter.requestFocus();
    }

    void toggleMap() {
        asMap.valueProperty().set(!asMap.value());
        focus();
    }

    private List<MenuItem> groupings() {
        return Stream.of(Grouping.values())
                .<MenuItem>map(grouping -> {
                    var item = new RadioMenuItem(grouping.label());
                    item.setSelected(grouping == model.grouping());
                    item.setOnAction(_ -> regroup(grouping));
                    return item;
                })
                .toList();
    }

    void regroup(Grouping grouping) {
        model.group(grouping);
        table.refresh();
    }

    private void drawMap() {
        if (asMap.value()) {
            Set<PoolId> selected = Set.copyOf(model.selectedIds());
            mapped = model.byName();
            heatMap.show(mapped.stream()
                    .map(pool -> tile(pool, selected.contains(pool.id())))
                    .toList());
        }
    }

    private static HeatMap.Tile tile(PoolReading pool, boolean selected) {
        Sample sample = pool.sample();
        String use = Totals.use(sample.get(Metric.ACTIVE), sample.get(Metric.MAX_SIZE));
        double waiting = sample.get(Metric.WAITING);
        Ink ink = PoolColumns.inkOf(pool.state());
        double share = sample.get(Metric.ACTIVE) / sample.get(Metric.MAX_SIZE);
        double heat = ink == Ink.RED || ink == Ink.AMBER ? 1 : share > 0 ? Math.min(1, share) : 0;
        String detail = Totals.sentence(
                pool.info().origin().isReplica()
                        ? pool.info().serviceId().toString()
                        : pool.id().source(),
                pool.stateLabel(),
                use + " in use",
                Metric.WAITING.format(waiting) + " waiting");
        return new HeatMap.Tile(
                pool.info().origin().isReplica()
                        ? ServiceText.instance(pool.info())
                        : pool.id().name(),
                waiting > 0 ? use + " +" + Metric.WAITING.format(waiting) : use,
                detail,
                ink,
                heat,
                selected);
    }
}
