package dev.poolscope.ui.kit;

import atlantafx.base.theme.Styles;
import java.util.Map;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tooltip;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** Short ways to make text, buttons and boxes in the product's style. */
public final class Ui {
    private Ui() {}

    public static <N extends Node> N styled(N node, String... styleClasses) {
        node.getStyleClass().addAll(styleClasses);
        return node;
    }

    public static Label title(String text) {
        return styled(new Label(text), "page-title");
    }

    public static Label heading(String text) {
        return styled(new Label(text), "heading");
    }

    public static Label muted(String text) {
        return styled(new Label(text), "muted");
    }

    public static Label caption(String text) {
        return styled(new Label(text), "caption");
    }

    /** Text that wraps and is never cut short. */
    public static Label paragraph(String text) {
        return wrapped(new Label(text));
    }

    public static Label wrapped(Label label) {
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    public static Label chip(String text, Tone tone) {
        return rigid(tone.paint(styled(new Label(text), "chip")));
    }

    public static FontIcon icon(Ikon ikon) {
        return new FontIcon(ikon);
    }

    public static Button button(String text, Runnable action) {
        var button = rigid(new Button(text));
        button.setMnemonicParsing(false);
        button.setOnAction(_ -> action.run());
        return button;
    }

    public static Button button(String text, Ikon ikon, Runnable action) {
        Button button = button(text, action);
        button.setGraphic(icon(ikon));
        return button;
    }

    /** Marks the one button that a view is about. */
    public static Button primary(Button button) {
        return styled(button, Styles.ACCENT);
    }

    /** A button that shows only its icon; the name is its tooltip and what a screen reader says. */
    public static Button iconButton(String name, Ikon ikon, Runnable action) {
        Button button = styled(button("", ikon, action), "icon-only", "quiet");
        button.setTooltip(tooltip(name));
        return named(button, name);
    }

    public static Tooltip tooltip(String text) {
        var tooltip = new Tooltip(text);
        tooltip.setWrapText(true);
        tooltip.setMaxWidth(420);
        tooltip.setShowDelay(javafx.util.Duration.millis(350));
        tooltip.setShowDuration(javafx.util.Duration.seconds(30));
        return tooltip;
    }

    /** Shows a label's whole text under the pointer, whenever it is cut short. */
    public static void tooltipWhenCut(Labeled label) {
        label.setOnMouseEntered(_ -> label.setTooltip(label.isTextTruncated() ? tooltip(label.getText()) : null));
    }

    /** Gives a control without a visible label its accessible name. */
    public static <N extends Node> N named(N node, String name) {
        node.setAccessibleText(name);
        return node;
    }

    public static HBox row(Node... children) {
        var row = new HBox(8, children);
        row.setAlignment(Pos.CENTER_LEFT);
        return row;
    }

    /** Equal columns, aligned at the top, as for fields side by side. */
    public static HBox columns(Region... children) {
        for (Region child : children) {

            child.setMinWidth(0);
            child.setMaxWidth(Double.MAX_VALUE);
        }
        return new Columns(children);
    }

    public static VBox column(Node... children) {
        return new VBox(10, children);
    }

    /** The root of a screen, with its margins. */
    public static VBox page(Node... children) {
        return styled(new VBox(children), "page");
    }

    public static VBox card(Node... children) {
        return styled(new VBox(children), "panel");
    }

    /** A card without side margins, for a table. */
    public static VBox flushCard(Node... children) {
        return styled(card(children), "flush");
    }

    public static ScrollPane scroll(Node content) {
        var pane = new ScrollPane(content);
        pane.setFitToWidth(true);
        pane.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        return pane;
    }

    public static Region spacer() {
        return grow(new Region());
    }

    /** Lets a node take the spare room of its row or column. */
    public static <N extends Node> N grow(N node) {
        HBox.setHgrow(node, Priority.ALWAYS);
        VBox.setVgrow(node, Priority.ALWAYS);
        return node;
    }

    /** Keeps a node from being squeezed into an ellipsis. */
    public static <R extends Region> R rigid(R region) {
        region.setMinWidth(Region.USE_PREF_SIZE);
        return region;
    }

    /** A hidden node takes no room. */
    public static void show(Node node, boolean shown) {
        node.setVisible(shown);
        node.setManaged(shown);
    }

    public static void copy(String text) {
        Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text));
    }
}
