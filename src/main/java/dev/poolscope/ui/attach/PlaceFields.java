package dev.poolscope.ui.attach;

import dev.poolscope.source.host.Ssh;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Inputs;
import dev.poolscope.ui.kit.Ui;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;

/** What has to be typed to list a place, and the options of its targets. */
final class PlaceFields {
    private final Field<String> host =
            Field.of("Host", "", PlaceFields::sshAddress).prompt("user@app1, or a Host of ~/.ssh/config");
    private final Field<String> namespace = Field.required("Namespace", "").prompt("shop");
    private final Map<String, Field<String>> options = new LinkedHashMap<>();
    private final Button list;
    private final HBox view = Ui.row();

    PlaceFields(Runnable onList) {
        options.put("sudo", Field.text("Run as, with sudo", "").prompt("The application's user, if another"));
        options.put("context", Field.text("Context", "").prompt("The current one"));
        options.put("container", Field.text("Container", "").prompt("The one with a JVM"));
        list = Ui.button("List", onList);
        view.setAlignment(Pos.TOP_LEFT);
        view.getChildren().addAll(host, namespace);
        view.getChildren().addAll(options.values());
        view.getChildren().forEach(field -> Ui.grow((Field<?>) field).setPrefWidth(100));
        view.getChildren().add(Field.labelled(" ", list));
        Ui.named(list, "List");
        view.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && list.getParent().isVisible()) {
                key.consume();
                list.fire();
            }
        });
    }

    Node view() {
        return view;
    }

    /** A typed target names its own host or namespace, and so needs only the options. */
    void show(@Nullable Place place, boolean typed) {
        Ui.show(host, place == Place.SSH && !typed);
        Ui.show(namespace, place == Place.KUBERNETES && !typed);
        options.forEach((key, field) -> Ui.show(field, place != null && place.takes(key)));
        Ui.show(list.getParent(), !typed && place != Place.LOCAL);
        Ui.show(view, view.getChildren().stream().anyMatch(Node::isVisible));
    }

    /** Whether there was a field to start in. */
    boolean focus() {
        Optional<Field<String>> first =
                List.of(host, namespace).stream().filter(Node::isVisible).findFirst();
        first.ifPresent(field -> field.input().requestFocus());
        return first.isPresent();
    }

    /** Empty until the place has been named. */
    Optional<String> address(Place place) {
        return switch (place) {
            case LOCAL -> Optional.of("jvm:");
            case DOCKER -> Optional.of("docker://" + query("context"));
            case SSH -> host.valid().get() ? Optional.of(host.value() + query("sudo")) : Optional.empty();
            case KUBERNETES ->
                namespace.valid().get()
                        ? Optional.of("k8s://" + encoded(namespace.value()) + query("context"))
                        : Optional.empty();
        };
    }

    /** The options that show and are filled in. */
    Map<String, String> options() {
        var given = new LinkedHashMap<String, String>();
        options.forEach((key, field) -> given.put(key, field.isVisible() ? field.value() : ""));
        given.values().removeIf(String::isEmpty);
        return given;
    }

    private String query(String option) {
        String value = options().get(option);
        return value == null ? "" : "?" + option + "=" + encoded(value);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static String sshAddress(String typed) {
        String text = Inputs.nonBlank("The host", typed);
        return Ssh.parse(text.contains("://") ? text : "ssh://" + text).toString();
    }
}
