package dev.poolscope.ui.attach;

import dev.poolscope.change.Attaching;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.collections.FXCollections;
import javafx.scene.control.ComboBox;
import org.kordamp.ikonli.feather.Feather;

/** Gives an attached source its database server, or the PgBouncer before it, without which no session can be shown. */
public final class LinkDialog {
    private static final int MAX_POOLS_READ = 5;

    private record Unlinked(PoolInfo pool, boolean behindPooler) {}

    private final ScreenContext context;
    private final Attaching attaching;
    private final Secrets secrets;

    public LinkDialog(ScreenContext context, Attaching attaching, Secrets secrets) {
        this.context = context;
        this.attaching = attaching;
        this.secrets = secrets;
    }

    void install() {
        context.actions()
                .add(Action.of("Add", "Link a source to its server…", Feather.SERVER, this::showForSelection)
                        .as(ActionId.LINK_SERVER)
                        .unless(() ->
                                sources().isEmpty() ? Optional.of("No application is attached.") : Optional.empty()));
    }

    void offerIfUnlinked(List<String> attached) {
        findUnlinked(
                poolsOf(attached),
                found -> found.ifPresent(unlinked -> {
                    PoolId pool = unlinked.pool.id();
                    if (unlinked.behindPooler) {
                        context.notices()
                                .show(
                                        Tone.WARNING,
                                        pool + " goes through PgBouncer, whose console shows which sessions serve it.",
                                        Ui.button("Attach to its PgBouncer…", () -> show(unlinked)));
                    } else {
                        context.notices()
                                .show(
                                        Tone.WARNING,
                                        "Sessions and the budget need the database server of " + pool + ".",
                                        Ui.button("Link its server…", () -> show(unlinked)));
                    }
                }));
    }

    private void showForSelection() {
        List<PoolId> pools = poolsOf(sources().stream().map(SourceSpec::name).toList()).stream()
                .sorted(Comparator.comparing(pool -> context.selectedPools().stream()
                        .flatMap(selected -> context.registry().info(selected).stream())
                        .noneMatch(selected -> selected.serviceId().equals(pool))))
                .toList();
        findUnlinked(
                pools,
                found -> found.ifPresentOrElse(this::show, () -> show(sources().getFirst())));
    }

    /** Those without a server first. */
    private List<PoolId> poolsOf(List<String> sources) {
        return context.monitor().latest().merged().stream()
                .filter(pool -> sources.contains(pool.info().source()))
                .sorted(Comparator.comparing(pool -> pool.info().server() != null))
                .map(PoolReading::id)
                .toList();
    }

    private void findUnlinked(List<PoolId> pools, Consumer<Optional<Unlinked>> then) {
        Fx.async(
                () -> pools.stream()
                        .limit(MAX_POOLS_READ)
                        .flatMap(pool -> context.registry().info(pool).flatMap(this::unlinked).stream())
                        .findFirst(),
                then,
                context.notices()::fail);
    }

    /** Only a pool's connections show whether it is behind a pooler, so they are read. It blocks. */
    private Optional<Unlinked> unlinked(PoolInfo pool) {
        try {
            PoolInspection now = context.registry().inspect(pool.id(), false);
            return Optional.of(new Unlinked(pool, now.isBehindUnknownPooler()))
                    .filter(found -> found.behindPooler || now.server() == null);
        } catch (BadInputException | TargetException unlisted) {
            // Plain JMX and metrics list no connections, and neither does a source that is down.
            return Optional.of(new Unlinked(pool, false)).filter(_ -> pool.server() == null);
        }
    }

    private void show(Unlinked unlinked) {
        if (unlinked.behindPooler) {
            AttachDialog.showPgBouncer(
                    context,
                    attaching,
                    secrets,
                    named(unlinked.pool.source()).flatMap(source -> PoolAddress.of(unlinked.pool, source)));
        } else {
            show(unlinked.pool.source());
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
                        named(name).orElseThrow(),
                        context.snapshot().pools().stream()
                                .filter(pool -> pool.info().source().equals(name))
                                .map(PoolReading::info)
                                .min(Comparator.comparing(pool -> pool.server() != null))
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

    private Optional<SourceSpec> named(String name) {
        return sources().stream().filter(spec -> spec.name().equals(name)).findFirst();
    }

    private List<SourceSpec> sources() {
        return context.workspace().current().sources();
    }
}
