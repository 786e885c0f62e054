package dev.poolscope.ui.attach;

import dev.poolscope.source.SourceType;
import dev.poolscope.ui.attach.Listing.Row;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javafx.beans.InvalidationListener;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableBooleanValue;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.VBox;
import javafx.scene.text.TextAlignment;
import org.kordamp.ikonli.feather.Feather;

/**
 * Applications chosen from what runs in a place, or any typed target. The sentence under the list is what the user
 * consents to.
 */
final class ApplicationRoute implements Route {
    private static final String WITH_AGENT = "Attach loads Poolscope's agent into %s, with no restart. It changes no"
            + " setting and removes its hooks when you detach; its classes stay until the application ends. Java 21"
            + " and newer note it in the application's log.";
    private static final String WITHOUT_AGENT = "Plain JMX loads nothing into %s. It shows counts and settings but no"
            + " timings or connections, and only for pools with registerMbeans.";

    private final Secrets secrets;
    private final TextField target = Ui.named(new TextField(), "Target or filter");
    private final Segmented<Place> place = new Segmented<>(List.of(Place.values()), Place.LOCAL, each -> each.label);
    private final Segmented<Boolean> withAgent =
            new Segmented<>(List.of(true, false), true, agent -> agent ? "Agent" : "Plain JMX");
    private final PlaceFields fields = new PlaceFields(this::refresh);
    private final TableView<Row> table = Tables.create("Applications", "");
    private final Label placeholder = Ui.wrapped((Label) table.getPlaceholder());
    private final Label consent = Ui.wrapped(Ui.muted(""));
    private final BooleanProperty complete = new SimpleBooleanProperty();
    private final BooleanProperty several = new SimpleBooleanProperty();
    private final Node places;
    private final VBox view;
    private Listing listing = Listing.EMPTY;
    private String whenEmpty = "";
    private boolean failed;
    private Fx.Job job = Fx.Job.NONE;

    ApplicationRoute(Secrets secrets) {
        this.secrets = secrets;
        Tables.text(table, "Application", 220, Row::name);
        Tables.count(table, "Replicas", 80, row -> row.instances().size());
        Tables.text(table, "Runs in", 270, row -> String.join(", ", row.instances()));
        Tables.text(
                table, "User, image or kind", 160, Row::detail, row -> row.obstacle() == null ? null : Tone.WARNING);
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        table.setPrefHeight(190);
        table.setMinHeight(100);
        placeholder.setPadding(new Insets(0, 40, 0, 40));
        placeholder.setTextAlignment(TextAlignment.CENTER);
        target.setPromptText(
                "Filter the list, or type a target such as ssh://app1/checkout or k8s://shop/deployment/checkout");
        target.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.DOWN) {
                table.getSelectionModel().selectFirst();
                table.requestFocus();
                key.consume();
            }
        });
        places = Ui.row(
                place, Ui.iconButton("Refresh the list", Feather.REFRESH_CW, this::refresh), Ui.spacer(), withAgent);
        view = Ui.column(target, places, fields.view(), table, consent);
        table.getSelectionModel().getSelectedItems().addListener((InvalidationListener) _ -> explain());
        target.textProperty().subscribe(this::showMatches);
        withAgent.valueProperty().subscribe(this::showMatches);
        place.valueProperty().subscribe(() -> {
            refresh();
            focus();
        });
        refresh();
    }

    @Override
    public String title() {
        return "Application";
    }

    @Override
    public Node view() {
        return view;
    }

    @Override
    public ObservableBooleanValue complete() {
        return complete;
    }

    ObservableBooleanValue several() {
        return several;
    }

    @Override
    public List<SourceSpec> sources() {
        Map<String, String> options = fields.options();
        if (typed().isPresent()) {
            return List.of(new SourceSpec("", target.getText().strip(), null, options));
        }
        // The other options went into the listing, and came back in its targets.
        String container = options.get("container");
        return chosen().stream()
                .map(Row::source)
                .map(source -> container == null || source.target().contains("container=")
                        ? source
                        : new SourceSpec(source.name(), source.targets(), null, Map.of("container", container)))
                .toList();
    }

    @Override
    public void focus() {
        if (!fields.focus()) {
            target.requestFocus();
        }
    }

    /** Leaves it out of the next try, after another application was refused. */
    void deselect(SourceSpec attached) {
        chosen().stream()
                .filter(row -> row.source().targets().equals(attached.targets()))
                .forEach(row -> table.getSelectionModel()
                        .clearSelection(table.getItems().indexOf(row)));
    }

    boolean offersPlainJmx() {
        return typed().isEmpty() && place.value() == Place.LOCAL && withAgent.value();
    }

    /** A chosen process stays chosen; an application gives way to a list of processes. */
    void usePlainJmx() {
        withAgent.valueProperty().set(false);
    }

    void close() {
        job.cancel();
    }

    private Optional<SourceType> typed() {
        return SourceType.of(target.getText().strip());
    }

    private List<Row> chosen() {
        return table.getSelectionModel().getSelectedItems().stream()
                .filter(Objects::nonNull)
                .toList();
    }

    private void refresh() {
        job.cancel();
        Place where = place.value();
        fields.show(where, false);
        String address = fields.address(where).orElse(null);
        if (address == null) {
            show(
                    Listing.EMPTY,
                    "Name the " + (where == Place.SSH ? "host" : "namespace") + ", then press Enter.",
                    false);
            return;
        }
        show(Listing.EMPTY, "Looking…", false);
        job = Fx.async(
                () -> Listing.of(where, address, secrets),
                found -> show(
                        found,
                        found.applications().isEmpty() ? "No application runs there." : "No application matches.",
                        false),
                fault -> show(Listing.EMPTY, fault.message(), true));
    }

    private void show(Listing found, String ifEmpty, boolean isFailure) {
        listing = found;
        whenEmpty = ifEmpty;
        failed = isFailure;
        showMatches();
    }

    private void showMatches() {
        SourceType typed = typed().orElse(null);
        fields.show(typed == null ? place.value() : Place.of(typed).orElse(null), typed != null);
        places.setDisable(typed != null);
        Ui.show(withAgent, place.value() == Place.LOCAL);
        placeholder.setText(typed == null ? whenEmpty : "Press Enter to attach to this target.");
        Tone.set(placeholder, typed == null && failed ? Tone.DANGER : null);
        List<Row> matches = typed == null ? listing.matching(target.getText(), usesAgent()) : List.of();
        Tables.replace(table, matches, row -> List.of(row.name(), row.instances()));
        if (matches.size() == 1 && (!target.getText().isBlank() || place.value() != Place.LOCAL)) {
            table.getSelectionModel().selectFirst();
        }
        explain();
    }

    private boolean usesAgent() {
        return withAgent.value() || place.value() != Place.LOCAL;
    }

    private void explain() {
        List<Row> chosen = chosen();
        complete.set(typed().isPresent() || !chosen.isEmpty());
        several.set(chosen.size() > 1);
        String obstacle = chosen.stream()
                .map(Row::obstacle)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        consent.setText(
                obstacle != null
                        ? obstacle
                        : typed().map(ApplicationRoute::effectOf).orElseGet(() -> effectOn(chosen)));
        Tone.set(consent, obstacle == null ? null : Tone.WARNING);
    }

    private static String effectOf(SourceType type) {
        if (type == SourceType.LOCAL_JMX) {
            return WITHOUT_AGENT.replace("%s", "that process");
        }
        return type.changesTarget()
                ? WITH_AGENT.replace("%s", "each JVM that this target names")
                : "Attach only reads from this address. Its own tab, above, has the fields for a login, TLS and a bastion.";
    }

    private String effectOn(List<Row> chosen) {
        String subject = switch (chosen.size()) {
            case 0 -> "what you choose (Ctrl-click takes several)";
            case 1 -> chosen.getFirst().subject();
            default -> "all " + chosen.size() + " that you chose";
        };
        return (usesAgent() ? WITH_AGENT : WITHOUT_AGENT).replace("%s", subject);
    }
}
