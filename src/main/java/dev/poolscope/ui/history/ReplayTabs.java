package dev.poolscope.ui.history;

import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.sessions.SessionsView;
import dev.poolscope.ui.time.TimePane;
import dev.poolscope.util.Fault;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.geometry.Insets;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Tab;
import javafx.scene.layout.VBox;

/** The tabs of a replay that show a live screen's view over the recording. */
final class ReplayTabs {
    private ReplayTabs() {}

    static Tab time(ScreenContext context, ReplayViewModel replay) {
        var pane = new TimePane(context, replay.time);
        pane.fallBackOn(replay.histories.code());
        var tab = new Tab("Time", pane.view());
        whileSelected(
                tab,
                () -> pane.show(replay.histories.time(), replay.recording.members(replay.selected.get())),
                replay.selected,
                replay.time.rangeProperty());
        return tab;
    }

    /** A hidden tab reads nothing from the disk. */
    private static void whileSelected(Tab tab, Runnable show, Observable... changing) {
        Stream.concat(Stream.of(tab.selectedProperty()), Stream.of(changing))
                .forEach(one -> one.subscribe(() -> {
                    if (tab.isSelected()) {
                        show.run();
                    }
                }));
    }

    static Tab server(ReplayViewModel replay, Consumer<Fault> onFault) {
        if (replay.servers.isEmpty()) {
            return serverTab(Ui.column(Ui.muted("This recording has no server's sessions.")));
        }
        var view = new SessionsView(onFault);
        var chooser = Ui.named(new ComboBox<String>(), "Recorded server");
        chooser.getItems().setAll(replay.servers);
        chooser.setValue(replay.servers.getFirst());
        Ui.show(chooser, replay.servers.size() > 1);
        Tab tab = serverTab(new VBox(6, chooser, view));
        whileSelected(
                tab,
                () -> view.show(replay.histories.sessions(), chooser.getValue(), replay.time.range()),
                chooser.valueProperty(),
                replay.time.rangeProperty());
        return tab;
    }

    private static Tab serverTab(VBox content) {
        content.setPadding(new Insets(6, 0, 0, 0));
        var tab = new Tab("Server", content);
        tab.setId("replay-server");
        return tab;
    }
}
