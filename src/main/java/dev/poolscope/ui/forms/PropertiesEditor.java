package dev.poolscope.ui.forms;

import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Redaction;
import dev.poolscope.workspace.References;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.scene.Node;
import javafx.scene.TraversalDirection;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Driver properties as rows of name and value. The usual TLS and timeout names are on offer. */
final class PropertiesEditor extends VBox {
    private static final List<String> COMMON = List.of(
            "sslmode",
            "sslrootcert",
            "sslcert",
            "sslkey",
            "sslpassword",
            "connectTimeout",
            "socketTimeout",
            "tcpKeepAlive",
            "prepareThreshold",
            "options",
            "sslMode",
            "serverSslCert",
            "oracle.net.wallet_location",
            "oracle.net.tns_admin",
            "oracle.net.ssl_server_dn_match",
            "oracle.jdbc.ReadTimeout");

    private final List<Row> rows = new ArrayList<>();

    private record Row(TextField name, TextField value) {}

    PropertiesEditor(Map<String, String> properties) {
        super(6);
        getChildren()
                .addAll(
                        Ui.caption("Driver properties, TLS included"),
                        Ui.button("Add property", Feather.PLUS, this::addEmpty));
        properties.forEach(this::add);
    }

    Map<String, String> value() {
        var properties = new LinkedHashMap<String, String>();
        for (Row row : rows) {
            String name = row.name().getText().strip();
            if (name.isEmpty() && !row.value().getText().isEmpty()) {
                throw new BadInputException("A driver property has a value but no name.");
            } else if (!name.isEmpty() && properties.put(name, row.value().getText()) != null) {
                throw new BadInputException("The driver property '" + name + "' is there twice.");
            }
        }
        return properties;
    }

    /** For a pool, whose properties are saved as they are typed. */
    Map<String, String> withoutSecrets() {
        Map<String, String> properties = value();
        properties.forEach((name, value) -> {
            if (References.revealsSecret(name, value)) {
                throw new BadInputException(
                        "The driver property '" + name + "' is a secret, so name a variable, as in ${KEY_PASSWORD}.");
            }
        });
        return properties;
    }

    private void addEmpty() {
        Node line = add("", "");
        getScene().getRoot().applyCss();
        getScene().getRoot().layout();
        // Unlike requestFocus, this scrolls to the row.
        line.requestFocusTraversal(TraversalDirection.NEXT);
    }

    private Node add(String name, String value) {
        ComboBox<String> names = Ui.named(new ComboBox<>(), "Property name");
        names.getItems().setAll(COMMON);
        names.setEditable(true);
        names.setValue(name);
        names.getEditor().setText(name);
        names.setPrefWidth(240);
        TextField plain = Ui.grow(Ui.named(new TextField(value), "Property value"));
        PasswordField masked = Ui.grow(Ui.named(new PasswordField(), "Property value"));
        masked.textProperty().bindBidirectional(plain.textProperty());
        Label aboutSecret = Ui.wrapped(
                Ui.caption(
                        "A secret is never saved: the workspace names an environment variable for it, such as ${KEY_PASSWORD}."));
        names.getEditor().textProperty().subscribe(typed -> {
            boolean secret = Redaction.isSecretKey(typed);
            Ui.show(masked, secret);
            Ui.show(aboutSecret, secret);
            Ui.show(plain, !secret);
        });
        var row = new Row(names.getEditor(), plain);
        var line = new VBox(4);
        Button remove = Ui.iconButton("Remove property", Feather.X, () -> {
            rows.remove(row);
            getChildren().remove(line);
            getChildren().getLast().requestFocus();
        });
        line.getChildren().addAll(Ui.row(names, plain, masked, remove), aboutSecret);
        rows.add(row);
        getChildren().add(getChildren().size() - 1, line);
        return line;
    }
}
