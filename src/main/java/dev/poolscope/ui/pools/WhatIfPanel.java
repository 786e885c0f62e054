package dev.poolscope.ui.pools;

import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.sizing.Queued;
import dev.poolscope.ui.chart.Axis;
import dev.poolscope.ui.chart.XyChart;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.StatTile;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Under the resize form while it is in use: a slider for the size, and what that size would have done. */
final class WhatIfPanel {
    private final SizeViewModel form;
    private final WhatIfViewModel model;
    private final Label title = Ui.rigid(Ui.heading("What if"));
    private final Slider slider = Ui.grow(Ui.named(new Slider(1, 2, 1), "Size to try"));
    private final StatTile share = new StatTile("Would wait");
    private final StatTile p99 = new StatTile("p99 wait");
    private final StatTile timeouts = new StatTile("Timeouts");
    private final StatTile sessions = new StatTile("Sessions");
    private final Label note = Ui.wrapped(Ui.caption(""));
    private final XyChart chart = new XyChart("Callers that wait, in %", Axis.count(""), Axis.number(""));
    private final VBox view;
    private List<PoolReading> pools = List.of();
    private Fx.Job job = Fx.Job.NONE;
    private boolean following;

    WhatIfPanel(SizeViewModel form, AdviceService advice) {
        this.form = form;
        model = new WhatIfViewModel(advice);
        slider.setBlockIncrement(1);
        slider.valueProperty().addListener((_, _, value) -> {
            if (!following) {
                form.maximum.set(String.valueOf(Math.round(value.doubleValue())));
            }
        });
        title.setPrefWidth(110);
        chart.setPrefSize(280, 140);
        chart.setMinSize(220, 140);
        var figures = Ui.grow(new VBox(
                6,
                Ui.row(title, slider, Ui.iconButton("Close the what-if", Feather.X, form::cancel)),
                Ui.columns(share, p99, timeouts, sessions),
                note));
        figures.setPrefWidth(380);
        view = Ui.card(new HBox(16, figures, chart));
        view.setMinHeight(Region.USE_PREF_SIZE);
        form.maximum.addListener((_, _, _) -> replay());
        form.trying.subscribe(on -> {
            Ui.show(view, on);
            replay();
        });
    }

    Node view() {
        return view;
    }

    void show(List<PoolReading> selected) {
        pools = selected;
        replay();
    }

    private void replay() {
        job.cancel();
        if (!form.trying.get()) {
            return;
        }
        OptionalInt size = form.typedMaximum();
        if (size.isEmpty()) {
            clear("Type a maximum, or drag the slider.");
            return;
        }
        List<PoolId> ids = Totals.ids(pools);
        int largest = WhatIfViewModel.largest(form.members());
        following = true;
        slider.setMax(largest);
        if (!slider.isValueChanging()) {
            slider.setValue(size.getAsInt());
        }
        following = false;
        job = Fx.async(() -> model.at(ids, size.getAsInt(), largest), this::show, fault -> clear(fault.message()));
    }

    private void clear(String why) {
        title.setText("What if");
        Stream.of(share, p99, timeouts, sessions).forEach(tile -> tile.set("–"));
        note.setText(why);
    }

    private void show(WhatIfViewModel.Figures figures) {
        clear(figures.note());
        title.setText("What if " + figures.size() + "?");
        sessions.set(Metric.TOTAL.format((double) figures.sessions()));
        sessions.setDetail(figures.replicas() == 1 ? "at most" : "in " + figures.replicas() + " pools");
        Queued queued = figures.queued();
        Ui.show(chart, queued != null);
        if (queued != null) {
            share.set(Words.percent(queued.waitingShare()), queued.waitingShare() > 0.01 ? Tone.WARNING : null);
            p99.set(Durations.describe(queued.p99WaitMs()));
            timeouts.set(Metric.TOTAL.format((double) queued.timeouts()), queued.timeouts() > 0 ? Tone.DANGER : null);
            List<XyChart.Point> points = figures.curve().stream()
                    .map(point -> new XyChart.Point(point.size(), 100 * point.waitingShare()))
                    .toList();
            chart.show(
                    List.of(new XyChart.Series("", Ink.AMBER, points)),
                    List.of(XyChart.Guide.atX(figures.size(), "", Ink.TEAL)));
        }
    }
}
