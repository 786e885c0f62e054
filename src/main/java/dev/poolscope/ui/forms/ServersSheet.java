package dev.poolscope.ui.forms;

import dev.poolscope.change.Change;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.ServerState;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tables;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Words;
import dev.poolscope.workspace.ServerSpec;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import org.jspecify.annotations.Nullable;

/** The workspace's servers and sources, with how each is doing. */
public final class ServersSheet {
    private final ScreenContext context;
    private final Consumer<ServerSpec> editServer;
    private final Consumer<String> linkSource;
    private final TableView<Row> table =
            Tables.create("Servers and sources", "This workspace has no server and no source yet.");

    private final Sheet sheet = new Sheet("Servers and sources", table).width(980);

    /** Kept out of the rows: a changed row gets new buttons, and would lose a click or the focus. */
    private final Map<Row, Label> statuses = new HashMap<>();

    private record Row(String name, String address, Kind kind) {}

    /** A replica is listed only while it cannot be read. */
    private enum Kind {
        SERVER,
        SOURCE,
        REPLICA
    }

    private ServersSheet(ScreenContext context, Consumer<ServerSpec> editServer, Consumer<String> linkSource) {
        this.context = context;
        this.editServer = editServer;
        this.linkSource = linkSource;
        Tables.text(table, "Name", 170, Row::name);
        Tables.text(table, "Address", 310, Row::address);
        Tables.node(table, "Status", 260, statuses::get);
        Tables.node(table, "", 156, this::buttons).setMinWidth(156);
        table.setPrefHeight(260);
        refresh();
    }

    public static void show(ScreenContext context, Consumer<ServerSpec> editServer, Consumer<String> linkSource) {
        var list = new ServersSheet(context, editServer, linkSource);
        Runnable stop = context.onSnapshot(_ -> list.refresh());
        context.dialogs()
                .show(list.sheet
                        .onClosed(stop)
                        .extra(Ui.button(
                                "Connect a database…", () -> context.actions().run(ActionId.CONNECT))));
    }

    private void refresh() {
        Workspace workspace = context.workspace().current();
        FleetSnapshot snapshot = context.snapshot();
        var rows = new ArrayList<Row>();
        for (ServerSpec server : workspace.servers()) {
            var row = new Row(
                    server.name(), server.url() + (server.via() == null ? "" : " via " + server.via()), Kind.SERVER);
            Optional<ServerState> state = snapshot.server(server.name());
            showStatus(row, state.map(ServerState::product), state.map(ServerState::fault));
            rows.add(row);
        }
        for (SourceSpec source : workspace.sources()) {
            var row = new Row(source.name(), String.join(", ", source.targets()), Kind.SOURCE);
            Optional<SourceStatus> status = snapshot.sources().stream()
                    .filter(each -> each.name().equals(source.name()))
                    .findFirst();
            showStatus(row, status.map(ServersSheet::describe), status.map(SourceStatus::fault));
            rows.add(row);
            for (SourceStatus.Replica replica :
                    status.map(SourceStatus::replicas).orElse(List.of())) {
                if (replica.fault() != null
                        && !replica.fault().equals(status.get().fault())) {
                    var part = new Row(source.name(), "replica " + replica.name(), Kind.REPLICA);
                    showStatus(part, Optional.empty(), Optional.of(replica.fault()));
                    rows.add(part);
                }
            }
        }
        statuses.keySet().retainAll(rows);
        Tables.replace(table, rows, row -> row);
    }

    private static String describe(SourceStatus source) {
        long answering = source.replicas().stream()
                .filter(replica -> replica.lastAnswer() > 0 && replica.fault() == null)
                .count();
        int all = source.replicas().size();
        return source.kind().label()
                + (all == 0 ? "" : " · " + (answering < all ? answering + " of " : "") + Words.count(all, "replica"));
    }

    private void showStatus(Row row, Optional<String> answer, Optional<Fault> fault) {
        Label status = statuses.computeIfAbsent(row, _ -> {
            var label = new Label();
            label.setTooltip(Ui.tooltip(""));
            label.getTooltip().textProperty().bind(label.textProperty());
            return label;
        });
        status.setText(fault.map(Fault::message).or(() -> answer).orElse("Connecting"));
        Tone.set(status, fault.isPresent() ? Tone.DANGER : null);
    }

    private @Nullable Node buttons(Row row) {
        if (row.kind() == Kind.REPLICA) {
            return null;
        } else if (row.kind() == Kind.SERVER) {
            return Ui.row(
                    Ui.button(
                            "Edit",
                            () -> context.workspace()
                                    .current()
                                    .server(row.name())
                                    .ifPresent(editServer)),
                    Ui.button("Remove", () -> removeServer(row)));
        }
        return Ui.row(
                Ui.button("Server…", () -> linkSource.accept(row.name())),
                Ui.button("Detach", () -> remove(new Change.Detach(row.name()))));
    }

    private void removeServer(Row row) {
        List<PoolId> pools = context.workspace().current().pools().stream()
                .filter(pool -> pool.server().equals(row.name()))
                .map(PoolDefinition::id)
                .toList();
        if (pools.isEmpty()) {
            remove(new Change.RemoveServer(row.name()));
        } else {
            sheet.banner()
                    .show(
                            Tone.WARNING,
                            "Server " + row.name() + " has " + Words.count(pools.size(), "pool")
                                    + ", which must be removed first.",
                            "Show pools",
                            () -> {
                                sheet.close();
                                context.showPools(pools);
                            });
        }
    }

    private void remove(Change removal) {
        context.changes().apply(removal, _ -> refresh());
    }
}
