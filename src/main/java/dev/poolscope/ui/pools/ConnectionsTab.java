package dev.poolscope.ui.pools;

import dev.poolscope.change.Change;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.pools.ConnectionsViewModel.Waiting;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.SqlForm;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.InvalidationListener;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Who holds a pool's connections and who waits, with the server's side and the three ways to end a borrow. */
final class ConnectionsTab {
    /** Spaces out the readings of a large service, each of which asks every replica for its stacks. */
    private static final Duration PAUSE_PER_REPLICA = Duration.ofMillis(100);

    private final ScreenContext context;
    private final Function<BorrowRef, Optional<String>> sampledSql;
    private final ConnectionsViewModel model;
    private final ConnectionTable connections;
    private final TableView<Waiting> waiters = Tables.create("Waiters", "Nobody is waiting.");
    private final TableColumn<?, ?> waitersReplica;
    private final Segmented<Boolean> showWaiters =
            new Segmented<>(List.of(false, true), false, on -> on ? "Waiters" : "Holders");
    private final Button retire = Ui.button("Retire when returned", () -> act(Change.Retire::new));
    private final Button cancel = Ui.button("Cancel query", () -> act(Change.CancelQuery::new));
    private final Button forceClose = Ui.styled(Ui.button("Force-close", () -> act(Change.ForceClose::new)), "danger");
    private final CheckBox allFrames = Ui.rigid(new CheckBox("All frames"));
    private final ToggleButton enlarge = Ui.rigid(Ui.styled(new ToggleButton("Enlarge"), "compact"));
    private final Report holder = new Report("Thread", false, allFrames, enlarge);
    private final Report session = new Report("Server session", true);
    private final HBox reports = Ui.columns(holder, session);
    private final Banner failure = new Banner();
    private final Label note = Ui.wrapped(Ui.caption(""));
    private final Button link;
    private final FlowPane commands = new FlowPane(8, 6);
    private final VBox listing;
    private final StackPane body = Ui.grow(new StackPane());
    private final VBox view = new VBox(8, body, commands);
    private List<PoolCommands.Command> offered = List.of();
    private Optional<String> unlisted = Optional.of("");
    private boolean isReading;
    private long nextRead;

    /** A refill empties the selection for a moment, which must not disable a button that has the focus. */
    private boolean isRefilling;

    ConnectionsTab(ScreenContext context, Function<BorrowRef, Optional<String>> sampledSql) {
        this.sampledSql = sampledSql;
        this.context = context;
        model = new ConnectionsViewModel(context.registry(), context::readOnly);
        Tables.millis(waiters, "Waited", 90, row -> row.waiter().waitedMs());
        waitersReplica = Tables.text(waiters, "Replica", 160, row -> model.replica(row.pool()));
        waitersReplica.getStyleClass().add("keeps-end");
        connections = new ConnectionTable(this::code, model::replica, sampledSql);
        Tables.text(
                waiters,
                "Code",
                300,
                row -> code().firstFrame(row.waiter().caller().stack())
                        .map(ApplicationCode::shortMethod)
                        .orElse("–"));
        Tables.text(
                waiters,
                "Thread",
                300,
                row -> ConnectionText.describe(row.waiter().caller()));
        reports.setMinHeight(96);
        reports.setPrefHeight(230);
        connections.view().setMinHeight(Tables.ROW_HEIGHT + 2 * Tables.TWO_LINE_ROW_HEIGHT);
        connections.view().setPrefHeight(230);
        waiters.setPrefHeight(170);
        link = Ui.rigid(Ui.button("", () -> context.actions().run(ActionId.LINK_SERVER)));
        listing = new VBox(
                8,
                Ui.row(showWaiters, Ui.spacer(), retire, cancel, forceClose),
                failure,
                connections.view(),
                waiters,
                reports,
                Ui.row(note, link));
        view.setPadding(new Insets(8, 0, 0, 0));
        body.setMinHeight(0);
        body.setAlignment(Pos.TOP_LEFT);
        InvalidationListener onSelection = _ -> {
            if (!isRefilling) {
                model.select(connections.selected());
                showSelection();
            }
        };
        connections.view().getSelectionModel().getSelectedItems().addListener(onSelection);
        waiters.getSelectionModel().getSelectedItems().addListener(onSelection);
        connections.view().setOnMousePressed(_ -> model.beginSelection());
        connections.view().setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.DELETE) {
                forceClose.fire();
            }
        });
        allFrames.selectedProperty().subscribe(this::showSelection);
        enlarge.selectedProperty().subscribe(this::showSelection);
        showWaiters.valueProperty().subscribe(_ -> showSelection());
    }

    private ApplicationCode code() {
        return context.registry().workspace().applicationCode();
    }

    Node view() {
        return view;
    }

    void focus() {
        connections.view().requestFocus();
    }

    void show(List<PoolReading> pools) {
        if (model.show(pools)) {
            offered = List.of();
            commands.getChildren().clear();
            connections.show(List.of());
            waiters.getItems().clear();
        }
        boolean replicated =
                Totals.isReplicated(context.snapshot(), pools.getFirst().id());
        connections.showReplicas(replicated);
        waitersReplica.setVisible(replicated);
        Optional<String> reason = model.whyNotListed();
        if (!reason.equals(unlisted)) {
            unlisted = reason;
            body.getChildren()
                    .setAll(reason.<Node>map(text -> new EmptyState(Feather.LINK, "No connections to list", text))
                            .orElse(listing));
        }
        model.pool().ifPresent(id -> {
            showCommands(id);
            if (reason.isEmpty() && !isFrozen() && (!model.hasRead() || System.nanoTime() - nextRead >= 0)) {
                read(id);
            }
        });
    }

    private boolean isFrozen() {
        return model.hasRead() && !context.timeView().live().get();
    }

    /** Stacks pause their threads for a moment, so they are read only while this tab is in sight. */
    private void read(PoolId id) {
        if (isReading) {
            return;
        }
        isReading = true;
        Fx.async(
                () -> context.registry().inspect(id, true),
                read -> context.whenVisible(() -> present(read)).run(),
                fault -> {
                    isReading = false;
                    failure.fail(fault);
                });
    }

    private void present(PoolInspection inspection) {
        isReading = false;
        if (model.pool().equals(Optional.of(inspection.pool())) && !isFrozen()) {
            nextRead = System.nanoTime()
                    + PAUSE_PER_REPLICA.toNanos() * (inspection.parts().size() - 1);
            model.update(inspection, connections.view().isHover());
            failure.hide();
            isRefilling = true;
            connections.show(model.rows());
            Tables.replace(
                    waiters,
                    model.waiters(),
                    row -> List.of(row.pool(), row.waiter().caller().threadId()));
            isRefilling = false;
            showSelection();
        }
    }

    private void showSelection() {
        boolean forWaiters = showWaiters.value();
        ConnectionView row = forWaiters ? null : model.inDetail().orElse(null);
        Waiting waiter = forWaiters ? waiters.getSelectionModel().getSelectedItem() : null;
        retire.setDisable(forWaiters || !model.canRetire());
        cancel.setDisable(forWaiters || !model.canCancel());
        forceClose.setDisable(forWaiters || !model.canForceClose());
        note.setText(model.note(forWaiters));
        Tone.set(note, !forWaiters && model.hasSelectionEnded() ? Tone.WARNING : null);
        Ui.show(note, !note.getText().isEmpty());
        link.setText(model.missingLink().orElse(""));
        Ui.show(link, !link.getText().isEmpty());
        Ui.show(reports, row != null || waiter != null);
        boolean enlarged = reports.isVisible() && enlarge.isSelected();
        Ui.show(waiters, forWaiters && !enlarged);
        Ui.show(connections.view(), !forWaiters && !enlarged);
        Ui.show(session, waiter == null && !enlarged);
        VBox.setVgrow(reports, enlarged ? Priority.ALWAYS : Priority.NEVER);
        if (waiter != null) {
            showHolder(waiter.pool(), folds -> ConnectionText.waiterReport(waiter.waiter(), code(), folds));
        } else if (row != null) {
            showHolder(row.ref().pool(), folds -> ConnectionText.holderReport(row, code(), folds));
            Optional<String> sampled = sampledSql.apply(row.ref());
            session.set(
                    ConnectionText.sessionReport(row, sampled, sql -> sql),
                    ConnectionText.sessionReport(row, sampled, SqlForm.NORMALIZED::apply));
        }
    }

    private void showHolder(PoolId pool, Function<Boolean, String> report) {
        String replica = model.replica(pool).isEmpty() ? "" : "In " + model.replica(pool) + "\n";
        holder.set(replica + report.apply(!allFrames.isSelected()), replica + report.apply(false));
    }

    private void showCommands(PoolId id) {
        List<PoolCommands.Command> now = model.commands();
        commands.setDisable(context.readOnly().isPresent());
        Ui.show(commands, !now.isEmpty());
        if (!now.equals(offered)) {
            offered = now;
            commands.getChildren().clear();
            for (PoolCommands.Command command : now) {
                Button button = Ui.styled(
                        Ui.button(command.verb(), () -> context.apply(new Change.RunCommand(id, command.id()))),
                        "compact");
                button.setTooltip(Ui.tooltip(command.consequence()));
                commands.getChildren().add(button);
            }
        }
    }

    private void act(Function<List<BorrowRef>, Change> change) {
        context.apply(model.act(change));
    }
}
