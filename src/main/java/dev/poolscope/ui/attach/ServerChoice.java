package dev.poolscope.ui.attach;

import dev.poolscope.pool.PoolInfo;
import dev.poolscope.ui.forms.ViaField;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javafx.beans.value.ObservableBooleanValue;
import javafx.collections.FXCollections;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.PasswordField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The database server behind an attached source: none, one of the workspace's, or a new one. */
final class ServerChoice {
    private static final String ANOTHER = "Another server…";

    private final ComboBox<String> choice;
    private final List<String> known;
    private final Field<String> url = Field.required("Server URL", "").prompt("jdbc:postgresql://db1:5432/shop");
    private final Field<String> user = Field.text("Server user", "");
    private final Field<String> password = new Field<>("Server password", new PasswordField(), typed -> typed);
    private final Field<String> via = ViaField.of(null);
    private final HBox login = Ui.row(Ui.grow(url), user, password, via);

    /** The first entry, {@code unnamed}, stands for naming no server. */
    ServerChoice(List<ServerSpec> servers, String unnamed) {
        known = servers.stream().map(ServerSpec::name).toList();
        choice = new ComboBox<>(FXCollections.observableArrayList(known));
        choice.getItems().addFirst(unnamed);
        choice.getItems().add(ANOTHER);
        choice.getSelectionModel().selectFirst();
        choice.setId("server-choice");
        choice.setMaxWidth(Double.MAX_VALUE);
        user.setPrefWidth(110);
        password.setPrefWidth(110);
        via.setPrefWidth(180);
        login.setAlignment(Pos.TOP_LEFT);
        choice.valueProperty().subscribe(chosen -> Ui.show(login, ANOTHER.equals(chosen)));
    }

    /** Starts on the given server; else on a new one if the pool's URL matched none; else on the first. */
    void suggest(SourceSpec source, @Nullable PoolInfo pool) {
        String server = source.server();
        choice.getSelectionModel().select(1 + (server == null ? 0 : known.indexOf(server)));
        if (pool != null) {
            if (pool.url() != null && pool.server() == null) {
                choice.setValue(ANOTHER);
            }
            Optional<PoolAddress> address = PoolAddress.of(pool, source);
            url.input().setText(address.map(known -> known.url().toString()).orElse(""));
            via.input().setText(address.map(PoolAddress::via).orElse(""));
            user.input().setText(Objects.requireNonNullElse(pool.user(), ""));
        }
    }

    VBox chooser() {
        return Field.labelled("Database server, for sessions, kills and the budget", choice);
    }

    Node login() {
        return login;
    }

    ObservableBooleanValue complete() {
        return choice.valueProperty().isNotEqualTo(ANOTHER).or(Field.allValid(url, via));
    }

    @Nullable
    String existing() {
        int index = choice.getSelectionModel().getSelectedIndex() - 1;
        return index >= 0 && index < known.size() ? known.get(index) : null;
    }

    @Nullable
    ServerSpec added() {
        if (!ANOTHER.equals(choice.getValue())) {
            return null;
        }
        return new ServerSpec(
                "server",
                url.value(),
                orNull(user.value()),
                orNull(password.value()),
                null,
                null,
                Map.of(),
                orNull(via.value()));
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
