package dev.poolscope.ui.history;

import dev.poolscope.history.CsvStyle;
import javafx.scene.control.CheckBox;

/** The choice between the two dialects of CSV. */
public final class CsvStyleBox extends CheckBox {
    public CsvStyleBox() {
        super("Semicolons and decimal commas");
    }

    public CsvStyle style() {
        return isSelected() ? CsvStyle.SEMICOLON : CsvStyle.STANDARD;
    }
}
