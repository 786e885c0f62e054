package dev.poolscope.ui.time;

import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.PoolId;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.ProfileCsv;
import dev.poolscope.profile.SliceSource;
import dev.poolscope.ui.chart.StackedChart;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.CsvSheet;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.time.TimeViewModel.Choice;
import java.util.List;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Where connection time goes: a sentence, a stacked chart, and the same time by code and by statement. */
public final class TimePane {
    private final ScreenContext context;
    private final TimeView time;
    private final Label sentence = Ui.wrapped(Ui.heading(""));
    private final Label basis = Ui.caption("");
    private final Banner failure = new Banner();
    private final StackedChart chart;
    private final ShareTable code;
    private final ShareTable tree;
    private final ShareTable sql;
    private final Button showAll = Ui.styled(Ui.button("Show all", () -> choose(Choice.NONE)), "compact");
    private final ScrollPane page;
    private final StackPane view = new StackPane();
    private SliceSource source = (_, _, _) -> List.of();
    private List<PoolId> pools = List.of();
    private Choice choice = Choice.NONE;
    private List<Object> asked = List.of();
    private @Nullable String explained;
    private ApplicationCode fallback = ApplicationCode.DEFAULT;
    private boolean isReading;

    public TimePane(ScreenContext context, TimeView time) {
        this.context = context;
        this.time = time;
        chart = new StackedChart("In use", stretch -> choose(choice.withStretch(stretch.orElse(null))));
        chart.setWhenEmpty("Nothing was sampled in this range. A pool is sampled while it runs.");
        chart.setPrefHeight(150);
        String noCode = "No application code was sampled.";
        code = new ShareTable("Method", noCode, key -> choose(choice.withMethod(only(key))));
        tree = new ShareTable("Calls", noCode, key -> choose(choice.withPath(key)));
        sql = new ShareTable(
                "Statement", "No running statement was sampled.", key -> choose(choice.withSql(only(key))));
        sql.view.getColumns().get(2).setPrefWidth(700);
        sql.view.setPrefHeight(3 * Tables.ROW_HEIGHT);
        sql.view.setId("time-statements");
        var asTree = new Segmented<>(List.of(false, true), false, on -> on ? "Call tree" : "By code");
        asTree.valueProperty().subscribe(on -> {
            Ui.show(tree.view, on);
            Ui.show(code.view, !on);
        });
        Ui.tooltipWhenCut(basis);
        sentence.setId("time-sentence");
        sentence.setMaxWidth(Double.MAX_VALUE);
        var header = Ui.row(
                Ui.grow(sentence),
                Ui.iconButton("Your packages…", Feather.PACKAGE, () -> PackagesSheet.show(context, this::refresh)),
                Ui.iconButton("Export as CSV…", Feather.DOWNLOAD, this::export));
        var content = new VBox(
                4, header, failure, chart, Ui.row(asTree, basis, Ui.spacer(), showAll), code.view, tree.view, sql.view);
        content.setPadding(new Insets(6, 0, 0, 0));
        page = Ui.scroll(content);
        page.setFitToHeight(true);
        page.setFocusTraversable(false);
        view.setMinHeight(0);
        Ui.show(showAll, false);
    }

    public Node view() {
        return view;
    }

    public void focus() {
        (code.view.isVisible() ? code : tree).view.requestFocus();
    }

    /** Call it whenever the range may have moved while this is in sight. It reads off the FX thread. */
    public void show(SliceSource newSource, List<PoolId> newPools) {
        if (!newSource.equals(source) || !newPools.equals(pools)) {
            source = newSource;
            pools = newPools;
            choice = Choice.NONE;
        }
        if (!view.getChildren().contains(page)) {
            explained = null;
            view.getChildren().setAll(page);
        }
        refresh();
    }

    /** Says why there is nothing to show. */
    public void explain(String reason) {
        if (!reason.equals(explained)) {
            explained = reason;
            view.getChildren().setAll(new EmptyState(Feather.CLOCK, "Connection time is not sampled here", reason));
        }
    }

    private static @Nullable String only(List<String> key) {
        return key.isEmpty() ? null : key.getFirst();
    }

    private static List<String> keyOf(@Nullable String only) {
        return only == null ? List.of() : List.of(only);
    }

    private void choose(Choice next) {
        choice = next;
        refresh();
    }

    private void refresh() {
        TimeView.Range range = time.range();
        SliceSource from = source;
        List<PoolId> of = pools;
        Choice chosen = choice;
        ApplicationCode packages = packages();
        List<Object> question = List.of(range, from, of, chosen, packages);
        if (isReading || question.equals(asked)) {
            return;
        }
        isReading = true;
        asked = question;
        // A selected stretch stays in the tables after it has scrolled out of the chart.
        TimeView.Range stretch = chosen.stretch() == null ? range : chosen.stretch();
        long start = Math.min(range.from(), stretch.from());
        long end = Math.max(range.to(), stretch.to());
        Fx.async(
                () -> new TimeViewModel(from.slices(of, start, end), range, chosen, packages),
                model -> context.whenVisible(() -> {
                            isReading = false;
                            if (chosen.equals(choice) && of.equals(pools)) {
                                present(model);
                            }
                            refresh();
                        })
                        .run(),
                fault -> {
                    isReading = false;
                    failure.fail(fault);
                });
    }

    private void present(TimeViewModel model) {
        failure.hide();
        sentence.setText(model.sentence);
        basis.setText(model.basis);
        Ui.show(showAll, !choice.equals(Choice.NONE));
        List<StackedChart.Layer> layers = Stream.of(Activity.values())
                .map(activity -> new StackedChart.Layer(
                        activity.label(), activity.ink(), model.layers.getOrDefault(activity, List.of())))
                .toList();
        chart.show(model.range, layers, new StackedChart.Layer("Maximum", Ink.TEXT, model.maximum));
        chart.select(choice.stretch());
        code.show(model.byCode, keyOf(choice.method()), true);
        tree.show(model.callTree, choice.path(), false);
        sql.show(model.bySql, keyOf(choice.sql()), true);
    }

    /** For a recording: its own packages hold while the workspace names none. */
    public void fallBackOn(ApplicationCode packages) {
        fallback = packages;
    }

    private ApplicationCode packages() {
        ApplicationCode own = context.registry().workspace().applicationCode();
        return own.packages().isEmpty() ? fallback : own;
    }

    private void export() {
        TimeView.Range range = choice.stretch() == null ? time.range() : choice.stretch();
        SliceSource from = source;
        List<PoolId> of = pools;
        ApplicationCode packages = packages();
        CsvSheet.show(
                context,
                "Export connection time",
                "connection-time.csv",
                (file, style) ->
                        ProfileCsv.write(file, style, true, from.slices(of, range.from(), range.to()), packages));
    }
}
