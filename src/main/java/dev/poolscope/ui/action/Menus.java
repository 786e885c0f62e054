package dev.poolscope.ui.action;

import dev.poolscope.ui.kit.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.RadioMenuItem;
import javafx.scene.control.SeparatorMenuItem;
import org.kordamp.ikonli.Ikon;

/** Menus that are filled as they open, so that they are never out of date. */
public final class Menus {
    private Menus() {}

    public static MenuButton button(String text, Ikon icon, Supplier<List<MenuItem>> items) {
        var button = new MenuButton(text, Ui.icon(icon));
        button.setMnemonicParsing(false);
        button.setOnShowing(_ -> button.getItems().setAll(items.get()));
        // JavaFX would go on serving the accelerators of a closed menu, behind the action table's back.
        button.setOnHidden(_ -> button.getItems().forEach(item -> item.setAccelerator(null)));
        return button;
    }

    public static MenuButton iconButton(String name, Ikon icon, Supplier<List<MenuItem>> items) {
        MenuButton button = Ui.styled(button("", icon, items), "icon-only", "quiet");
        button.setTooltip(Ui.tooltip(name));
        return Ui.rigid(Ui.named(button, name));
    }

    /** An item for each option, with a tick at the chosen one. */
    public static <T> List<MenuItem> oneOf(T[] options, T chosen, Function<T, Action> choosing) {
        return Stream.of(options)
                .<MenuItem>map(option -> {
                    Action action = choosing.apply(option);
                    var item = new RadioMenuItem(action.title());
                    item.setSelected(option.equals(chosen));
                    item.setOnAction(_ -> action.work().run());
                    return item;
                })
                .toList();
    }

    /** Joins sections with separators, leaving out the empty ones. */
    public static List<MenuItem> sections(List<List<MenuItem>> sections) {
        var items = new ArrayList<MenuItem>();
        for (List<MenuItem> section : sections) {
            if (!items.isEmpty() && !section.isEmpty()) {
                items.add(new SeparatorMenuItem());
            }
            items.addAll(section);
        }
        return items;
    }
}
