package dev.poolscope.ui.workload;

import dev.poolscope.load.BuiltIn;
import dev.poolscope.load.Pace;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.BadInputException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;

/** The drop-down lists and fields of the Load and Sizing screens. */
public final class Pickers {
    private Pickers() {}

    static <T> ComboBox<T> of(Function<T, String> label) {
        var box = new ComboBox<T>();
        box.setMaxWidth(Double.MAX_VALUE);
        box.setConverter(new StringConverter<>() {
            @Override
            public String toString(@Nullable T item) {
                return item == null ? "" : label.apply(item);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException("The list is not editable");
            }
        });
        return box;
    }

    public static <T> ComboBox<T> of(Choice<T> choice, Function<T, String> label) {
        ComboBox<T> box = of(label);
        box.setItems(choice.options);
        box.valueProperty().bindBidirectional(choice.chosen());
        return box;
    }

    public static ComboBox<Optional<BuiltIn>> workload(WorkloadViewModel draft) {
        ComboBox<Optional<BuiltIn>> box =
                of(choice -> choice.map(BuiltIn::label).orElse("My scripts"));
        Arrays.stream(BuiltIn.values()).map(Optional::of).forEach(box.getItems()::add);
        box.getItems().add(Optional.empty());
        box.valueProperty().bindBidirectional(draft.builtIn);
        return box;
    }

    /** Shown only for the user's own scripts. */
    public static CheckBox allowWrites(WorkloadViewModel draft) {
        var writes = new CheckBox("Allow writes");
        writes.setTooltip(Ui.tooltip("Without this, scripts run in read-only transactions."));
        writes.selectedProperty().bindBidirectional(draft.allowWrites);
        draft.builtIn.subscribe(chosen -> Ui.show(writes, chosen.isEmpty()));
        return writes;
    }

    public static Field<Double> rate(String initial) {
        return Field.of(
                "Per second", initial, typed -> Pace.Rate.steady(number(typed)).perSecond());
    }

    /** Reads a rate or another number that may have decimals. */
    public static double number(String typed) {
        if (!typed.strip().matches("\\d{1,9}(\\.\\d{1,6})?")) {
            throw new BadInputException("Enter a number, such as 500 or 0.5.");
        }
        return Double.parseDouble(typed.strip());
    }
}
