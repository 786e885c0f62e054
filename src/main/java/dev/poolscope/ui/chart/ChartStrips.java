package dev.poolscope.ui.chart;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.monitor.chart.StripSpec;
import dev.poolscope.monitor.chart.StripSpec.Line;
import dev.poolscope.monitor.history.Timeline;
import dev.poolscope.monitor.history.Trace;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Four strips over one time axis: a pool in detail, or several pools overlaid. It redraws when its {@link TimeView}
 * moves, reading off the FX thread, and does nothing while out of sight.
 */
public final class ChartStrips extends Region {
    public static final int MAX_POOLS = 8;
    static final double TIME_AXIS = 20;

    private static final double MARKER_ROW = 17;
    private static final double MIN_SCROLL_PIXELS = 4.5;
    private static final long MAX_LAG_MILLIS = 4_500;

    private final TimeView view;
    private final List<Strip> strips =
            Stream.generate(() -> new Strip(this::refresh)).limit(4).toList();
    private final HBox poolLegend = new HBox(14);
    private final AxisTexts timeAxis = new AxisTexts();
    private final Markers markers = new Markers();
    private final Label failure = Tone.DANGER.paint(Ui.caption(""));
    private final Crosshair crosshair;
    private final InvalidationListener onTheme = _ -> recolor();
    private final InvalidationListener onRange = _ -> follow();
    private final InvalidationListener onFreeze = _ -> refresh();
    private TimeView.Range drawn = new TimeView.Range(0, 0);
    private @Nullable Timeline timeline;
    private List<PoolId> pools = List.of();
    private final Queue<Runnable> afterDrawing = new ArrayDeque<>();
    private boolean drawing;
    private boolean outdated;

    public ChartStrips(TimeView view) {
        this.view = view;
        crosshair = new Crosshair(this, strips, view);
        getStyleClass().add("chart-strips");
        setAccessibleText("Charts. Left and right read values, up and down zoom, space freezes.");
        setFocusTraversable(true);
        setMinSize(300, 240);
        setPrefSize(600, 400);
        getChildren().addAll(markers, timeAxis, crosshair);
        getChildren().addAll(strips);
        getChildren().addAll(poolLegend, failure);
        Theme.dark().addListener(new WeakInvalidationListener(onTheme));
        view.rangeProperty().addListener(new WeakInvalidationListener(onRange));
        layoutBoundsProperty().addListener((_, _, _) -> {
            arrange();
            refresh();
        });
        sceneProperty()
                .flatMap(Scene::windowProperty)
                .flatMap(window -> window instanceof Stage stage ? stage.iconifiedProperty() : null)
                .addListener((_, _, _) -> refresh());
        view.live().addListener(new WeakInvalidationListener(onFreeze));
        recolor();
        Ui.grow(this);
    }

    /** One pool shows in detail; of several, the first {@link #MAX_POOLS} are overlaid. */
    public void show(Timeline source, List<PoolId> wanted) {
        List<PoolId> shown = wanted.stream().limit(MAX_POOLS).toList();
        if (source.equals(timeline) && shown.equals(pools)) {
            return;
        }
        timeline = source;
        pools = shown;
        List<StripSpec> specs = shown.size() == 1 ? StripSpec.detail(shown.getFirst()) : StripSpec.overlay(shown);
        for (int index = 0; index < strips.size(); index++) {
            strips.get(index).setSpec(specs.get(index));
        }
        poolLegend.getChildren().clear();
        for (int index = 0; shown.size() > 1 && index < shown.size(); index++) {
            poolLegend
                    .getChildren()
                    .add(new LegendEntry(legendOf(shown.get(index), shown), Ink.series(index), StripSpec.Look.LINE));
        }
        arrange();
        refresh();
    }

    /** Leaves out what all the pools' names share, as those of replicas do up to their instance. */
    private static String legendOf(PoolId pool, List<PoolId> all) {
        String name =
                all.stream().allMatch(other -> other.name().equals(pool.name())) ? pool.source() : pool.toString();
        String service = name.substring(0, name.indexOf('@') + 1);
        return all.stream().allMatch(other -> other.toString().startsWith(service))
                ? name.substring(service.length())
                : name;
    }

    /** Changes to mark; those that touch none of the shown pools are left out. */
    public void setMarkers(List<JournalEntry> changes) {
        markers.set(changes);
        placeMarkers(view.range());
    }

    /** Why metrics are missing, as in {@link PoolInfo#unknown}. */
    public void setUnknown(Map<Metric, String> reasons) {
        strips.forEach(strip -> strip.setUnknown(reasons));
    }

    /** Runs once, when a drawing has been shown or has failed and no newer one is under way. */
    public void afterNextDrawing(Runnable task) {
        afterDrawing.add(task);
    }

    /** Over a long span a tick moves a live chart by less than the eye can see, and each drawing costs the same. */
    private void follow() {
        TimeView.Range range = view.range();
        long shift = range.to() - drawn.to();
        boolean barelyMoved = view.live().get()
                && range.span() == drawn.span()
                && shift >= 0
                && shift < Math.min(MAX_LAG_MILLIS, MIN_SCROLL_PIXELS * range.span() / getWidth());
        if (!barelyMoved || isHover() || isFocused() || !afterDrawing.isEmpty()) {
            refresh();
        }
    }

    /** Draws again, as when the strips come back into sight. Requests during a drawing are merged into one. */
    public void refresh() {
        TimeView.Range range = view.range();
        Timeline source = timeline;
        outdated = drawing;
        if (drawing || source == null || getWidth() <= Strip.GUTTER || !isInSight()) {
            return;
        }
        drawing = true;
        view.drawing(1);
        List<StripSpec> specs = strips.stream().map(Strip::spec).toList();
        int columns = (int) (getWidth() - Strip.GUTTER);
        Fx.async(
                () -> StripSpec.read(specs, source, range.from(), range.to(), columns),
                traces -> present(range, traces),
                fault -> finish(fault.message()));
    }

    private void present(TimeView.Range range, Map<Line, Trace> traces) {
        drawn = range;
        strips.forEach(strip -> strip.show(range, traces));
        timeAxis.show(TimeTicks.along(range, Strip.GUTTER, getWidth() - Strip.GUTTER, getHeight() - TIME_AXIS / 2));
        placeMarkers(range);
        crosshair.refresh();
        finish("");
    }

    private void finish(String problem) {
        failure.setText(problem);
        drawing = false;
        boolean again = outdated;
        view.drawing(-1);
        if (again && !drawing) {
            refresh();
        }
        while (!drawing && !afterDrawing.isEmpty()) {
            afterDrawing.remove().run();
        }
    }

    private void placeMarkers(TimeView.Range range) {
        markers.place(
                range,
                pools,
                Strip.GUTTER,
                getWidth() - Strip.GUTTER,
                strips.getFirst().getLayoutY() + 1,
                getHeight() - TIME_AXIS);
    }

    private boolean isInSight() {
        for (Node node = this; node != null; node = node.getParent()) {
            if (!node.isVisible()) {
                return false;
            }
        }
        return getScene() != null && getScene().getWindow() instanceof Stage stage && !stage.isIconified();
    }

    private void recolor() {
        strips.forEach(Strip::recolor);
        poolLegend.getChildren().forEach(entry -> ((LegendEntry) entry).recolor());
        refresh();
    }

    private void arrange() {
        double top = MARKER_ROW + (pools.size() > 1 ? 25 : 0);
        double height = Math.floor((getHeight() - top - TIME_AXIS) / strips.size());
        for (int index = 0; index < strips.size(); index++) {
            strips.get(index).resizeRelocate(0, top + index * height, getWidth(), height);
        }
    }

    @Override
    protected void layoutChildren() {
        poolLegend.resizeRelocate(0, 6, getWidth(), 18);
        failure.resizeRelocate(0, 0, getWidth(), MARKER_ROW);
    }
}
