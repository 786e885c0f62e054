package dev.poolscope.ui.attach;

import dev.poolscope.change.Attaching;
import dev.poolscope.source.SourceType;
import dev.poolscope.ui.forms.ViaField;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Inputs;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.SourceSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javafx.beans.value.ObservableBooleanValue;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.PasswordField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** A source at a network address, with a login and the options of its kind. */
final class AddressRoute implements Route {
    private final String title;
    private final Field<String> address;
    private final Field<String> via = ViaField.of(null);
    private final Field<String> user = Field.text("User", "");
    private final Field<String> password;
    private final HBox switches;
    private final CheckBox keep = new CheckBox("Keep the password in the keychain");
    private final Map<String, Supplier<String>> options = new LinkedHashMap<>();
    private final VBox view;
    private final ObservableBooleanValue complete;

    private AddressRoute(String title, String about, String example, String secretLabel, SourceType type) {
        this.title = title;
        address = Field.of("Address", "", typed -> type.target(Inputs.nonBlank("Address", typed)))
                .prompt(example);
        complete = Field.allValid(address, via);
        password = new Field<>(secretLabel, new PasswordField(), typed -> typed);
        keep.disableProperty().bind(password.input().textProperty().isEmpty());
        options.put("user", user::value);
        options.put("via", via::value);
        via.setPrefWidth(220);
        HBox where = new HBox(12, Ui.grow(address), via);
        switches = Ui.row(keep);
        HBox tls = Ui.columns(
                option("certificate", "CA certificate, if private", "ca.pem"),
                option("clientCertificate", "Client certificate, if asked for", "client.pem"),
                option("clientKey", "Client key", "client.key"));
        view = Ui.column(Ui.wrapped(Ui.muted(about)), where, Ui.columns(user, password), switches, tls);
    }

    private Field<String> option(String key, String label, String example) {
        Field<String> field = Field.text(label, "").prompt(example);
        options.put(key, field::value);
        return field;
    }

    private AddressRoute requiringTlsWith(String key, String value) {
        var required = new CheckBox("Require TLS");
        options.put(key, () -> required.isSelected() ? value : "");
        switches.getChildren().add(required);
        return this;
    }

    static AddressRoute jmx() {
        return new AddressRoute(
                        "JMX port",
                        "Counts, settings and resizing for pools with registerMbeans. An application started with -javaagent"
                                + " (poolscope agent-jar writes the jar) shows everything.",
                        "app1.example.com:9010",
                        "Password",
                        SourceType.JMX_PORT)
                .requiringTlsWith("tls", "true");
    }

    static AddressRoute metrics() {
        return new AddressRoute(
                "Metrics page",
                "A Prometheus or OpenMetrics page, or a Spring Boot Actuator. Poolscope only reads it.",
                "http://app1.example.com:8080/actuator/prometheus",
                "Password, or a bearer token with no user",
                SourceType.METRICS);
    }

    static AddressRoute prometheus() {
        var route = new AddressRoute(
                "Prometheus",
                "Every instance that a Prometheus server scrapes, with its history. Poolscope only reads it.",
                "http://prometheus.example.com:9090",
                "Password, or a bearer token with no user",
                SourceType.PROMETHEUS);
        route.view
                .getChildren()
                .add(
                        2,
                        Ui.columns(
                                route.option("selector", "Only these series", "namespace=\"shop\""),
                                route.option("groupBy", "Label that replicas share", "job")));
        return route;
    }

    static AddressRoute pgBouncer() {
        return new AddressRoute(
                        "PgBouncer",
                        "Its administration console. A user in stats_users can watch; resizing and pausing need admin_users.",
                        "db1.example.com:6432",
                        "Password",
                        SourceType.PGBOUNCER)
                .requiringTlsWith("sslmode", "verify-full");
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public Node view() {
        return view;
    }

    @Override
    public void focus() {
        (address.input().getText().isEmpty() || !user.input().getText().isEmpty() ? address : user)
                .input()
                .requestFocus();
    }

    void suggest(PoolAddress known) {
        address.input().setText(known.url().address());
        via.input().setText(known.via());
    }

    @Override
    public ObservableBooleanValue complete() {
        return complete;
    }

    @Override
    public List<SourceSpec> sources() {
        var given = new LinkedHashMap<String, String>();
        options.forEach((key, value) -> given.put(key, value.get()));
        given.values().removeIf(String::isEmpty);
        return List.of(new SourceSpec("", address.value(), null, given));
    }

    @Override
    public Attaching.@Nullable Password password() {
        return password.value().isEmpty()
                ? null
                : new Attaching.Password(new Secret(password.value()), keep.isSelected());
    }
}
