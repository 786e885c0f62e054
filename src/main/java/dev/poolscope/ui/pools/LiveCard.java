package dev.poolscope.ui.pools;

import dev.poolscope.ui.kit.Ui;
import javafx.geometry.Insets;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;

/**
 * A card whose content changes on every tick. To redraw a node, JavaFX clears its area with the scene's fill and paints
 * the backgrounds of all its ancestors, but skips siblings that lie under something opaque. So the card is the content's
 * sibling, the content claims to be opaque without painting, and the scene is filled with the card's colour.
 */
final class LiveCard extends StackPane {
    LiveCard(Region content, Insets margin) {
        Region card = Ui.card();
        card.backgroundProperty().addListener((_, _, background) -> {
            if (background != null && getScene() != null) {
                getScene().setFill(background.getFills().getLast().getFill());
            }
        });
        setMargin(Ui.styled(content, "live"), margin);
        getChildren().addAll(card, content);
    }
}
