package dev.poolscope.ui.attach;

import dev.poolscope.change.Attaching;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import java.util.Optional;
import javafx.collections.FXCollections;
import javafx.scene.control.ComboBox;
import org.kordamp.ikonli.feather.Feather;

/** Gives an attached source its database server, without which no session can be shown or ended. */
public final class LinkDialog {

    private final ScreenContext context;
    private final Attaching attaching;

    public LinkDialog(ScreenContext context, Attaching attaching) {
        this.context = context;
        this.attaching = attaching;
    }

    void install() {
        context.actions()
                .add(Action.of("Add", "Link a source to its server…", Feather.SERVER, () -> show(firstUnlinked()))
                        .unless(() ->
                                sources().isEmpty() ? Optional.of("No application is attached.") : Optional.empty()));
    }

    void offerIfUnlinked(List<String> attached) {
        List<String> unlinked = attached.stream()
                .filter(source -> named(source).filter(spec -> isUnlinked(spec)).isPresent())
                .toList();
        if (!unlinked.isEmpty()) {
            context.notices()
                    .show(
                            Tone.WARNING,
                            "Sessions and the budget need the database server of " + String.join(", ", unlinked) + ".",
                            Ui.button("Link its server…", () -> show(unlinked.getFirst())));
        }
    }

    /** Does nothing if the source has been detached meanwhile. */
    public void show(String source) {
        named(source).ifPresent(spec -> show(spec));
    }

    private void show(SourceSpec first) {
        var source = new ComboBox<>(FXCollections.observableArrayList(
                sources().stream().map(SourceSpec::name).toList()));
        source.setMaxWidth(Double.MAX_VALUE);
        source.setValue(first.name());
        var server = new ServerChoice(context.workspace().current().servers(), "None");
        source.valueProperty()
                .subscribe(name -> server.suggest(
                        named(name).orElseThrow().server(),
                        context.snapshot().pools().stream()
                                .filter(pool -> pool.info().source().equals(name))
                                .map(PoolReading::info)
                                .findFirst()
                                .orElse(null)));
        var content = Ui.column(Ui.columns(Field.labelled("Source", source), server.chooser()), server.login());
        context.dialogs()
                .show(new Sheet("Link a source to its server", content)
                        .width(780)
                        .confirm("Link", server.complete(), sheet -> {
                            SourceSpec spec = named(source.getValue()).orElseThrow();
                            String existing = server.existing();
                            ServerSpec added = server.added();
                            sheet.finish(() -> attaching.link(spec, existing, added), () -> {});
                        }));
    }

    private boolean isUnlinked(SourceSpec source) {
        List<PoolReading> pools = context.monitor().latest().pools().stream()
                .filter(pool -> pool.info().source().equals(source.name()))
                .toList();
        return pools.isEmpty()
                ? source.server() == null
                : pools.stream().anyMatch(pool -> pool.info().server() == null);
    }

    private SourceSpec firstUnlinked() {
        List<SourceSpec> sources = sources();
        return sources.stream().filter(spec -> isUnlinked(spec)).findFirst().orElse(sources.getFirst());
    }

    private Optional<SourceSpec> named(String name) {
        return sources().stream().filter(spec -> spec.name().equals(name)).findFirst();
    }

    private List<SourceSpec> sources() {
        return context.workspace().current().sources();
    }
}
