package dev.poolscope.ui.workload;

import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

/** Stands in for a view that needs a hosted pool, and offers the step that is missing. */
public final class NoHostedPool extends StackPane {
    private final ScreenContext context;
    private final EmptyState unconnected;
    private final EmptyState connected;

    public NoHostedPool(ScreenContext context) {
        this.context = context;
        unconnected = state("Connect a database, then host a pool on it.", "Connect a database…", ActionId.CONNECT);
        connected = state("It never sends load through an application's pool.", "Host a pool…", ActionId.NEW_POOL);
        getChildren().addAll(unconnected, connected);
        Ui.grow(this);
        update();
    }

    public void update() {
        Ui.show(connected, !context.workspace().current().servers().isEmpty());
        Ui.show(unconnected, !connected.isVisible());
    }

    private EmptyState state(String advice, String verb, ActionId action) {
        return new EmptyState(
                Feather.ZAP,
                "Load needs a hosted pool",
                "Poolscope runs load through a HikariCP pool of its own. " + advice,
                Ui.primary(Ui.button(verb, () -> context.actions().run(action))));
    }
}
