package dev.poolscope.ui.pools;

import dev.poolscope.ui.kit.StatTile;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.pools.PoolDetailViewModel.Tile;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;

/** The row of seven metrics of the selected pools. */
final class MetricTiles {
    private static final Map<Tile, Tone> TONE_ABOVE_ZERO =
            Map.of(Tile.WAITING, Tone.WARNING, Tile.TIMEOUTS, Tone.DANGER);

    private final Map<Tile, StatTile> tiles = new EnumMap<>(Tile.class);
    private final HBox view;

    MetricTiles(Function<Tile, String> hints) {
        for (Tile tile : Tile.values()) {
            tiles.put(tile, new StatTile(tile.title));
            // The row's height is fixed before the first sample, so the detail line must be there from the start.
            Objects.requireNonNull(tiles.get(tile)).setDetail("");
            Tooltip hint = Ui.tooltip("");
            hint.setOnShowing(_ -> hint.setText(hints.apply(tile)));
            Tooltip.install(tiles.get(tile), hint);
        }
        view = Ui.columns(tiles.values().toArray(StatTile[]::new));
        view.setSpacing(6);
    }

    HBox view() {
        return view;
    }

    void show(PoolDetailViewModel model, boolean earlierBorrow) {
        tiles.forEach((tile, node) -> {
            double value = model.value(tile);
            node.set(tile.metric.format(value), value > 0 ? TONE_ABOVE_ZERO.get(tile) : null);
            node.setDetail(model.detail(tile, earlierBorrow));
        });
    }
}
