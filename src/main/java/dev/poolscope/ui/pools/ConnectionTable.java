package dev.poolscope.ui.pools;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

/** The table of a pool's connections. */
final class ConnectionTable {
    private static final double MIN_WIDTH_FOR_ALL_COLUMNS = 1_150;
    private final TableView<ConnectionView> table = Tables.create("Connections", "The pool has no open connection.");

    private final TableColumn<?, ?> replica;

    ConnectionTable(
            Supplier<ApplicationCode> code,
            Function<PoolId, String> replicaOf,
            Function<BorrowRef, Optional<String>> sampledSql) {
        table.setId("connection-table");
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        TableColumn<ConnectionView, ConnectionView> held = Tables.twoLines(
                table,
                "Held",
                10,
                ConnectionText::held,
                row -> row.connection().retiring() ? Tone.WARNING : row.inUse() ? Tone.INFO : Tone.NEUTRAL,
                row -> row.connection().state());
        held.setComparator(
                Comparator.comparingDouble(row -> row.inUse() ? row.connection().heldMs() : -1));
        // With room for a sign of "at least".
        held.setMinWidth(Tables.DURATION_WIDTH + 14);
        replica = Tables.text(
                table, "Replica", 130, row -> replicaOf.apply(row.ref().pool()));
        replica.getStyleClass().add("keeps-end");
        Tables.twoLines(
                        table,
                        "Code and thread",
                        300,
                        row -> ConnectionText.holder(row, code.get()).getFirst(),
                        _ -> null,
                        row -> ConnectionText.holder(row, code.get()).getLast())
                .getStyleClass()
                .add("caption-keeps-end");
        Tables.twoLines(
                table,
                "On the server",
                330,
                row -> row.session() == null && sampledSql.apply(row.ref()).isPresent()
                        ? "session not known"
                        : ConnectionText.sessionState(row),
                ConnectionText::sessionTone,
                row -> ConnectionText.sql(row, sampledSql.apply(row.ref())));
        TableColumn<?, ?> session = Tables.text(
                table,
                "Session",
                10,
                row -> row.session() == null ? "–" : row.session().key().toString());
        session.setMinWidth(86);
        TableColumn<?, ?> transaction = Tables.millis(table, "In txn", 10, ConnectionText::transactionMs);
        Tables.millis(table, "Age", 10, row -> row.connection().ageMs());
        // Code and SQL need the room more; the selected row's reports give these.
        Stream.of(session, transaction)
                .forEach(column ->
                        column.visibleProperty().bind(table.widthProperty().greaterThan(MIN_WIDTH_FOR_ALL_COLUMNS)));
    }

    void showReplicas(boolean shown) {
        replica.setVisible(shown);
    }

    TableView<ConnectionView> view() {
        return table;
    }

    List<ConnectionView> selected() {
        return List.copyOf(table.getSelectionModel().getSelectedItems());
    }

    void show(List<ConnectionView> rows) {
        int focused = table.getFocusModel().getFocusedIndex();
        Tables.replace(table, rows, ConnectionView::ref);
        if (table.getSelectionModel().isEmpty()) {
            table.getFocusModel().focus(focused);
        }
    }
}
