package dev.poolscope.ui.workload;

import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import javafx.scene.control.Button;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

/** Stands in for a view that needs a hosted pool. A server that is being watched may be production, so it comes second. */
public final class NoHostedPool extends StackPane {
    private final ScreenContext context;
    private final Button onKnownServer;

    public NoHostedPool(ScreenContext context) {
        this.context = context;
        onKnownServer = Ui.button(
                "Host a pool on a connected one…", () -> context.actions().run(ActionId.NEW_POOL));
        getChildren()
                .add(new EmptyState(
                        Feather.ZAP,
                        "Choose a database for the load",
                        "Poolscope runs load through a pool of its own, never through an application's.",
                        Ui.primary(Ui.button(
                                "Connect a test database…",
                                () -> context.actions().run(ActionId.CONNECT_FOR_LOAD))),
                        onKnownServer));
        Ui.grow(this);
        update();
    }

    public void update() {
        Ui.show(onKnownServer, !context.workspace().current().servers().isEmpty());
    }
}
