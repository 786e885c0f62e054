package dev.poolscope.ui.chart;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.shape.StrokeLineJoin;
import javafx.scene.text.TextAlignment;

/** Lines over any number, with their spread and with guides. Axes start at zero unless they are logarithmic. */
public final class XyChart extends CanvasChart {
    private static final double LEFT = 56;
    private static final double RIGHT = 18;
    private static final double TOP = 8;
    private static final int MOST_DOTS = 48;

    private final Axis xAxis;
    private final Axis yAxis;
    private List<Series> series = List.of();
    private List<Guide> guides = List.of();
    private Scale xScale = Scale.linear(1, 1, true);
    private Scale yScale = xScale;
    private double right;
    private double bottom;

    /** A NaN {@code y} is a gap; {@code low} and {@code high} are its spread. */
    public record Point(double x, double y, double low, double high) {
        public Point(double x, double y) {
            this(x, y, y, y);
        }
    }

    /** Points are in the order of their x. A short series gets a dot on each. */
    public record Series(String name, Ink ink, List<Point> points) {}

    /** A dashed line where {@code from} equals {@code to}, and otherwise a shaded band. */
    public record Guide(boolean onX, double from, double to, String label, Ink ink) {
        public static Guide atX(double x, String label, Ink ink) {
            return new Guide(true, x, x, label, ink);
        }

        public static Guide atY(double y, String label, Ink ink) {
            return new Guide(false, y, y, label, ink);
        }

        public static Guide betweenX(double from, double to, String label, Ink ink) {
            return new Guide(true, from, to, label, ink);
        }
    }

    public XyChart(String title, Axis xAxis, Axis yAxis) {
        super(title);
        this.xAxis = xAxis;
        this.yAxis = yAxis;
    }

    public void show(List<Series> newSeries, List<Guide> newGuides) {
        series = List.copyOf(newSeries);
        guides = List.copyOf(newGuides);
        setLegend(series.stream()
                .filter(line -> !line.name().isEmpty())
                .map(line -> new LegendEntry(line.name(), line.ink(), StripSpec.Look.LINE))
                .toList());
        redraw();
    }

    @Override
    boolean isEmpty() {
        return points().findAny().isEmpty();
    }

    @Override
    void draw(GraphicsContext graphics, double width, double height) {
        right = width - RIGHT;
        bottom = height - (xAxis.title().isEmpty() ? 20 : 36);
        xScale = xAxis.scale(extent(true, points().mapToDouble(Point::x)), Math.max(2, (int) (width / 60)));
        yScale = yAxis.scale(
                extent(false, points().flatMapToDouble(point -> DoubleStream.of(point.low(), point.y(), point.high()))),
                Math.clamp((int) (bottom / 26), 2, 7));
        for (double tick : yScale.ticks()) {
            rule(graphics, LEFT, y(tick), right, y(tick), Ink.GRID, false);
            write(graphics, yAxis.format().apply(tick), LEFT - 7, y(tick), TextAlignment.RIGHT, Ink.MUTED);
        }
        for (double tick : xScale.ticks()) {
            write(graphics, xAxis.format().apply(tick), x(tick), bottom + 12, TextAlignment.CENTER, Ink.MUTED);
        }
        write(graphics, xAxis.title(), (LEFT + right) / 2, bottom + 28, TextAlignment.CENTER, Ink.MUTED);
        guides.forEach(guide -> drawGuide(graphics, guide));
        series.reversed().forEach(line -> drawSeries(graphics, line));
    }

    private void drawGuide(GraphicsContext graphics, Guide guide) {
        if (!guide.onX()) {
            rule(graphics, LEFT, y(guide.from()), right, y(guide.from()), guide.ink(), true);
            write(graphics, guide.label(), right, Math.max(TOP, y(guide.from()) - 9), TextAlignment.RIGHT, guide.ink());
            return;
        }
        double x = x(guide.to());
        boolean band = guide.from() != guide.to();
        if (band) {
            graphics.setFill(guide.ink().color(0.1));
            graphics.fillRect(x(guide.from()), TOP, x - x(guide.from()), bottom - TOP);
        } else {
            rule(graphics, x, TOP, x, bottom, guide.ink(), true);
        }
        boolean flip = x > right - 110;
        write(
                graphics,
                guide.label(),
                x + (flip ? -6 : 6),
                bottom - (band ? 24 : 10),
                flip ? TextAlignment.RIGHT : TextAlignment.LEFT,
                guide.ink());
    }

    private void drawSeries(GraphicsContext graphics, Series line) {
        graphics.setStroke(line.ink().color(0.55));
        graphics.setFill(line.ink().color());
        graphics.setLineWidth(1.2);
        for (Point point : line.points()) {
            double x = x(point.x());
            if (point.high() > point.low()) {
                graphics.strokeLine(x, y(point.low()), x, y(point.high()));
                graphics.strokeLine(x - 3, y(point.low()), x + 3, y(point.low()));
                graphics.strokeLine(x - 3, y(point.high()), x + 3, y(point.high()));
            }
            if (line.points().size() <= MOST_DOTS && !Double.isNaN(point.y())) {
                graphics.fillOval(x - 3, y(point.y()) - 3, 6, 6);
            }
        }
        graphics.setStroke(line.ink().color());
        graphics.setLineWidth(1.7);
        graphics.setLineJoin(StrokeLineJoin.ROUND);
        graphics.beginPath();
        boolean joined = false;
        for (Point point : line.points()) {
            boolean known = !Double.isNaN(point.y());
            if (known && joined) {
                graphics.lineTo(x(point.x()), y(point.y()));
            } else if (known) {
                graphics.moveTo(x(point.x()), y(point.y()));
            }
            joined = known;
        }
        graphics.stroke();
    }

    @Override
    Optional<String> describe(double mouseX, double mouseY) {
        return points().min(Comparator.comparingDouble(point -> Math.abs(x(point.x()) - mouseX)))
                .map(nearest -> {
                    var text = new StringJoiner("\n")
                            .add((xAxis.title() + " " + xAxis.format().apply(nearest.x())).strip());
                    for (Series line : series) {
                        line.points().stream()
                                .filter(point -> point.x() == nearest.x())
                                .forEach(point -> text.add((line.name() + "  " + valueOf(point)).strip()));
                    }
                    return text.toString();
                });
    }

    private String valueOf(Point point) {
        String value = yAxis.format().apply(point.y());
        return point.high() > point.low()
                ? value + " (" + yAxis.format().apply(point.low()) + " to "
                        + yAxis.format().apply(point.high()) + ")"
                : value;
    }

    private Stream<Point> points() {
        return series.stream().flatMap(line -> line.points().stream());
    }

    private double[] extent(boolean onX, DoubleStream values) {
        return DoubleStream.concat(
                        values,
                        guides.stream().filter(guide -> guide.onX() == onX).mapToDouble(Guide::to))
                .toArray();
    }

    private double x(double value) {
        return LEFT + xScale.share(value) * (right - LEFT);
    }

    private double y(double value) {
        return bottom - yScale.share(value) * (bottom - TOP);
    }
}
