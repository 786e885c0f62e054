package dev.poolscope.bench;

import java.util.concurrent.CompletableFuture;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.control.Label;
import javafx.stage.Stage;

/** The least that a JavaFX window of Poolscope's size can cost: one label that changes once a second. */
public final class BareWindow {
    private BareWindow() {}

    public static void main(String[] arguments) throws InterruptedException {
        var label = new CompletableFuture<Label>();
        Platform.startup(() -> {
            label.complete(new Label());
            var stage = new Stage();
            stage.setScene(new Scene(label.join(), 1440, 900));
            stage.show();
        });
        for (long second = 0; ; second++) {
            String text = String.valueOf(second);
            Platform.runLater(() -> label.join().setText(text));
            Thread.sleep(1_000);
        }
    }
}
