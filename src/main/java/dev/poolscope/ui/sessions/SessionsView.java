package dev.poolscope.ui.sessions;

import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.Metric;
import dev.poolscope.sessions.Client;
import dev.poolscope.sessions.ClientUse;
import dev.poolscope.sessions.SessionActivity;
import dev.poolscope.sessions.SessionSeries;
import dev.poolscope.sessions.SessionSource;
import dev.poolscope.sessions.SessionSummary;
import dev.poolscope.sessions.StatementUse;
import dev.poolscope.ui.chart.StackedChart;
import dev.poolscope.ui.chart.TimeView;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.Fault;
import dev.poolscope.util.SqlLine;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A server's sessions over time, above its clients and statements. Choosing one of those charts it alone. */
public final class SessionsView extends VBox {
    private static final String CLIENTS = "Clients";
    private static final String STATEMENTS = "Statements";
    private static final int MAX_STATEMENTS = 200;

    private final SessionsViewModel model = new SessionsViewModel();
    private final Consumer<Fault> onFault;
    private final StackedChart chart =
            new StackedChart("Sessions by state and wait", range -> model.stretch.set(range.orElse(null)));
    private final TableView<ClientUse> clients = Tables.create(CLIENTS, "No sample in this range.");
    private final TableView<StatementUse> statements = Tables.create(STATEMENTS, "No sample caught a statement here.");
    private final Segmented<String> tabs;
    private final Label basis = Ui.rigid(Ui.caption(""));
    private final Label narrowed = Ui.muted("");
    private final Button clear = Ui.styled(Ui.button("Show all", Feather.X, model::clear), "quiet");
    private boolean replacing;

    /** A further tab, for what only a live server has. */
    public record Page(String name, Node content) {}

    public SessionsView(Consumer<Fault> onFault, Page... more) {
        super(10);
        this.onFault = onFault;
        List<Page> pages = Stream.concat(
                        Stream.of(
                                new Page(CLIENTS, Ui.flushCard(clients)),
                                new Page(STATEMENTS, Ui.flushCard(statements))),
                        Stream.of(more))
                .toList();
        tabs = new Segmented<>(pages.stream().map(Page::name).toList(), CLIENTS, name -> name);
        addClientColumns();
        addStatementColumns();
        follow(clients, use -> model.client.set(use.client()));
        follow(statements, model.statement::set);
        Stream.of(model.client, model.statement, model.stretch).forEach(choice -> choice.subscribe(this::refresh));

        chart.setWhenEmpty("No sample in this range.");
        chart.setPrefHeight(200);
        narrowed.setMinWidth(0);
        var content = Ui.grow(new StackPane());
        content.setPrefHeight(300);
        content.setMinHeight(120);
        tabs.valueProperty().subscribe(name -> {
            pages.stream()
                    .filter(page -> page.name.equals(name))
                    .forEach(page -> content.getChildren().setAll(page.content));
            Ui.show(basis, name.equals(CLIENTS) || name.equals(STATEMENTS));
        });
        getChildren().addAll(Ui.grow(Ui.card(chart)), Ui.row(tabs, narrowed, clear, Ui.spacer(), basis), content);
        Ui.grow(this);
    }

    /** Reads the source off the FX thread. */
    public void show(SessionSource source, String server, TimeView.Range range) {
        model.show(source, server, range);
        refresh();
    }

    /** The name of the tab in view. */
    public ObjectProperty<String> tab() {
        return tabs.valueProperty();
    }

    /** The chosen client, or null for all. */
    public ObjectProperty<@Nullable Client> client() {
        return model.client;
    }

    private <R> void follow(TableView<R> table, Consumer<R> choose) {
        table.getSelectionModel().selectedItemProperty().subscribe(row -> {
            if (!replacing && row != null) {
                choose.accept(row);
            }
        });
    }

    private void addClientColumns() {
        Tables.text(
                clients,
                "Application",
                190,
                use -> Objects.toString(use.client().application(), "–"));
        Tables.text(clients, "User", 150, use -> Objects.toString(use.client().user(), "–"));
        Tables.text(clients, "Host", 120, ClientUse::hostLabel);
        Tables.text(
                clients,
                "Pool",
                150,
                use -> use.owner() == null ? "" : use.owner().label());
        Tables.count(clients, "Open", 64, ClientUse::total);
        Tables.count(clients, "Active", 68, ClientUse::active);
        Tables.count(clients, "Lock wait", 88, use -> use.count(SessionActivity.LOCK));
        Tables.count(clients, "Idle in transaction", 142, use -> use.count(SessionActivity.IDLE_IN_TRANSACTION));
        Tables.count(clients, "Peak open", 94, ClientUse::peak);
        mean(clients, "Mean active", 104, ClientUse::meanActive);
    }

    private void addStatementColumns() {
        Tables.text(statements, "Statement", 620, use -> SqlLine.of(use.label()));
        Tables.number(statements, "Share", 70, StatementUse::share, use -> Words.percent(use.share()));
        mean(statements, "Mean active", 104, StatementUse::active);
        mean(statements, "In lock wait", 100, StatementUse::lockWait);
        mean(statements, "Idle in transaction after", 180, StatementUse::idleInTransaction);
    }

    private static <R> void mean(TableView<R> table, String title, double width, ToDoubleFunction<R> value) {
        Tables.number(table, title, width, value, row -> SessionSummary.format(value.applyAsDouble(row)));
    }

    private void refresh() {
        narrowed.setText(model.narrowedTo());
        Ui.show(clear, !narrowed.getText().isEmpty());
        chart.select(model.stretch.get());
        if (model.client.get() == null) {
            clients.getSelectionModel().clearSelection();
        }
        if (model.statement.get() == null) {
            statements.getSelectionModel().clearSelection();
        }
        model.begin()
                .ifPresent(read -> Fx.async(read, this::show, fault -> {
                    model.finish();
                    onFault.accept(fault);
                }));
    }

    private void show(SessionsViewModel.Reading next) {
        SessionSeries series = next.series();
        List<Double> limits = series.limits();
        double limit = limits.reversed().stream()
                .filter(value -> !value.isNaN())
                .findFirst()
                .orElse(Double.NaN);
        chart.show(
                next.range(),
                Stream.of(SessionActivity.values())
                        .filter(activity -> activity != SessionActivity.HIDDEN || series.has(activity))
                        .map(activity ->
                                new StackedChart.Layer(activity.label(), activity.ink(), series.values(activity)))
                        .toList(),
                new StackedChart.Layer(
                        Double.isNaN(limit) ? "Limit unknown" : "Limit " + Metric.TOTAL.format(limit),
                        Ink.MUTED,
                        next.whole() ? limits : List.of()));
        replacing = true;
        Tables.replace(clients, next.summary().clients(), ClientUse::client);
        Tables.replace(
                statements,
                next.summary().statements().stream().limit(MAX_STATEMENTS).toList(),
                use -> Objects.toString(use.sql(), ""));
        replacing = false;
        basis.setText("From " + Words.count(next.summary().samples(), "sample"));
        if (model.finish()) {
            refresh();
        }
    }
}
