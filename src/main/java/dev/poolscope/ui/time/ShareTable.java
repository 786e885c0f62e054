package dev.poolscope.ui.time;

import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.time.TimeViewModel.Row;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TableView;

/** Rows ranked by their share of connection time. They keep their places under the pointer. */
final class ShareTable {
    final TableView<Row> view;
    private boolean isRefilling;

    /** {@code onChoose} gets the selected row's key, which is empty for none. */
    ShareTable(String title, String whenEmpty, Consumer<List<String>> onChoose) {
        view = Tables.create(title, whenEmpty);
        view.setMinSize(0, 2 * Tables.ROW_HEIGHT);
        view.setPrefHeight(4 * Tables.ROW_HEIGHT);
        var share = Tables.number(view, "Share", 56, Row::share, row -> Words.percent(row.share()));
        var samples = Tables.count(view, "Samples", 72, row -> (double) row.samples());
        List.of(share, samples).forEach(column -> {
            column.setMinWidth(column.getPrefWidth());
            column.setMaxWidth(column.getPrefWidth());
        });
        Tables.text(view, title, 300, Row::text);
        // Room for "mostly running SQL or waiting for a lock".
        Tables.text(view, "Doing", 340, Row::doing).setMinWidth(280);
        view.getColumns().forEach(column -> column.setSortable(false));
        view.getSelectionModel().selectedItemProperty().addListener((_, _, row) -> {
            if (!isRefilling) {
                onChoose.accept(row == null ? List.of() : row.key());
            }
        });
        var copy = new MenuItem("Copy");
        copy.setOnAction(_ -> view.getSelectionModel()
                .getSelectedItems()
                .forEach(row -> Ui.copy(row.key().getLast())));
        view.setContextMenu(new ContextMenu(copy));
    }

    void show(List<Row> rows, List<String> chosen, boolean mayHoldOrder) {
        List<List<String>> places = mayHoldOrder && view.isHover()
                ? view.getItems().stream().map(Row::key).toList()
                : List.of();
        List<Row> sorted = rows.stream()
                .sorted(Comparator.comparingInt(
                        row -> places.contains(row.key()) ? places.indexOf(row.key()) : places.size()))
                .toList();
        isRefilling = true;
        Tables.replace(view, sorted, Row::key);
        Tables.select(
                view,
                IntStream.range(0, sorted.size())
                        .filter(index -> sorted.get(index).key().equals(chosen))
                        .boxed()
                        .toList());
        isRefilling = false;
    }
}
