package dev.poolscope.ui.budget;

import dev.poolscope.budget.BudgetService;
import dev.poolscope.budget.Fit;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.budget.Usage;
import dev.poolscope.pool.Setting;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.CopyLines;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TableView;

/** Shows each pool's size before and after a fit, and applies it. */
final class FitSheet {
    private final ScreenContext context;
    private final BudgetService budgets;
    private final ServerBudget server;
    private final Usage usage;
    private final Field<Integer> smallest =
            Field.count("Smallest pool", Fit.Rules.DEFAULT.smallest(), 1, Setting.LARGEST_POOL);
    private final Field<Integer> spare =
            Field.count("Percent left free", Fit.Rules.DEFAULT.sparePercent(), 0, Fit.Rules.MAX_SPARE_PERCENT);
    private final TableView<Fit.Size> table = Tables.create("Proposed sizes", "No known pool uses this server.");
    private final Banner summary = new Banner();
    private final MenuButton copy;
    private final BooleanProperty applicable = new SimpleBooleanProperty();
    private Fit fit = new Fit(List.of(), null);

    FitSheet(ScreenContext context, BudgetService budgets, ServerBudget server, Usage usage) {
        this.context = context;
        this.budgets = budgets;
        this.server = server;
        this.usage = usage;
        copy = new CopyLines(context.notices(), () -> budgets.configsFor(fit));
    }

    void open() {
        Tables.text(table, "Pool", 220, size -> size.line().name());
        DemandColumn.add(table, Fit.Size::demand);
        Tables.count(table, "Instances", 90, size -> size.line().instances());
        Tables.count(table, "Before", 80, Fit.Size::before);
        Tables.count(table, "After", 80, Fit.Size::after);
        Tables.text(
                        table,
                        "Change",
                        110,
                        FitSheet::changeOf,
                        size -> size.isShort() ? Tone.WARNING : size.after() > size.before() ? Tone.INFO : null)
                .setComparator(Comparator.comparingInt(size -> size.after() - size.before()));
        table.setPrefHeight(Tables.ROW_HEIGHT * (Math.clamp(server.lines().size(), 3, 9) + 1) + 6);
        smallest.input().textProperty().subscribe(this::propose);
        spare.input().textProperty().subscribe(this::propose);
        propose();
        context.dialogs()
                .show(new Sheet(
                                "Fit " + server.name() + " to its budget",
                                Ui.column(summary, table, Ui.columns(smallest, spare)))
                        .width(760)
                        .extra(copy)
                        .confirm(
                                "Apply sizes",
                                applicable,
                                sheet -> context.changes().submit(sheet, BudgetService.changeFor(fit), _ -> {}))
                        .deliberate());
    }

    private void propose() {
        applicable.set(false);
        if (!smallest.valid().get() || !spare.valid().get()) {
            return;
        }
        fit = budgets.fit(server, usage, new Fit.Rules(Set.of(), smallest.value(), spare.value()));
        Tables.replace(
                table,
                fit.sizes().stream()
                        .sorted(Comparator.comparingInt(size -> size.before() - size.after()))
                        .toList(),
                size -> size.line().name());
        Optional<String> obstacle = budgets.whyNotApplicable(fit);
        applicable.set(obstacle.isEmpty());
        copy.setDisable(fit.problem() != null);
        String next = fit.changes().isEmpty()
                ? ""
                : " " + obstacle.orElse("Pools shrink before any grows, and one Revert undoes it all.");
        summary.show(fit.problem() == null && !fit.isTight() ? Tone.INFO : Tone.WARNING, fit.summary() + next);
    }

    private static String changeOf(Fit.Size size) {
        int by = size.after() - size.before();
        if (by == 0) {
            return size.pinned() ? "kept" : "";
        }
        return by > 0 ? "grows by " + by : "shrinks by " + -by;
    }
}
