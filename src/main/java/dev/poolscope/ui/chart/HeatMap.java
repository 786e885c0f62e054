package dev.poolscope.ui.chart;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.input.KeyEvent;
import javafx.scene.text.TextAlignment;

/** A grid of tiles that all fit in view, each shaded by how hot it is. */
public final class HeatMap extends CanvasChart {
    private static final double ASPECT = 1.9;
    private static final double TALLEST = 56;
    private static final double CHARACTER_WIDTH = 6.3;

    private final ObjIntConsumer<Boolean> picker;
    private List<Tile> tiles = List.of();
    private int columns = 1;
    private double tileWidth = 1;
    private double tileHeight = 1;
    private int cursor;

    /** Heat runs from 0 to 1. The value is written on tiles that have room; the detail shows on pointing. */
    public record Tile(String name, String value, String detail, Ink ink, double heat, boolean selected) {}

    /** The picker gets whether to add to the selection, and the tile's index. */
    public HeatMap(String title, Map<Ink, String> legend, ObjIntConsumer<Boolean> picker) {
        super(title);
        this.picker = picker;
        setLegend(new TreeMap<>(legend)
                .entrySet().stream()
                        .map(entry -> new LegendEntry(entry.getValue(), entry.getKey(), StripSpec.Look.BARS))
                        .toList());
        setFocusTraversable(true);
        setOnKeyPressed(this::press);
        canvas().setOnMouseClicked(click -> {
            requestFocus();
            pick(indexAt(click.getX(), click.getY()), click.isShortcutDown() || click.isShiftDown());
        });
    }

    public void show(List<Tile> newTiles) {
        tiles = List.copyOf(newTiles);
        redraw();
    }

    @Override
    boolean isEmpty() {
        return tiles.isEmpty();
    }

    @Override
    void draw(GraphicsContext graphics, double width, double height) {
        columns = Math.max(3, (int) Math.round(Math.sqrt(tiles.size() * width / Math.max(1, height) / ASPECT)));
        tileWidth = Math.floor(width / columns);
        tileHeight = Math.min(TALLEST, Math.floor(height / Math.ceilDiv(tiles.size(), columns)));
        double gap = tileHeight > 24 ? 3 : 1;
        for (int index = 0; index < tiles.size(); index++) {
            Tile tile = tiles.get(index);
            double x = index % columns * tileWidth;
            double y = Math.floorDiv(index, columns) * tileHeight;
            graphics.setFill(tile.ink().color(0.1 + 0.55 * tile.heat()));
            graphics.fillRect(x, y, tileWidth - gap, tileHeight - gap);
            if (tile.selected()) {
                graphics.setStroke(Ink.TEXT.color());
                graphics.setLineWidth(2);
                graphics.strokeRect(x + 1, y + 1, tileWidth - gap - 2, tileHeight - gap - 2);
            }
            if (tileHeight >= 22 && tileHeight < 36) {
                write(
                        graphics,
                        shortened(tile.name()),
                        x + 6,
                        y + (tileHeight - gap) / 2,
                        TextAlignment.LEFT,
                        Ink.TEXT);
            } else if (tileHeight >= 36) {
                double middle = y + (tileHeight - gap) / 2;
                write(graphics, shortened(tile.name()), x + 6, middle - 7, TextAlignment.LEFT, Ink.TEXT);
                write(graphics, shortened(tile.value()), x + 6, middle + 7, TextAlignment.LEFT, Ink.TEXT);
            }
        }
    }

    /** Keeps the end, which is where the names of many similar pools differ. */
    private String shortened(String text) {
        int room = Math.max(2, (int) ((tileWidth - 10) / CHARACTER_WIDTH));
        return text.length() <= room ? text : "…" + text.substring(text.length() - room + 1);
    }

    @Override
    Optional<String> describe(double x, double y) {
        int index = indexAt(x, y);
        return index < tiles.size()
                ? Optional.of(tiles.get(index).name() + "\n" + tiles.get(index).detail())
                : Optional.empty();
    }

    private int indexAt(double x, double y) {
        int row = (int) (y / Math.max(1, tileHeight));
        return row * columns + Math.min(columns - 1, (int) (x / Math.max(1, tileWidth)));
    }

    private void press(KeyEvent key) {
        int step = switch (key.getCode()) {
            case LEFT -> -1;
            case RIGHT -> 1;
            case UP -> -columns;
            case DOWN -> columns;
            default -> 0;
        };
        if (step != 0) {
            pick(cursor + step, key.isShiftDown());
            key.consume();
        }
    }

    private void pick(int index, boolean adding) {
        if (index >= 0 && index < tiles.size()) {
            cursor = index;
            picker.accept(adding, index);
        }
    }
}
