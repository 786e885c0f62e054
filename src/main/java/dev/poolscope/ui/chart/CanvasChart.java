package dev.poolscope.ui.chart;

import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Ui;
import java.util.List;
import java.util.Optional;
import javafx.beans.InvalidationListener;
import javafx.beans.WeakInvalidationListener;
import javafx.geometry.Pos;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.Region;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;

/** What the charts of results share: a title, a legend, a canvas that follows size and theme, and a read-out. */
abstract class CanvasChart extends Region {
    private static final Font FONT = Font.font(Theme.FONT, 11);
    private static final double HEADER = 26;

    private final Canvas canvas = new Canvas();
    private final Label title;
    private final FlowPane legend = new FlowPane(12, 2);
    private final Label readout = Ui.styled(new Label(), "chart-readout");
    private final InvalidationListener onTheme = _ -> redraw();
    private String whenEmpty = "";
    private boolean outdated;
    private double pointedX;
    private double pointedY;

    CanvasChart(String name) {
        title = Ui.styled(new Label(name), "strip-title");
        legend.setAlignment(Pos.TOP_RIGHT);
        readout.setVisible(false);
        readout.setManaged(false);
        readout.setMouseTransparent(true);
        canvas.setManaged(false);
        canvas.setOnMouseMoved(mouse -> read(mouse.getX(), mouse.getY()));
        canvas.setOnMouseExited(_ -> readout.setVisible(false));
        getChildren().addAll(canvas, title, legend, readout);
        getStyleClass().add("chart-strips");
        setAccessibleText(name);
        setMinSize(200, 110);
        setPrefSize(400, 220);
        Theme.dark().addListener(new WeakInvalidationListener(onTheme));
        Ui.grow(this);
    }

    abstract boolean isEmpty();

    abstract void draw(GraphicsContext graphics, double width, double height);

    /** What is at this place of the canvas, in words. */
    abstract Optional<String> describe(double x, double y);

    /** What to say while there is no data. */
    public final void setWhenEmpty(String text) {
        whenEmpty = text;
        redraw();
    }

    final Canvas canvas() {
        return canvas;
    }

    final void setLegend(List<LegendEntry> entries) {
        legend.getChildren().setAll(entries);
    }

    final void redraw() {
        legend.getChildren().forEach(entry -> ((LegendEntry) entry).recolor());
        outdated = true;
        requestLayout();
    }

    static void write(GraphicsContext graphics, String text, double x, double y, TextAlignment alignment, Ink ink) {
        graphics.setFill(ink.color());
        graphics.setTextAlign(alignment);
        graphics.fillText(text, Math.rint(x), Math.rint(y));
    }

    /** A crisp horizontal or vertical line. */
    static void rule(GraphicsContext graphics, double x0, double y0, double x1, double y1, Ink ink, boolean dashed) {
        graphics.setStroke(ink.color());
        graphics.setLineWidth(1);
        graphics.setLineDashes(dashed ? 4 : 0);
        graphics.strokeLine(Math.floor(x0) + 0.5, Math.floor(y0) + 0.5, Math.floor(x1) + 0.5, Math.floor(y1) + 0.5);
        graphics.setLineDashes(0);
    }

    private void read(double x, double y) {
        pointedX = x;
        pointedY = y;
        Optional<String> text = isEmpty() ? Optional.empty() : describe(x, y);
        readout.setVisible(text.isPresent());
        readout.setText(text.orElse(""));
        readout.autosize();
        double left = x + 14 + readout.getWidth() > getWidth() ? x - 14 - readout.getWidth() : x + 14;
        readout.relocate(
                Math.max(0, left), Math.max(0, Math.min(y + canvas.getLayoutY(), getHeight() - readout.getHeight())));
    }

    @Override
    protected final void layoutChildren() {
        title.autosize();
        double room = Math.max(0, getWidth() - title.getWidth() - 12);
        legend.resizeRelocate(title.getWidth() + 12, 0, room, legend.prefHeight(room));
        double top = Math.max(HEADER, legend.getHeight() + 6);
        double height = Math.max(0, getHeight() - top);
        if (!outdated && canvas.getWidth() == getWidth() && canvas.getHeight() == height) {
            return;
        }
        outdated = false;
        canvas.relocate(0, top);
        canvas.setWidth(getWidth());
        canvas.setHeight(height);
        GraphicsContext graphics = canvas.getGraphicsContext2D();
        graphics.clearRect(0, 0, getWidth(), height);
        graphics.setFont(FONT);
        graphics.setTextBaseline(VPos.CENTER);
        if (isEmpty()) {
            graphics.setFont(Font.font(Theme.FONT, 13));
            write(graphics, whenEmpty, getWidth() / 2, height / 2, TextAlignment.CENTER, Ink.MUTED);
        } else {
            draw(graphics, getWidth(), height);
        }
        if (readout.isVisible()) {
            read(pointedX, pointedY);
        }
    }
}
