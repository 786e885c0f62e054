package dev.poolscope.ui.history;

import dev.poolscope.history.Trace;
import dev.poolscope.model.Fault;
import dev.poolscope.model.Metric;
import dev.poolscope.ui.chart.Ink;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Tone;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;

/** The whole recording in one line: a pool's queue and timeouts, its events, and the part that the charts show. */
final class Scrubber extends Region {
    private static final double HEIGHT = 40;
    private static final double EVENT_ROW = 8;
    private static final int COLUMNS = 1_000;
    private static final List<Metric> METRICS = List.of(Metric.ACTIVE, Metric.WAITING, Metric.TIMEOUTS);

    private final Replay replay;
    private final Canvas canvas = new Canvas();
    private final InvalidationListener onTheme = _ -> draw();
    private List<Trace> traces = List.of();
    private Fx.Job job = Fx.Job.NONE;

    Scrubber(Replay replay, Consumer<Fault> onFault) {
        this.replay = replay;
        getStyleClass().add("chart-strips");
        setId("scrubber");
        setAccessibleText("Overview of the recording. Left and right move through it.");
        setFocusTraversable(true);
        setMinHeight(HEIGHT);
        setPrefHeight(HEIGHT);
        canvas.setManaged(false);
        canvas.setHeight(HEIGHT);
        getChildren().add(canvas);
        setOnMousePressed(this::point);
        setOnMouseDragged(this::point);
        setOnKeyPressed(this::press);
        Theme.dark().addListener(new WeakInvalidationListener(onTheme));
        widthProperty().subscribe(this::draw);
        replay.time.rangeProperty().subscribe(this::draw);
        replay.selected.subscribe(pools -> {
            job.cancel();
            job = Fx.async(
                    () -> replay.recording.traces(
                            pools.getFirst(), METRICS, replay.whole.from(), replay.whole.to(), COLUMNS),
                    read -> {
                        traces = read;
                        draw();
                    },
                    onFault);
        });
    }

    private void point(MouseEvent mouse) {
        requestFocus();
        replay.centre(
                replay.whole.from() + Math.round(mouse.getX() / getWidth() * replay.whole.span()),
                replay.time.range().span());
    }

    private void press(KeyEvent key) {
        long span = replay.time.range().span();
        switch (key.getCode()) {
            case LEFT -> replay.centre(replay.middle() - span / 4, span);
            case RIGHT -> replay.centre(replay.middle() + span / 4, span);
            case HOME -> replay.centre(replay.whole.from(), span);
            case END -> replay.centre(replay.whole.to(), span);
            default -> {
                return;
            }
        }
        key.consume();
    }

    private double x(long time) {
        return Math.clamp((double) (time - replay.whole.from()) / Math.max(1, replay.whole.span()), 0, 1)
                * (getWidth() - 1);
    }

    private void draw() {
        canvas.setWidth(getWidth());
        GraphicsContext graphics = canvas.getGraphicsContext2D();
        graphics.clearRect(0, 0, getWidth(), HEIGHT);
        graphics.setFill(Ink.GRID.color(0.6));
        graphics.fillRect(0, EVENT_ROW, getWidth(), HEIGHT);
        if (!traces.isEmpty()) {
            bars(graphics, traces.get(0), Ink.GREY.color(0.35), 0.6);
            bars(graphics, traces.get(1), Ink.AMBER.color(), 0.9);
            bars(graphics, traces.get(2), Ink.RED.color(), 0.4);
        }
        for (Landmark landmark : replay.landmarks) {
            graphics.setFill(
                    (landmark.tone() == Tone.DANGER ? Ink.RED : landmark.tone() == Tone.INFO ? Ink.BLUE : Ink.AMBER)
                            .color());
            graphics.fillOval(Math.max(0, Math.min(x(landmark.time()) - 2.5, getWidth() - 5)), 1, 5, 5);
        }
        double left = Math.floor(x(replay.time.range().from()));
        double width = Math.max(3, Math.floor(x(replay.time.range().to())) - left);
        graphics.setFill(Ink.BLUE.color(0.12));
        graphics.fillRect(left, EVENT_ROW, width, HEIGHT);
        graphics.setStroke(Ink.BLUE.color());
        graphics.strokeRect(left + 0.5, EVENT_ROW + 0.5, width, HEIGHT - EVENT_ROW - 1);
    }

    /** A bar per pixel column, scaled so that the trace's highest value takes this share of the height. */
    private void bars(GraphicsContext graphics, Trace trace, Color color, double share) {
        double[] columns = new double[(int) getWidth() + 1];
        for (int i = 0; i < trace.size() && getWidth() > 1; i++) {
            // A value stands for the time since the point before it.
            for (int column = (int) x(trace.time(Math.max(0, i - 1))); column <= (int) x(trace.time(i)); column++) {
                boolean known = !Double.isNaN(trace.value(i))
                        && (i == 0 || !Double.isNaN(trace.value(i - 1)) || column == (int) x(trace.time(i)));
                columns[column] = Math.max(columns[column], known ? trace.value(i) : 0);
            }
        }
        double highest = Arrays.stream(columns).max().orElse(0);
        graphics.setFill(color);
        for (int column = 0; column < columns.length; column++) {
            if (columns[column] > 0) {
                double height = Math.max(2, Math.rint(columns[column] / highest * share * (HEIGHT - EVENT_ROW)));
                graphics.fillRect(column, HEIGHT - height, 1, height);
            }
        }
    }
}
