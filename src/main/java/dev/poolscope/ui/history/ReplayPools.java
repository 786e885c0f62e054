package dev.poolscope.ui.history;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.recording.report.PoolSummary;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Ui;
import java.util.List;
import java.util.Locale;
import javafx.collections.ListChangeListener;
import javafx.geometry.Insets;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** A replay's pools, worst first. */
final class ReplayPools {
    private static final double WIDTH = 340;

    private final TableView<PoolSummary> table = Tables.create("Recorded pools", "No pool matches.");
    private final TextField filter = Ui.named(new TextField(), "Filter the recorded pools");
    private final VBox view;
    private boolean following;

    ReplayPools(ReplayViewModel replay) {

        Tables.twoLines(
                        table,
                        "Pool",
                        170,
                        row -> row.pool().name(),
                        _ -> null,
                        row -> row.pool().isHosted() ? "" : row.pool().source())
                .getStyleClass()
                .add("caption-keeps-end");
        Tables.count(table, "Waiting", 75, PoolSummary::mostWaiting);
        Tables.count(table, "Timeouts", 85, row -> row.sample().get(Metric.TIMEOUTS));
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        table.getSelectionModel().getSelectedItems().addListener((ListChangeListener<PoolSummary>) _ -> {
            if (!following && !chosen().isEmpty()) {
                replay.selected.set(chosen());
            }
        });
        filter.setPromptText("Filter");
        filter.textProperty().subscribe(text -> {
            String wanted = text.strip().toLowerCase(Locale.ROOT);
            following = true;
            Tables.replace(
                    table,
                    replay.pools.stream()
                            .filter(row -> row.pool()
                                    .toString()
                                    .toLowerCase(Locale.ROOT)
                                    .contains(wanted))
                            .toList(),
                    PoolSummary::pool);
            following = false;
            follow(replay.selected.get());
        });
        replay.selected.subscribe(this::follow);
        var note = Ui.caption("Peak and total over the whole recording");
        VBox.setMargin(filter, new Insets(4, 8, 6, 8));
        VBox.setMargin(note, new Insets(4, 8, 2, 8));
        view = Ui.flushCard(filter, table, note);
        view.setMinWidth(WIDTH);
        view.setPrefWidth(WIDTH);
    }

    VBox view() {
        return view;
    }

    private List<PoolId> chosen() {
        return table.getSelectionModel().getSelectedItems().stream()
                .map(PoolSummary::pool)
                .toList();
    }

    private void follow(List<PoolId> selected) {
        if (selected.equals(chosen())) {
            return;
        }
        following = true;
        table.getSelectionModel().clearSelection();
        table.getItems().stream()
                .filter(row -> selected.contains(row.pool()))
                .forEach(table.getSelectionModel()::select);
        table.scrollTo(Math.max(0, table.getSelectionModel().getSelectedIndex() - 3));
        following = false;
    }
}
