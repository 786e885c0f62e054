package dev.poolscope.ui;

import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.change.Journal;
import dev.poolscope.change.JournalEntry;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Moments;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The drawer with this run's changes, their results and Revert. */
final class Activity {

    private final ScreenContext context;
    private final Journal journal;
    private final ChangeService changes;
    private final TableView<JournalEntry> table =
            Tables.create("Activity", "Each change and its result will be listed here.");
    private final VBox drawer = Ui.styled(new VBox(table), "drawer");
    private final ObjectProperty<Optional<JournalEntry>> last = new SimpleObjectProperty<>(Optional.empty());

    Activity(ScreenContext context, Journal journal, ChangeService changes) {
        this.journal = journal;
        this.changes = changes;
        this.context = context;
        Tables.text(table, "Time", 80, entry -> Moments.clock(entry.time()));
        Tables.text(table, "Change", 380, JournalEntry::action);
        Tables.node(table, "Status", 95, entry -> Ui.chip(entry.status().label(), Tone.of(entry.status())));
        Tables.text(table, "Result", 480, JournalEntry::result);
        Tables.node(table, "", 150, this::buttons).setMinWidth(150);
        table.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && !table.getSelectionModel().isEmpty()) {
                context.changes().showDetails(table.getSelectionModel().getSelectedItem());
            }
        });
        drawer.setMinHeight(156);
        drawer.setPrefHeight(156);
        Ui.show(drawer, false);
        context.actions()
                .add(Action.of(
                                "View",
                                "Show or hide activity",
                                Feather.LIST,
                                () -> Ui.show(drawer, !drawer.isVisible()))
                        .as(ActionId.TOGGLE_ACTIVITY)
                        .on("Shortcut+J"));
        context.actions()
                .add(Action.of(
                                "Pool",
                                "Revert the last change",
                                Feather.CORNER_UP_LEFT,
                                () -> revertOfLast().ifPresent(context::apply))
                        .as(ActionId.REVERT_LAST)
                        .unless(() -> revertOfLast().isPresent()
                                ? context.readOnly()
                                        .filter(_ -> revertOfLast()
                                                .filter(Change::isWorkspaceEdit)
                                                .isEmpty())
                                : Optional.of("There is no change that can be reverted.")));
        Runnable refresh = context.whenVisible(this::refresh);
        context.onClose(journal.onEntry(Fx.mailbox(_ -> refresh.run())));
        refresh();
    }

    Node drawer() {
        return drawer;
    }

    ReadOnlyObjectProperty<Optional<JournalEntry>> last() {
        return last;
    }

    Optional<Change> revertOfLast() {
        return last.get().flatMap(changes::revertOf);
    }

    private void refresh() {
        List<JournalEntry> entries = journal.entries().reversed();
        Tables.replace(table, entries, JournalEntry::id);
        last.set(entries.stream().findFirst());
    }

    private Node buttons(JournalEntry entry) {
        var buttons = Ui.row(Ui.button("Details", () -> context.changes().showDetails(entry)));
        changes.revertOf(entry)
                .ifPresent(revert -> buttons.getChildren().add(Ui.button("Revert", () -> context.apply(revert))));
        return buttons;
    }
}
