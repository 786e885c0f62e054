package dev.poolscope.ui.kit;

import dev.poolscope.pool.Metric;
import dev.poolscope.util.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Tables of immutable rows. Columns sort by their value, not by its text. */
public final class Tables {
    public static final double ROW_HEIGHT = 30;
    public static final double TWO_LINE_ROW_HEIGHT = 40;
    /** Room for "59 min 59 s". */
    public static final double DURATION_WIDTH = 94;

    private Tables() {}

    /** The name is for screen readers; {@code whenEmpty} says what to do next. */
    public static <R> TableView<R> create(String name, String whenEmpty) {
        var table = new TableView<R>();
        table.setFixedCellSize(ROW_HEIGHT);
        table.setColumnResizePolicy(new ProportionalColumns());
        table.setPlaceholder(new Label(whenEmpty));
        return Ui.grow(Ui.named(table, name));
    }

    /** Adds a column of text, whose full value shows as a tooltip. Widths are shares of the table's. */
    public static <R> TableColumn<R, R> text(TableView<R> table, String title, double width, Function<R, String> text) {
        return text(table, title, width, text, _ -> null);
    }

    public static <R> TableColumn<R, R> text(
            TableView<R> table,
            String title,
            double width,
            Function<R, String> text,
            Function<R, @Nullable Tone> tone) {
        TableColumn<R, R> column = column(table, title, width, (cell, row) -> {
            cell.setText(text.apply(row));
            Tone.set(cell, tone.apply(row));
        });
        column.setComparator(Comparator.comparing(text, String.CASE_INSENSITIVE_ORDER));
        return column;
    }

    /** Adds a column with a caption under each text, which makes the table's rows taller. It sorts by both. */
    public static <R> TableColumn<R, R> twoLines(
            TableView<R> table,
            String title,
            double width,
            Function<R, String> text,
            Function<R, @Nullable Tone> tone,
            Function<R, String> caption) {
        TableColumn<R, R> column = column(table, title, width, (cell, row) -> {
            if (!(cell.getGraphic() instanceof TwoLines)) {
                cell.setGraphic(new TwoLines(cell));
            }
            ((TwoLines) cell.getGraphic()).set(text.apply(row), tone.apply(row), caption.apply(row));
        });
        column.setComparator(Comparator.comparing(text, String.CASE_INSENSITIVE_ORDER)
                .thenComparing(caption, String.CASE_INSENSITIVE_ORDER));
        table.setFixedCellSize(TWO_LINE_ROW_HEIGHT);
        return column;
    }

    /** Adds a right-aligned column. Unknown values (NaN) sort lowest. */
    public static <R> TableColumn<R, R> number(
            TableView<R> table, String title, double width, ToDoubleFunction<R> value, Function<R, String> text) {
        TableColumn<R, R> column = text(table, title, width, text);
        column.getStyleClass().add("number");
        column.setComparator(Comparator.comparingDouble(row -> {
            double number = value.applyAsDouble(row);
            return Double.isNaN(number) ? Double.NEGATIVE_INFINITY : number;
        }));
        return column;
    }

    public static <R> TableColumn<R, R> count(
            TableView<R> table, String title, double width, ToDoubleFunction<R> value) {
        return number(table, title, width, value, row -> Metric.TOTAL.format(value.applyAsDouble(row)));
    }

    public static <R> TableColumn<R, R> millis(
            TableView<R> table, String title, double width, ToDoubleFunction<R> value) {
        TableColumn<R, R> column =
                number(table, title, width, value, row -> Durations.describe(value.applyAsDouble(row)));
        column.setMinWidth(DURATION_WIDTH);
        return column;
    }

    /** Adds an unsorted column of chips, buttons or other nodes. */
    public static <R> TableColumn<R, R> node(
            TableView<R> table, String title, double width, Function<R, @Nullable Node> node) {
        TableColumn<R, R> column = column(table, title, width, (cell, row) -> cell.setGraphic(node.apply(row)));
        column.setSortable(false);
        return column;
    }

    /** Runs the action on a double click or Enter. */
    public static void onOpen(TableView<?> table, Runnable action) {
        table.setOnMouseClicked(mouse -> {
            if (mouse.getClickCount() == 2) {
                action.run();
            }
        });
        table.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                action.run();
            }
        });
    }

    /** Replaces the rows, and keeps the user's sort order and the selection of rows whose key is still there. */
    public static <R> void replace(TableView<R> table, List<R> rows, Function<R, ?> key) {
        Set<Object> selected =
                table.getSelectionModel().getSelectedItems().stream().map(key).collect(Collectors.toSet());
        var sorted = new ArrayList<>(rows);
        if (table.getComparator() != null) {
            sorted.sort(table.getComparator());
        }
        if (sorted.equals(table.getItems())) {
            return;
        }
        table.getSelectionModel().clearSelection();
        table.getItems().setAll(sorted);
        select(
                table,
                IntStream.range(0, sorted.size())
                        .filter(index -> selected.contains(key.apply(sorted.get(index))))
                        .boxed()
                        .toList());
    }

    /** Selects these rows and no others. */
    public static void select(TableView<?> table, List<Integer> indices) {
        table.getSelectionModel().clearSelection();
        if (!indices.isEmpty()) {
            table.getSelectionModel()
                    .selectIndices(
                            indices.getFirst(),
                            indices.stream().skip(1).mapToInt(index -> index).toArray());
        }
    }

    private static <R> TableColumn<R, R> column(
            TableView<R> table, String title, double width, BiConsumer<TableCell<R, R>, R> fill) {
        var column = new TableColumn<R, R>(title);
        column.setPrefWidth(width);
        column.setMinWidth(Math.min(width * 0.75, 90));
        column.setReorderable(false);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        column.setCellFactory(_ -> new RowCell<>(fill));
        table.getColumns().add(column);
        return column;
    }

    private static final class TwoLines extends VBox {
        private static final double CELL_PADDING = 16;

        private final Label text = new Label();
        private final Label caption = Ui.caption("");

        TwoLines(Region cell) {
            // A cell gives its graphic the width that it asks for, however narrow the column.
            prefWidthProperty().bind(cell.widthProperty().subtract(CELL_PADDING));
            setAlignment(Pos.CENTER_LEFT);
            getChildren().addAll(text, caption);
            Ui.tooltipWhenCut(text);
            Ui.tooltipWhenCut(caption);
        }

        void set(String first, @Nullable Tone tone, String second) {
            text.setText(first);
            Tone.set(text, tone);
            caption.setText(second);
            Ui.show(caption, !second.isEmpty());
        }
    }

    private static final class RowCell<R> extends TableCell<R, R> {
        private final BiConsumer<TableCell<R, R>, R> fill;

        RowCell(BiConsumer<TableCell<R, R>, R> fill) {
            this.fill = fill;
            Ui.tooltipWhenCut(this);
        }

        @Override
        protected void updateItem(@Nullable R row, boolean empty) {
            super.updateItem(row, empty);
            if (empty || row == null) {
                setText(null);
                setGraphic(null);
            } else {
                fill.accept(this, row);
            }
        }
    }
}
