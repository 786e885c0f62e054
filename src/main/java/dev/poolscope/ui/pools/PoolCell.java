package dev.poolscope.ui.pools;

import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.ui.chart.Colors;
import java.util.function.BiConsumer;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.TableCell;
import javafx.scene.layout.Pane;
import javafx.scene.text.Text;

/**
 * A cell that follows its line, so that only the cells in view work on a tick. What changes is drawn by unmanaged
 * nodes: a cell's own text would make the table rebuild and restyle every row.
 */
final class PoolCell extends TableCell<TableLine, TableLine> {
    private final Text text = new Text();
    private final Pane anchor = new Pane(text);

    /** The nodes' origin is where the cell aligns its content, half-way up. */
    PoolCell(BiConsumer<PoolCell, PoolRow> fill, Node... nodes) {
        text.setTextOrigin(VPos.CENTER);
        text.setY(PoolColumns.FIRST_LINE);
        anchor.getChildren().addAll(nodes);
        anchor.getChildren().forEach(node -> node.setManaged(false));
        anchor.setMinSize(1, 1);
        anchor.setMaxSize(1, 1);
        anchor.setOpacity(0);
        setGraphic(anchor);
        Runnable refill = () -> {
            TableLine line = getItem();
            anchor.setOpacity(line == null ? 0 : 1);
            if (line == null) {
                setAccessibleText(null);
            } else {
                fill.accept(this, line.row());
            }
        };
        itemProperty().addListener((_, before, now) -> TableLine.follow(before, now, refill));
    }

    void write(String content, Ink ink, double x) {
        text.setText(content);
        text.setFill(Colors.of(ink));
        text.setTranslateX(x);
        setAccessibleText(content);
    }

    void writeRightAligned(String content, Ink ink) {
        text.setText(content);
        write(content, ink, -Math.ceil(text.getLayoutBounds().getWidth()));
    }
}
