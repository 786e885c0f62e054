package dev.poolscope.ui.kit;

import dev.poolscope.model.Fault;
import java.time.Duration;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/**
 * Short answers to what the user just did, above the status bar. They lie over any open sheet's scrim, so that they can
 * be read, and the screen gives way to them through {@link #room}.
 */
public final class Notices extends VBox {
    private static final int MOST = 2;

    public Notices() {
        setMaxHeight(USE_PREF_SIZE);
    }

    /** An empty region that is always as high as the notices. */
    public Region room() {
        var room = new Region();
        room.minHeightProperty().bind(heightProperty());
        return room;
    }

    public void done(String text) {
        show(Tone.GOOD, text);
    }

    public void fail(Fault fault) {
        show(Tone.DANGER, fault.message());
    }

    /** Good news goes soon, unless it has a button. Any button also dismisses the notice. */
    public void show(Tone tone, String text, Node... buttons) {
        Label message = Ui.grow(Ui.paragraph(text));
        message.setMaxWidth(Double.MAX_VALUE);
        HBox notice = tone.paint(Ui.styled(new HBox(tone.paint(Ui.icon(tone.icon())), message), "notice"));
        Runnable dismiss = () -> getChildren().remove(notice);
        notice.getChildren().addAll(buttons);
        notice.getChildren().add(Ui.iconButton("Dismiss", Feather.X, () -> {}));
        notice.addEventHandler(ActionEvent.ACTION, _ -> dismiss.run());
        notice.setUserData(text);
        getChildren().removeIf(earlier -> text.equals(earlier.getUserData()));
        if (getChildren().size() == MOST) {
            getChildren().removeFirst();
        }
        getChildren().add(notice);
        boolean brief = buttons.length == 0 && (tone == Tone.GOOD || tone == Tone.INFO);
        Fx.after(Duration.ofSeconds(brief ? 6 : 20), dismiss);
    }

    public void clear() {
        getChildren().clear();
    }
}
