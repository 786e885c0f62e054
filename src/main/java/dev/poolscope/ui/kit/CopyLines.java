package dev.poolscope.ui.kit;

import dev.poolscope.pool.PoolConfig;
import dev.poolscope.workspace.ConfigFormat;
import java.util.Map;
import java.util.function.Supplier;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import org.kordamp.ikonli.feather.Feather;

/** A button that copies sizes as the lines of an application's configuration. */
public final class CopyLines extends MenuButton {
    /** The pools, by name, are asked for as the menu opens, and their libraries decide what it offers. */
    public CopyLines(Notices notices, Supplier<Map<String, PoolConfig>> pools) {
        super("Copy lines", Ui.icon(Feather.COPY));
        setMinWidth(USE_PREF_SIZE);
        setOnShowing(_ -> {
            getItems().clear();
            ConfigFormat.linesFor(pools.get()).forEach((format, lines) -> {
                var item = new MenuItem(format.label());
                item.setOnAction(_ -> {
                    Ui.copy(lines);
                    notices.done("Copied the lines for " + format.label() + ".");
                });
                getItems().add(item);
            });
        });
    }
}
