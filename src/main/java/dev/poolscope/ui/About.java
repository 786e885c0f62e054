package dev.poolscope.ui;

import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Theme;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.workspace.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import javafx.scene.Node;
import javafx.scene.control.TextField;

/** The version, and where Poolscope keeps its files: what a bug report needs. */
final class About {
    private About() {}

    static void show(ScreenContext context) {
        String version =
                Objects.requireNonNullElse(About.class.getPackage().getImplementationVersion(), "(from source)");
        var content = Ui.column(Ui.row(
                Theme.logoView(32), Ui.muted("On Java " + Runtime.version() + ". Under the Apache License 2.0.")));
        var sheet = new Sheet("Poolscope " + version, content).width(560);
        context.dialogs().show(sheet);
        sheet.work(
                () -> List.of(Folders.logs(), Folders.data(), Folders.config()),
                folders -> content.getChildren()
                        .addAll(
                                folder("Log", folders.get(0)),
                                folder("Journal and recordings", folders.get(1)),
                                folder("Preferences", folders.get(2))));
    }

    private static Node folder(String label, Path path) {
        var text = new TextField(path.toString());
        text.setEditable(false);
        return Field.labelled(label, text);
    }
}
