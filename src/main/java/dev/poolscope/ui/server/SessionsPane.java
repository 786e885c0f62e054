package dev.poolscope.ui.server;

import dev.poolscope.change.Change;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.SqlLine;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Sessions as a list or as the blocking tree, with cancel and kill for the selected one. */
final class SessionsPane extends VBox {
    private static final int MAX_INDENT = 6;

    private final ScreenContext context;
    private final ServerViewModel model;
    private final TableView<SessionRow> table;
    private final Label detail = Ui.grow(Ui.muted(""));
    private final Label sql = Ui.styled(new Label(), "mono");
    private final Button blocker;
    private final Button cancel = Ui.button("Cancel query", Feather.SLASH, () -> signal(Change.CancelSession::new));
    private final Button kill = Ui.button("Kill session", Feather.X_OCTAGON, () -> signal(Change.KillSession::new));
    private boolean replacing;

    /** {@code goTo} shows the session with this id. */
    SessionsPane(ScreenContext context, ServerViewModel model, boolean asTree, Consumer<Long> goTo) {
        this.context = context;
        this.model = model;
        table = Tables.create(asTree ? "Blocking tree" : "Sessions", "");
        table.setId(asTree ? "blocking" : "sessions");
        blocker = Ui.button(
                "Go to blocker",
                Feather.CORNER_LEFT_UP,
                () -> selected()
                        .flatMap(row -> row.session().blockers().stream().findFirst())
                        .ifPresent(goTo));
        addColumns();
        table.getColumns().forEach(column -> column.setSortable(!asTree));
        table.getSelectionModel().selectedItemProperty().subscribe(row -> {
            if (!replacing) {
                model.selected.set(row == null ? null : row.session().key());
                showActions();
            }
        });
        detail.setMaxWidth(Double.MAX_VALUE);
        detail.setMinWidth(0);
        sql.setWrapText(true);
        sql.setMaxHeight(52);
        // Long SQL must wrap, not widen the card.
        sql.setPrefWidth(0);
        sql.setMaxWidth(Double.MAX_VALUE);
        VBox actions = Ui.column(sql, Ui.row(detail, blocker, cancel, kill));
        actions.setPadding(new Insets(0, 12, 8, 12));
        actions.setMinHeight(USE_PREF_SIZE);
        getChildren().add(Ui.grow(Ui.flushCard(table, actions)));
    }

    private void addColumns() {
        Tables.text(table, "Session", 110, SessionsPane::indented)
                .setComparator(
                        Comparator.comparingLong(row -> row.session().key().id()));
        Tables.text(table, "Belongs to", 170, SessionRow::group);
        Tables.text(table, "User", 110, row -> Objects.toString(row.session().user(), ""));
        Tables.text(
                table,
                "State",
                145,
                row -> row.session().state().label(),
                row -> row.session().state() == ServerSession.State.IDLE_IN_TRANSACTION ? Tone.WARNING : null);
        Tables.millis(table, "For", 76, row -> row.session().stateMs());
        Tables.millis(table, "Transaction", 104, row -> row.session().transactionMs());
        Tables.text(
                table,
                "Waits",
                190,
                SessionRow::waits,
                row -> row.blocking() > 0 ? Tone.DANGER : row.isBlocked() ? Tone.WARNING : null);
        Tables.text(table, "SQL", 300, row -> SqlLine.of(row.sqlOnOneLine()));
    }

    private static String indented(SessionRow row) {
        return (row.depth() == 0 ? "" : "    ".repeat(Math.min(row.depth(), MAX_INDENT) - 1) + "↳ ")
                + row.session().key();
    }

    void show(List<SessionRow> rows, String whenEmpty) {
        ((Label) table.getPlaceholder()).setText(whenEmpty);
        replacing = true;
        Tables.replace(table, rows, row -> row.session().key());
        Tables.select(
                table,
                IntStream.range(0, rows.size())
                        .filter(index ->
                                table.getItems().get(index).session().key().equals(model.selected.get()))
                        .boxed()
                        .toList());
        replacing = false;
        showActions();
    }

    void reveal(long id) {
        table.getItems().stream()
                .filter(row -> row.session().key().id() == id)
                .findFirst()
                .ifPresent(row -> {
                    table.getSelectionModel().select(row);
                    table.scrollTo(row);
                    table.requestFocus();
                });
    }

    private Optional<SessionRow> selected() {
        return Optional.ofNullable(table.getSelectionModel().getSelectedItem());
    }

    private void showActions() {
        SessionRow row = selected().orElse(null);
        ServerState server = model.state().orElse(null);
        sql.setText(row == null ? "" : row.sqlOnOneLine());
        Ui.show(sql, !sql.getText().isEmpty());
        if (row == null || server == null) {
            Stream.of(blocker, cancel, kill).forEach(button -> button.setDisable(true));
            detail.setText("Select a session to cancel its query or kill it.");
            return;
        }
        Optional<String> obstacle = context.readOnly().or(() -> row.whyCannotSignal(server));
        blocker.setDisable(!row.isBlocked());
        cancel.setDisable(obstacle.isPresent() || row.session().state() != ServerSession.State.ACTIVE);
        kill.setDisable(obstacle.isPresent());
        detail.setText(obstacle.orElseGet(row::describe));
    }

    private void signal(BiFunction<String, SessionKey, Change> change) {
        selected()
                .ifPresent(row -> context.apply(
                        change.apply(model.server.get(), row.session().key())));
    }
}
