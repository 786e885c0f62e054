package dev.poolscope.ui.pools;

import dev.poolscope.monitor.chart.Ink;
import dev.poolscope.pool.PoolState;
import dev.poolscope.ui.chart.Colors;
import dev.poolscope.ui.kit.StateMark;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A row's name, and under it its state. That line runs on under the numbers, so that no column has to give way. */
final class NameCell {
    /** The room for a chevron, and the indent of a replica. */
    static final double INDENT = 20;

    private static final double LINE = 18;
    private static final double PADDING = 12;

    private final PoolListViewModel rows;
    private final ObservableValue<Number> tableWidth;
    private final FontIcon chevron = Ui.styled(new FontIcon(Feather.CHEVRON_RIGHT), "fold");
    private final Label name = new Label();
    private final StateMark mark = new StateMark();
    private final Label state = Ui.rigid(Ui.caption(""));
    private final Label note = Ui.caption("");
    private final HBox caption = Ui.row(mark, state, note);
    private final PoolCell cell = new PoolCell(this::fill, chevron, name, caption);

    NameCell(PoolListViewModel rows, ObservableValue<Number> tableWidth) {
        this.rows = rows;
        this.tableWidth = tableWidth;
        // The names of similar pools differ at their ends.
        name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
        name.setLayoutY(-LINE);
        caption.setSpacing(5);
        chevron.setLayoutY(6);
        Ui.tooltipWhenCut(name);
        Ui.tooltipWhenCut(note);
        cell.widthProperty().subscribe(this::resize);
        // A cell's skin clips it to its column.
        cell.skinProperty().subscribe(() -> cell.setClip(null));
    }

    PoolCell cell() {
        return cell;
    }

    private void fill(PoolCell it, PoolRow row) {
        boolean folds = row.isGroup() || row.folds();
        chevron.setOpacity(folds ? 1 : 0);
        if (folds) {
            chevron.setIconCode(rows.isCollapsed(row) ? Feather.CHEVRON_RIGHT : Feather.CHEVRON_DOWN);
        }
        name.setText(rows.label(row));
        PoolState now = row.state();
        mark.set(now);
        mark.setFill(Colors.of(now == PoolState.HEALTHY ? Ink.TEAL : PoolColumns.inkOf(now)));
        state.setText(row.stateLabel());
        Tone.set(state, now.compareTo(PoolState.FINDING) <= 0 ? Tone.of(now) : null);
        String text = rows.note(row);
        note.setText(text.isEmpty() ? "" : "· " + text);
        Tone.set(note, row.odd().isPresent() ? Tone.WARNING : null);
        name.setLayoutX(row.parent().isPresent() ? 2 * INDENT : rows.hasFolds() ? INDENT : 0);
        resize();
        it.setAccessibleText(Totals.sentence(name.getText(), state.getText(), text));
    }

    private void resize() {
        double x = name.getLayoutX();
        name.resize(Math.max(0, cell.getWidth() - PADDING - x), LINE);
        caption.resizeRelocate(x, 0, Math.max(0, tableWidth.getValue().doubleValue() - 2 * PADDING - x), LINE);
    }
}
