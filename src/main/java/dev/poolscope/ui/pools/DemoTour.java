package dev.poolscope.ui.pools;

import dev.poolscope.demo.DemoService;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.List;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Under the demo's pools: the questions that a new user should try first, each a link to its answer. */
final class DemoTour {
    private DemoTour() {}

    static Node of(ScreenContext context, PoolList list, PoolDetail detail) {
        Runnable showService = () -> {
            context.showPool(DemoService.SERVICE);
            list.unfold(DemoService.SERVICE);
        };
        VBox card = Ui.styled(new VBox(4), "tour");
        card.getChildren()
                .addAll(List.of(
                        Ui.row(
                                Ui.heading("Try these first"),
                                Ui.spacer(),
                                Ui.iconButton("Close these suggestions", Feather.X, () -> Ui.show(card, false))),
                        step("Which replica of storefront is slow?", "Replicas", () -> {
                            showService.run();
                            detail.showCharts();
                        }),
                        step("Which code and SQL hold its connections?", "Time", () -> {
                            showService.run();
                            detail.showTime();
                        }),
                        step("Would a larger pool end orders' queue?", "What if", () -> {
                            context.showPool(PoolId.hosted("orders"));
                            detail.showCharts();
                            detail.focusSize();
                        }),
                        step(
                                "Who uses the database, and who waits?",
                                "Server",
                                () -> context.showServer(DemoService.SERVER))));
        card.setMinHeight(Region.USE_PREF_SIZE);
        VBox.setMargin(card, new Insets(6, 7, 1, 7));
        return card;
    }

    private static Node step(String question, String place, Runnable go) {
        var link = Ui.rigid(new Hyperlink(question));
        link.setOnAction(_ -> go.run());
        return Ui.row(link, Ui.spacer(), Ui.caption(place));
    }
}
