package dev.poolscope.ui.kit;

import dev.poolscope.util.CsvStyle;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.CheckBox;
import javafx.scene.layout.HBox;

/** The choice among the dialects of CSV. It starts on semicolons where this machine's spreadsheet expects them. */
public final class CsvStyleBox extends HBox {
    private final CheckBox spreadsheet = new CheckBox("Times for a spreadsheet");
    private final CheckBox semicolons = new CheckBox("Semicolons and decimal commas");
    private final ObservableValue<CsvStyle> style = Bindings.createObjectBinding(
            () -> CsvStyle.of(spreadsheet.isSelected(), semicolons.isSelected()),
            spreadsheet.selectedProperty(),
            semicolons.selectedProperty());

    public CsvStyleBox() {
        super(20);
        spreadsheet.setTooltip(
                Ui.tooltip("Local and to the second, which a spreadsheet reads as times and not as text"));
        semicolons.setTooltip(Ui.tooltip("For a spreadsheet that writes one and a half as 1,5"));
        spreadsheet.selectedProperty().subscribe(on -> semicolons.setSelected(on && semicolons.isSelected()));
        semicolons.selectedProperty().subscribe(on -> spreadsheet.setSelected(on || spreadsheet.isSelected()));
        semicolons.setSelected(DecimalFormatSymbols.getInstance(Locale.getDefault(Locale.Category.FORMAT))
                        .getDecimalSeparator()
                == ',');
        getChildren().addAll(spreadsheet, semicolons);
    }

    public ObservableValue<CsvStyle> chosen() {
        return style;
    }

    public CsvStyle style() {
        return style.getValue();
    }
}
