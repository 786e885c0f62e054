package dev.poolscope.ui.chart;

import dev.poolscope.history.Trace;
import dev.poolscope.model.Metric;
import dev.poolscope.ui.chart.StripSpec.Line;
import dev.poolscope.ui.chart.StripSpec.Look;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One drawing of one strip. It is set up on the FX thread and then reads and draws off it.
 *
 * @param colors RGB, looked up beforehand because the theme belongs to the FX thread
 * @param density pixels per point
 */
record StripPainter(StripSpec spec, Set<Line> hidden, Raster raster, Map<Ink, Integer> colors, double density) {
    /** Points above and below the plot, so that a line along its edge keeps its width. */
    static final double MARGIN = 3;

    private static final double ONE_MICROSECOND = 0.001;

    /** The scale is null when there was nothing to draw. */
    record Painting(StripSpec spec, Raster raster, @Nullable Scale scale, Map<Line, Trace> traces) {}

    Painting paint(TimeView.Range range, Map<Line, Trace> traces) {
        List<Line> lines = spec.lines().reversed().stream()
                .filter(line -> !hidden.contains(line))
                .toList();
        Scale scale = scaleFor(lines.stream().map(traces::get).toList());
        raster.clear();
        if (scale == null) {
            raster.rule(floor(), rgb(Ink.GRID));
        } else {
            scale.ticks().forEach(tick -> raster.rule(y(scale, tick), rgb(Ink.GRID)));
            lines.forEach(line -> draw(line, Objects.requireNonNull(traces.get(line)), range, scale));
        }
        return new Painting(spec, raster, scale, traces);
    }

    private @Nullable Scale scaleFor(List<Trace> traces) {
        double lowest = Double.POSITIVE_INFINITY;
        double highest = Double.NEGATIVE_INFINITY;
        for (Trace trace : traces) {
            for (int index = 0; index < trace.size(); index++) {
                double value = trace.value(index);
                highest = value > highest ? value : highest;
                lowest = value > 0 && value < lowest ? value : lowest;
            }
        }
        if (highest < 0) {
            return null;
        }
        int steps = Math.clamp((int) (raster.height / density / 20), 1, 5);
        if (spec.unit() == Metric.Unit.COUNT || highest == 0) {
            return Scale.linear(Math.max(highest, 2), steps, true);
        }
        return Scale.logarithmic(Math.max(lowest, ONE_MICROSECOND), Math.max(highest, ONE_MICROSECOND), steps);
    }

    private void draw(Line line, Trace trace, TimeView.Range range, Scale scale) {
        var xs = new float[trace.size()];
        var ys = new float[trace.size()];
        for (int index = 0; index < xs.length; index++) {
            xs[index] = (float) (range.shareOf(trace.time(index)) * (raster.width - 1));
            ys[index] = y(scale, trace.value(index));
        }
        int rgb = rgb(line.ink());
        Look look = line.look();
        if (look == Look.BARS) {
            float thickness = (float) Math.clamp(600.0 * raster.width / range.span(), 2 * density, 7 * density);
            for (int index = 0; index < xs.length; index++) {
                if (trace.value(index) > 0) {
                    raster.bar(xs[index], thickness, Math.min(ys[index], floor() - 3), floor(), rgb);
                }
            }
            return;
        }
        raster.trace(xs, ys, look == Look.DASHED);
        if (look == Look.AREA || look == Look.SHADE) {
            raster.fillBelow(rgb, look == Look.AREA ? 0.16 : 0.11, floor());
        }
        if (look != Look.SHADE) {
            boolean faint = look == Look.FAINT;
            raster.stroke(
                    rgb,
                    faint ? 0.75 : 1,
                    (float) (density * (faint ? 1 : 1.5)),
                    look == Look.DASHED ? (int) (4 * density) : 0);
        }
    }

    private float y(Scale scale, double value) {
        return (float) (floor() - scale.share(value) * (floor() - MARGIN * density));
    }

    private float floor() {
        return (float) (raster.height - MARGIN * density);
    }

    private int rgb(Ink ink) {
        return Objects.requireNonNull(colors.get(ink));
    }
}
