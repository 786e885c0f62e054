package dev.poolscope.ui.kit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.TraversalDirection;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The layer over the window in which sheets open, one upon the other. Nothing here blocks the FX thread. */
public final class Dialogs extends StackPane {
    private static final double MARGIN = 24;

    private final Notices notices;

    /** A sheet keeps clear of the notices that show when it opens. */
    public Dialogs(Notices notices) {
        this.notices = notices;
        setPickOnBounds(false);
        setMinSize(0, 0);
        sceneProperty()
                .flatMap(Scene::focusOwnerProperty)
                .addListener((_, before, _) -> Fx.later(() -> holdFocus(before)));
    }

    public boolean isShowing() {
        return !getChildren().isEmpty();
    }

    public void show(Sheet sheet) {
        Node focused = getScene().getFocusOwner();
        Region before = focusGuard();
        Region after = focusGuard();
        StackPane scrim = Ui.styled(new StackPane(before, sheet, after), "scrim");
        // Fixed from here on: a sheet that moved when a notice ran out would put another button under the pointer.
        double clearance = notices.getChildren().isEmpty() ? 0 : notices.prefHeight(notices.getWidth()) + MARGIN;
        scrim.setPadding(new Insets(MARGIN, MARGIN, MARGIN + clearance, MARGIN));
        scrim.setOnMouseClicked(click -> {
            if (sheet.isBare() && scrim.equals(click.getTarget())) {
                sheet.close();
            }
        });

        sheet.onClosed(() -> {
            boolean topmost = scrim.equals(getChildren().getLast());
            getChildren().remove(scrim);

            if (topmost && focused != null) {
                focused.requestFocus();
            }
        });
        getChildren().add(scrim);
        scrim.applyCss();
        scrim.layout();
        sheet.takeFocus(before);
    }

    /** Asks before something that cannot be taken back. */
    public void confirm(String title, String consequence, String verb, Runnable action) {
        show(new Sheet(title, Ui.paragraph(consequence))
                .confirm(verb, sheet -> {
                    sheet.close();
                    action.run();
                })
                .destructive());
    }

    /** {@code write} is told whether to replace the file, and is not called if the user declines to. */
    public void askIfExists(Sheet sheet, Path file, Supplier<Boolean> exists, Consumer<Boolean> write) {
        sheet.work(exists::get, found -> {
            if (found) {
                confirm(
                        "Replace the file?",
                        file + " exists, and what it holds will be lost.",
                        "Replace",
                        () -> write.accept(true));
            } else {
                write.accept(false);
            }
        });
    }

    /** Asks where to write a file, and again before replacing one. {@code write} runs off the FX thread. */
    public void saveFile(
            String title,
            String initial,
            String pattern,
            Consumer<Path> write,
            Consumer<Path> onDone,
            Node... options) {
        Field<Path> file = PathField.toSave("File", initial, pattern);
        VBox content = Ui.column(file);
        content.getChildren().addAll(options);
        show(new Sheet(title, content).width(600).confirm("Save", file.valid(), sheet -> {
            Path path = file.value();
            askIfExists(
                    sheet,
                    path,
                    () -> Files.exists(path),
                    _ -> sheet.finish(() -> write.accept(path), () -> onDone.accept(path)));
        }));
    }

    /** Cancels every open sheet, which also releases threads that wait for an answer. */
    public void closeAll() {
        lookupAll(".dialog-sheet").forEach(sheet -> ((Sheet) sheet).close());
    }

    /** Tab wraps around, and neither arrow keys nor the screen behind can take the focus out of a sheet. */
    private void holdFocus(@Nullable Node before) {
        if (!isShowing()) {
            return;
        }
        List<Node> layer = ((StackPane) getChildren().getLast()).getChildren();
        Node owner = getScene().getFocusOwner();
        if (layer.getFirst().equals(owner)) {
            layer.getLast().requestFocusTraversal(TraversalDirection.PREVIOUS);
        } else if (!isInTopSheet(owner) && before != null && isInTopSheet(before) && !before.isDisabled()) {
            before.requestFocus();
        } else if (!isInTopSheet(owner) || layer.getLast().equals(owner)) {
            layer.getFirst().requestFocusTraversal(TraversalDirection.NEXT);
        }
    }

    private boolean isInTopSheet(@Nullable Node node) {
        return node != null && (node.equals(getChildren().getLast()) || isInTopSheet(node.getParent()));
    }

    /** Tab stops at both ends of a sheet, which keep the focus from leaving it. */
    private static Region focusGuard() {
        var guard = new Region();
        guard.setManaged(false);
        guard.setFocusTraversable(true);
        return guard;
    }
}
