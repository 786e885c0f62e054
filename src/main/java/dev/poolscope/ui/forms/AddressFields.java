package dev.poolscope.ui.forms;

import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.BadInputException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;

/** Host, port and database, which write the URL field and follow what is typed or pasted there. */
final class AddressFields extends HBox {
    private static final List<Vendor> VENDORS = List.of(Vendor.POSTGRESQL, Vendor.ORACLE, Vendor.MYSQL);

    private static final Pattern AROUND_ADDRESS = Pattern.compile("(?s)(.*?//(?:[^?]*@)?)[^?]*(.*)");

    private final TextField url;
    private final Segmented<Vendor> vendor = new Segmented<>(VENDORS, Vendor.POSTGRESQL, Vendor::label);
    private final Field<String> host =
            Field.of("Host", "", AddressFields::checkedHost).prompt("db1.example.com");
    private final Field<Integer> port = Field.count("Port", Vendor.POSTGRESQL.defaultPort(), 1, 65_535);
    private final Field<String> database = Field.text("Database or service", "");
    private boolean copying;

    AddressFields(TextField url) {
        super(10);
        this.url = url;
        port.setPrefWidth(72);
        database.setPrefWidth(140);
        host.setPrefWidth(160);
        getChildren().addAll(Ui.rigid(Field.labelled("Kind", vendor)), Ui.grow(host), port, database);
        url.textProperty().subscribe(_ -> copy(this::readUrl));
        Stream.of(host, port, database)
                .forEach(field -> field.input().textProperty().subscribe(() -> copy(this::writeUrl)));
        vendor.valueProperty()
                .subscribe((before, now) -> copy(() -> {
                    if (port.input().getText().equals(String.valueOf(before.defaultPort()))) {
                        port.input().setText(String.valueOf(now.defaultPort()));
                    }
                    url.setText("");
                    writeUrl();
                }));
    }

    /** False while a field is wrong, and so not in the URL. */
    BooleanBinding valid() {
        return Field.allValid(host, port).or(disabledProperty());
    }

    private static String checkedHost(String typed) {
        if (!typed.strip().matches("[\\p{L}\\d_.-]*|\\[?[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,7}]?")) {
            throw new BadInputException("Only a name or an address; paste a URL below.");
        }
        return typed.strip();
    }

    private void copy(Runnable direction) {
        if (!copying) {
            copying = true;
            direction.run();
            copying = false;
        }
    }

    private Optional<JdbcUrl> typedUrl() {
        try {
            return Optional.of(url.getText()).filter(JdbcUrl::namesDatabase).map(JdbcUrl::parse);
        } catch (BadInputException halfTyped) {
            return Optional.empty();
        }
    }

    /** The fields are off for a URL that they cannot spell, such as one with several hosts. */
    private void readUrl() {
        JdbcUrl read = typedUrl()
                .filter(typed -> typed.hosts().size() == 1 && !url.getText().contains("${"))
                .filter(typed -> VENDORS.contains(typed.vendor())
                        && !typed.toString().contains("(")
                        && typed.vendor().plainUrlStarts().stream().anyMatch(typed.toString()::startsWith))
                .orElse(null);
        setDisable(read == null && !url.getText().isBlank());
        host.input().setText(read == null ? "" : read.hosts().getFirst().name());
        database.input().setText(read == null ? "" : Objects.requireNonNullElse(read.database(), read.service()));
        if (read != null) {
            vendor.valueProperty().set(read.vendor());
            port.input().setText(String.valueOf(read.hosts().getFirst().port()));
        }
    }

    /** Keeps the login and the parameters of the URL that is there. */
    private void writeUrl() {
        if (!valid().get() || (host.value().isEmpty() && url.getText().isEmpty())) {
            return;
        }
        Host address = new Host(host.value(), port.value());
        String typed = url.getText().strip();
        Matcher around = AROUND_ADDRESS.matcher(typed);
        String path = vendor.value().pathOf(database.value());
        url.setText(
                around.matches()
                        ? around.group(1) + address + path + around.group(2)
                        : vendor.value().plainUrlStarts().getFirst() + address + path);
    }
}
