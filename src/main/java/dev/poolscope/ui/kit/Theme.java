package dev.poolscope.ui.kit;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.Objects;
import javafx.application.Application;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableBooleanValue;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.text.Font;
import javafx.util.Subscription;

/** Light or dark. It is static because JavaFX has one user-agent stylesheet per process. */
public final class Theme {
    public static final String FONT = "Inter";

    private static final ObjectProperty<Choice> CHOICE = new SimpleObjectProperty<>(Choice.SYSTEM);
    private static final BooleanBinding DARK = Bindings.createBooleanBinding(
            () -> CHOICE.get() == Choice.SYSTEM
                    ? Platform.getPreferences().getColorScheme() == ColorScheme.DARK
                    : CHOICE.get() == Choice.DARK,
            CHOICE,
            Platform.getPreferences().colorSchemeProperty());

    static {
        Font.loadFont(resource("Inter-Regular.otf"), 13);
        Font.loadFont(resource("Inter-SemiBold.otf"), 13);
    }

    public enum Choice {
        SYSTEM,
        LIGHT,
        DARK
    }

    private Theme() {}

    public static ObjectProperty<Choice> choice() {
        return CHOICE;
    }

    public static ObservableBooleanValue dark() {
        return DARK;
    }

    /** Styles the scene, and keeps it in step with the choice until unsubscribed. */
    public static Subscription install(Scene scene) {
        return DARK.subscribe(dark -> {
            var base = dark ? new PrimerDark() : new PrimerLight();
            Application.setUserAgentStylesheet(base.getUserAgentStylesheetBSS());
            scene.getStylesheets().setAll(resource(dark ? "dark.css" : "light.css"), resource("poolscope.css"));
        });
    }

    /** The program's icon, 32, 64 or 256 pixels wide. */
    public static Image logo(int size) {
        return new Image(resource("poolscope-" + size + ".png"));
    }

    /** The icon at any size, still sharp at twice the scale. */
    public static ImageView logoView(double size) {
        var view = new ImageView(logo(size > 32 ? 256 : 64));
        view.setFitWidth(size);
        view.setFitHeight(size);
        return view;
    }

    private static String resource(String name) {
        return Objects.requireNonNull(Theme.class.getResource(name), name).toExternalForm();
    }
}
