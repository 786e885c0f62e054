package dev.poolscope.ui.budget;

import dev.poolscope.budget.BudgetService;
import dev.poolscope.budget.Cap;
import dev.poolscope.budget.Demand;
import dev.poolscope.budget.PoolLine;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.budget.Usage;
import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.Metric;
import dev.poolscope.ui.chart.Axis;
import dev.poolscope.ui.chart.BarChart;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Each pool's share of the ceiling, beside the totals drawn against the limit. */
final class PoolsPane extends HBox {
    private static final List<BarChart.Part> PARTS =
            List.of(new BarChart.Part("Pools", Ink.BLUE), new BarChart.Part("Other sessions", Ink.GREY));

    private record Row(PoolLine line, @Nullable Demand demand, boolean pinned) {}

    private final ScreenContext context;
    private final BudgetService budgets;
    private final Runnable onPinned;
    private final TableView<Row> table = Tables.create("Pools of this server", "No known pool uses this server.");
    private final BarChart chart = new BarChart("All sessions", Axis.count(""), true);
    private final Tooltip pinHelp = Ui.tooltip("Fit to budget leaves a pinned pool's size alone (Space)");
    private final Label notes = Ui.wrapped(Ui.caption(""));

    PoolsPane(ScreenContext context, BudgetService budgets, Runnable onPinned) {
        super(10);
        this.context = context;
        this.budgets = budgets;
        this.onPinned = onPinned;
        Tables.text(table, "Pool", 250, row -> row.line.name());
        Tables.count(table, "Instances", 95, row -> row.line.instances());
        Tables.count(table, "Maximum", 95, row -> known(row.line, row.line.maximum()));
        Tables.count(table, "Min idle", 85, row -> known(row.line, row.line.minimumIdle()));
        Tables.count(table, "Ceiling", 80, row -> known(row.line, row.line.ceiling()));
        Tables.count(table, "Peak", 65, row -> row.demand == null ? Double.NaN : row.demand.peak());
        DemandColumn.add(table, Row::demand);
        Tables.node(table, "Pinned", 70, row -> row.line.pools().isEmpty() ? null : pinBox(row));
        table.setOnKeyPressed(key -> {
            Row row = table.getSelectionModel().getSelectedItem();
            if (row != null
                    && key.getCode() == KeyCode.SPACE
                    && !row.line.pools().isEmpty()) {
                togglePin(row);
            }
        });
        VBox side = Ui.card(
                Ui.grow(chart),
                notes,
                Ui.wrapped(Ui.caption(
                        "Demand is how many connections a pool's callers would keep busy in its busy moments."
                                + " A pool is marked starved if they queued.")));
        side.setPrefWidth(370);
        side.setMinWidth(370);

        getChildren().addAll(Ui.grow(Ui.flushCard(table)), side);
    }

    private static double known(PoolLine line, long value) {
        return line.maximum() == 0 ? Double.NaN : (double) value;
    }

    private CheckBox pinBox(Row row) {
        CheckBox box = Ui.named(new CheckBox(), "Pin " + row.line.name());
        box.setSelected(row.pinned);
        box.setFocusTraversable(false);
        box.setTooltip(pinHelp);
        box.setOnAction(_ -> {
            // The box changes only once the workspace has accepted the pin.
            box.setSelected(row.pinned);
            togglePin(row);
        });
        return box;
    }

    private void togglePin(Row row) {
        budgets.pin(row.line, !row.pinned)
                .ifPresentOrElse(edit -> context.changes().apply(edit, _ -> onPinned.run()), onPinned);
    }

    void show(ServerBudget server, Usage usage) {
        Tables.replace(
                table,
                server.lines().stream()
                        .map(line -> new Row(line, usage.demandOf(line).orElse(null), budgets.isPinned(line)))
                        .toList(),
                row -> row.line.name());
        Optional<Cap> shared = server.sharedCap();
        // Where the server's sessions cannot be seen, neither what is open nor what others hold is known.
        boolean seen = server.unclaimed().isPresent() && shared.isPresent();
        double others = seen ? shared.orElseThrow().others() : Double.NaN;
        double open = seen ? server.lines().stream().mapToDouble(PoolLine::open).sum() : Double.NaN;
        chart.show(
                PARTS,
                List.of(
                        new BarChart.Row("At ceiling", List.of((double) server.ceiling(), others)),
                        new BarChart.Row("Now", List.of(open, others)),
                        new BarChart.Row("At floor", List.of((double) server.floor(), others))));
        chart.setLimit(
                shared.map(cap -> (double) cap.limit()).orElse(Double.NaN),
                shared.map(cap -> "usable " + Metric.TOTAL.format(cap.limit())).orElse(""));
        notes.setText(notesOn(server));
    }

    private static String noteOn(Cap cap, ServerBudget server) {
        return Words.capitalized(cap.subject()) + (server.isTyped(cap) ? " would admit " : " admits ")
                + Metric.TOTAL.format(cap.limit())
                + (cap.isOverall()
                        ? ": " + cap.explanation()
                        : "; its pools may open " + Metric.TOTAL.format((double) cap.ceiling()))
                + ".";
    }

    private static String notesOn(ServerBudget server) {
        return Stream.concat(
                        server.caps().stream()
                                .sorted(Comparator.comparingLong(Cap::headroom))
                                .map(cap -> noteOn(cap, server)),
                        server.lines().stream()
                                .filter(line -> !line.note().isEmpty())
                                .map(line -> line.name() + ": " + line.note() + "."))
                .limit(5)
                .collect(Collectors.joining("\n"));
    }
}
