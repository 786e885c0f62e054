package dev.poolscope.ui.attach;

import dev.poolscope.change.Attaching;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.source.AttachRefusedException;
import dev.poolscope.source.SourceType;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.beans.binding.Bindings;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** "Attach to an application": picks a route, and adds each source only once it has answered. */
public final class AttachDialog {
    private final ScreenContext context;
    private final Attaching attaching;
    private final Secrets secrets;
    private final ApplicationRoute applications;
    private final Route jmx = AddressRoute.jmx();
    private final AddressRoute pgBouncer = AddressRoute.pgBouncer();
    private final Segmented<Route> route;
    private final Field<String> name = Field.text("Name", "").prompt("Taken from the application if empty");
    private final ServerChoice server;
    private final Sheet sheet;
    private final List<Attaching.Result> attached = new ArrayList<>();
    /** The workspace's names for the servers that this dialog has added, so that each is added once. */
    private final Map<ServerSpec, String> addedServers = new HashMap<>();

    /** The result, or why there is none; a refusal needs more than the sheet's plain failure line. */
    private record Attempt(
            Attaching.@Nullable Result result, @Nullable TargetException refusal) {}

    private AttachDialog(ScreenContext context, Attaching attaching, Secrets secrets) {
        this.context = context;
        this.attaching = attaching;
        this.secrets = secrets;
        applications = new ApplicationRoute(secrets);
        List<Route> routes = List.of(applications, jmx, AddressRoute.metrics(), AddressRoute.prometheus(), pgBouncer);
        route = new Segmented<>(routes, applications, Route::title);
        name.disableProperty()
                .bind(route.valueProperty().isEqualTo(applications).and(applications.several()));
        List<ServerSpec> servers = context.workspace().current().servers();
        server = new ServerChoice(servers, servers.isEmpty() ? "None yet" : "Match by the pools' URL");
        var page = new StackPane();
        page.setPrefHeight(350);
        var content = Ui.column(route, Ui.grow(page), Ui.columns(name, server.chooser()), server.login());
        Observable[] inputs = Stream.concat(routes.stream().map(Route::complete), Stream.of(route.valueProperty()))
                .toArray(Observable[]::new);
        sheet = new Sheet("Attach to an application", content)
                .width(780)
                .onClosed(this::closed)
                .confirm(
                        "Attach",
                        Bindings.createBooleanBinding(
                                        () -> route.value().complete().get(), inputs)
                                .and(server.complete()),
                        _ -> attach());
        route.valueProperty().subscribe(chosen -> {
            page.getChildren().setAll(chosen.view());
            sheet.banner().hide();
            chosen.focus();
        });
    }

    public static void install(ScreenContext context, Attaching attaching, Secrets secrets) {
        context.actions()
                .add(Action.of(
                                "Add",
                                "Attach to an application…",
                                Feather.LINK,
                                () -> show(context, attaching, secrets))
                        .as(ActionId.ATTACH)
                        .on("Shortcut+Shift+A"));
        new LinkDialog(context, attaching, secrets).install();
    }

    private static void show(ScreenContext context, Attaching attaching, Secrets secrets) {
        var dialog = new AttachDialog(context, attaching, secrets);
        context.dialogs().show(dialog.sheet);
        dialog.applications.focus();
    }

    static void showPgBouncer(
            ScreenContext context, Attaching attaching, Secrets secrets, Optional<PoolAddress> address) {
        var dialog = new AttachDialog(context, attaching, secrets);
        address.ifPresent(dialog.pgBouncer::suggest);
        dialog.route.valueProperty().set(dialog.pgBouncer);
        context.dialogs().show(dialog.sheet);
        dialog.pgBouncer.focus();
    }

    private void attach() {
        // The button is about to be disabled, which would throw the focus to the first tab.
        route.value().focus();
        secrets.ssh().forget();
        List<SourceSpec> sources = route.value().sources();
        attach(sources, sources.size() == 1 ? name.value() : "", route.value().password());
    }

    /** One after the other. A refusal stops there, and leaves the rest chosen for another try. */
    private void attach(List<SourceSpec> sources, String chosenName, Attaching.@Nullable Password password) {
        if (sources.isEmpty()) {
            sheet.close();
            return;
        }
        SourceSpec typed = sources.getFirst();
        ServerSpec wanted = server.added();
        String existing = wanted == null ? server.existing() : addedServers.get(wanted);
        ServerSpec added = existing == null ? wanted : null;
        var spec = new SourceSpec(
                chosenName.isEmpty() ? typed.name() : chosenName, typed.targets(), existing, typed.options());
        sheet.work(
                () -> {
                    try {
                        return new Attempt(attaching.attach(spec, password, added), null);
                    } catch (TargetException e) {
                        return new Attempt(null, e);
                    }
                },
                attempt -> {
                    Attaching.Result result = attempt.result();
                    if (result == null) {
                        refused(
                                Objects.requireNonNull(attempt.refusal()),
                                sources.size() > 1 || !attached.isEmpty() ? spec.name() : "");
                        return;
                    }
                    attached.add(result);
                    applications.deselect(typed);
                    if (added != null) {
                        context.workspace()
                                .current()
                                .source(result.source())
                                .map(SourceSpec::server)
                                .ifPresent(known -> addedServers.put(added, known));
                    }
                    attach(sources.subList(1, sources.size()), chosenName, password);
                });
    }

    /** Also after Cancel, since what was attached before a refusal stays. */
    private void closed() {
        applications.close();
        if (attached.isEmpty()) {
            return;
        }
        String names = attached.stream().map(Attaching.Result::source).collect(Collectors.joining(", "));
        FleetSnapshot snapshot = context.monitor().latest();
        List<PoolId> pools = attached.stream()
                .flatMap(result -> result.pools().stream())
                .map(id ->
                        snapshot.pool(id).map(pool -> pool.info().serviceId()).orElse(id))
                .distinct()
                .toList();
        if (pools.isEmpty()) {
            context.notices()
                    .show(
                            Tone.INFO,
                            "Attached to " + names + ". No pool runs there yet; pools appear when they start.");
        } else {
            context.notices().done("Attached to " + names + ": " + Words.count(pools.size(), "pool") + ".");
            context.showPool(snapshot.merged().stream()
                    .filter(pool -> pools.contains(pool.id()))
                    .min(Comparator.comparing(PoolReading::state)
                            .thenComparingDouble(pool -> -pool.sample().getOr(Metric.ACTIVE, 0)))
                    .map(PoolReading::id)
                    .orElse(pools.getFirst()));
        }
        new LinkDialog(context, attaching, secrets)
                .offerIfUnlinked(attached.stream().map(Attaching.Result::source).toList());
        attached.stream()
                .map(Attaching.Result::note)
                .filter(Objects::nonNull)
                .forEach(note -> context.notices().show(Tone.WARNING, note));
    }

    /** Where another route may work, the banner gets a button that takes it. {@code which} names one of several. */
    private void refused(TargetException refusal, String which) {
        String message = (which.isEmpty() ? "" : which + ": ") + refusal.fault().message();
        SourceType alternative = refusal instanceof AttachRefusedException attach
                        && route.value().equals(applications)
                ? attach.alternative()
                : null;
        if (alternative == SourceType.LOCAL_JMX && applications.offersPlainJmx()) {
            sheet.banner().show(Tone.WARNING, message, "Use plain JMX", () -> {
                applications.usePlainJmx();
                sheet.banner().hide();
                if (applications.complete().get()) {
                    attach();
                }
            });
        } else if (alternative != null) {
            sheet.banner()
                    .show(
                            Tone.WARNING,
                            message,
                            "Use a JMX port",
                            () -> route.valueProperty().set(jmx));
        } else {
            sheet.banner().show(Tone.DANGER, message);
        }
    }
}
