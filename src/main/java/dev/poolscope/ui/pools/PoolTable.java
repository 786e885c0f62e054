package dev.poolscope.ui.pools;

import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Tables;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javafx.collections.ListChangeListener;
import javafx.css.PseudoClass;
import javafx.scene.control.MultipleSelectionModel;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import org.jspecify.annotations.Nullable;

/** The pools, worst first. The order holds still while the user points at the table or is selecting in it. */
final class PoolTable {
    private static final PseudoClass GROUP = PseudoClass.getPseudoClass("group");
    private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final TableView<TableLine> table = Tables.create("Pools", "No pool matches the filter.");
    private final PoolColumns columns;
    private final PoolListViewModel model;
    private final Runnable onChange;
    private boolean syncing;
    private long heldUntil = System.nanoTime();

    PoolTable(PoolListViewModel model, Runnable onChange) {
        this.model = model;
        this.onChange = onChange;
        columns = new PoolColumns(table, model);
        table.setId("pool-table");
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        table.getSelectionModel().getSelectedIndices().addListener((ListChangeListener<Integer>) _ -> {
            if (!syncing) {
                model.select(table.getSelectionModel().getSelectedItems().stream()
                        .filter(Objects::nonNull)
                        .map(TableLine::row)
                        .toList());
                onChange.run();
            }
        });
        table.setSortPolicy(_ -> {
            Fx.later(() -> {
                model.sortBy(order());
                refresh();
            });
            return true;
        });
        table.setRowFactory(_ -> newRow());
        table.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            heldUntil = System.nanoTime() + HOLD_NANOS;
            model.stopFollowing();
            TableLine line = table.getSelectionModel().getSelectedItem();
            if (line != null
                    && (key.getCode() == KeyCode.ENTER
                            || key.getCode() == (model.isCollapsed(line.row()) ? KeyCode.RIGHT : KeyCode.LEFT))) {
                toggle(line);
            }
        });
    }

    TableView<?> view() {
        return table;
    }

    boolean holdsOrder() {
        return table.isHover() || System.nanoTime() - heldUntil < 0;
    }

    void scrollToSelection() {
        table.scrollTo(Math.max(0, table.getSelectionModel().getSelectedIndex() - 5));
    }

    /** Shows what the user has changed in the model, here and in the rest of the screen. */
    void refresh() {
        show();
        onChange.run();
    }

    /** Copies the model's rows and selection into the table. */
    void show() {
        syncing = true;
        List<PoolRow> rows = model.rows();
        MultipleSelectionModel<TableLine> selection = table.getSelectionModel();
        // Only the last lines come and go, so that the table does not scroll.
        int lines = table.getItems().size();
        if (lines > rows.size()) {
            selection.clearSelection();
            table.getItems().remove(rows.size(), lines);
        } else if (lines < rows.size()) {
            table.getItems()
                    .addAll(rows.stream().skip(lines).map(TableLine::new).toList());
        }
        for (int index = 0; index < rows.size(); index++) {
            table.getItems().get(index).show(rows.get(index));
        }
        List<Integer> indices = IntStream.range(0, rows.size())
                .filter(index -> model.isSelected(rows.get(index)))
                .boxed()
                .toList();
        if (!indices.equals(List.copyOf(selection.getSelectedIndices()))) {
            Tables.select(table, indices);
        }
        syncing = false;
    }

    private Comparator<PoolRow> order() {
        return table.getSortOrder().stream()
                .findFirst()
                .map(column -> column.getSortType() == TableColumn.SortType.ASCENDING
                        ? columns.orderOf(column)
                        : columns.orderOf(column).reversed())
                .orElse(PoolListViewModel.WORST_FIRST);
    }

    private TableRow<TableLine> newRow() {
        var row = new TableRow<TableLine>();
        Runnable restyle = () -> row.pseudoClassStateChanged(
                GROUP, row.getItem() != null && row.getItem().row().isGroup());
        row.itemProperty().addListener((_, before, now) -> TableLine.follow(before, now, restyle));
        row.setOnMouseClicked(click -> {
            if (click.getButton() == MouseButton.PRIMARY
                    && (click.getClickCount() == 2 || click.getX() < NameCell.INDENT + 8)) {
                toggle(row.getItem());
            }
        });
        return row;
    }

    private void toggle(@Nullable TableLine line) {
        if (line != null && (line.row().isGroup() || line.row().folds())) {
            model.toggle(line.row());
            refresh();
        }
    }
}
