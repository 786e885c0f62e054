package dev.poolscope.ui.pools;

import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolState;
import dev.poolscope.ui.chart.Colors;
import dev.poolscope.ui.kit.Tables;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.shape.Rectangle;

/** The columns of the pool table. */
final class PoolColumns {
    private static final double BAR = 26;
    private static final int MAX_CHARACTERS_BESIDE_BAR = 7;
    private static final double USE = 96;
    private static final double WAIT = 46;
    private static final double ACQUIRE = 72;
    /** The numbers stand on a row's first line. */
    static final double FIRST_LINE = -9;

    private final TableView<TableLine> table;
    private final Map<TableColumn<?, ?>, Comparator<PoolRow>> orders = new HashMap<>();

    PoolColumns(TableView<TableLine> table, PoolListViewModel rows) {
        this.table = table;
        table.setFixedCellSize(Tables.TWO_LINE_ROW_HEIGHT);
        column(
                        "Pool and state",
                        60,
                        Comparator.comparing(PoolRow::name),
                        () -> new NameCell(rows, table.widthProperty()).cell())
                .setMaxWidth(Double.MAX_VALUE);
        column("In use", USE, highestFirst(PoolRow::use), PoolColumns::useCell);
        number("Wait", WAIT, Metric.WAITING);
        number("Acq. p99", ACQUIRE, Metric.ACQUIRE_P99);
    }

    private static void fix(TableColumn<?, ?> column, double width) {
        column.setMinWidth(width);
        column.setMaxWidth(width);
        column.setPrefWidth(width);
    }

    Comparator<PoolRow> orderOf(TableColumn<?, ?> column) {
        return Objects.requireNonNull(orders.get(column));
    }

    static Ink inkOf(PoolState state) {
        return switch (state) {
            case UNREACHABLE, TIMING_OUT -> Ink.RED;
            case QUEUING, FINDING -> Ink.AMBER;
            case BUSY, NOTE, HEALTHY -> Ink.BLUE;
            case STALE, UNSURE, STARTING, STOPPING, STOPPED -> Ink.GREY;
        };
    }

    private static PoolCell useCell() {
        var track = new Rectangle(0, FIRST_LINE - 3, BAR, 6);
        var used = new Rectangle(0, FIRST_LINE - 3, 0, 6);
        return new PoolCell(
                (cell, row) -> {
                    double share = row.use();
                    track.setFill(Colors.of(Ink.GREY, 0.22));
                    used.setFill(Colors.of(inkOf(row.state())));
                    used.setWidth(share > 0 ? Math.clamp(Math.rint(share * BAR), 2, BAR) : 0);
                    String text = Totals.use(row.value(Metric.ACTIVE), row.value(Metric.MAX_SIZE));
                    // The sums of a large service need the bar's room.
                    boolean withBar = text.length() <= MAX_CHARACTERS_BESIDE_BAR;
                    track.setOpacity(withBar ? 1 : 0);
                    used.setOpacity(withBar ? 1 : 0);
                    cell.write(text, Ink.TEXT, withBar ? BAR + 7 : 0);
                },
                track,
                used);
    }

    private TableColumn<TableLine, TableLine> number(String title, double width, Metric metric) {
        TableColumn<TableLine, TableLine> column = column(
                title,
                width,
                highestFirst(row -> row.value(metric)),
                () -> new PoolCell((cell, row) -> {
                    double value = row.value(metric);
                    cell.writeRightAligned(metric.format(value), value > 0 ? Ink.TEXT : Ink.MUTED);
                }));
        column.getStyleClass().add("number");
        return column;
    }

    private static Comparator<PoolRow> highestFirst(ToDoubleFunction<PoolRow> value) {
        return Comparator.<PoolRow>comparingDouble(row -> -value.applyAsDouble(row))
                .thenComparing(PoolRow::name);
    }

    private TableColumn<TableLine, TableLine> column(
            String title, double width, Comparator<PoolRow> order, Supplier<PoolCell> cells) {
        var column = new TableColumn<TableLine, TableLine>(title);
        fix(column, width);
        column.setReorderable(false);
        column.setComparator((_, _) -> 0);
        orders.put(column, order);
        table.getColumns().add(column);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        column.setCellFactory(_ -> cells.get());
        return column;
    }
}
