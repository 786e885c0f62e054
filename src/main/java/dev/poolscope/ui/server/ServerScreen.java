package dev.poolscope.ui.server;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerState;
import dev.poolscope.sessions.Hidden;
import dev.poolscope.sessions.LimitUse;
import dev.poolscope.sessions.SessionActivity;
import dev.poolscope.sessions.SessionService;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.forms.PoolForm;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.EmptyState;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.StatTile;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.Screen;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.ui.sessions.SessionsView;
import dev.poolscope.util.Fault;
import dev.poolscope.workspace.ServerSpec;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** One server from its own login alone: sessions over time, clients, statements, and who blocks whom. */
public final class ServerScreen implements Screen {
    private static final String BLOCKING = "Blocking";
    private static final String SESSIONS = "Sessions";

    private final ScreenContext context;
    private final SessionService sessions;
    private final ServerViewModel model;
    private final ComboBox<String> servers = Ui.named(new ComboBox<>(), "Server");
    private final Label product = Ui.muted("");
    private final Banner hidden = new Banner();
    private final StatTile open = new StatTile("Open sessions");
    private final StatTile ownLimit = new StatTile("Fullest user or database");
    private final StatTile active = new StatTile("Active");
    private final StatTile waiting = new StatTile("Waiting for a lock");
    private final StatTile idle = new StatTile("Idle in transaction");
    private final SessionsPane tree;
    private final SessionsPane list;
    private final SessionsView history;
    private final VBox page;
    private final EmptyState empty;
    private final StackPane view;
    private boolean inSight;

    public ServerScreen(ScreenContext context, SessionService sessions) {
        this.context = context;
        this.sessions = sessions;
        model = new ServerViewModel(sessions);
        tree = new SessionsPane(context, model, true, this::showInTree);
        list = new SessionsPane(context, model, false, this::showInTree);
        history = new SessionsView(
                context.notices()::fail, new SessionsView.Page(BLOCKING, tree), new SessionsView.Page(SESSIONS, list));
        servers.setMaxWidth(260);
        servers.valueProperty().bindBidirectional(model.server);
        model.server.subscribe(this::refresh);
        history.tab().subscribe(this::refresh);
        history.client().subscribe(this::refresh);
        // While it is live, the range moves with each snapshot, which refreshes anyway.
        context.timeView().rangeProperty().subscribe((before, now) -> {
            if (before.span() != now.span()) {
                refresh();
            }
        });
        context.provideServer(model.server::set, () -> history.tab().set(SESSIONS));

        Button host = Ui.button(
                "Host a pool…",
                Feather.PLUS,
                () -> context.readOnly()
                        .ifPresentOrElse(
                                reason -> context.notices().show(Tone.INFO, reason),
                                () -> PoolForm.offer(context, model.server.get())));
        Button attach = Ui.button(
                "Attach to an application…",
                Feather.LINK,
                () -> context.actions().run(ActionId.ATTACH));
        page = Ui.page(
                Ui.row(Ui.rigid(Ui.title(ScreenId.SERVER.label())), servers, product, Ui.spacer(), host, attach),
                hidden,
                Ui.card(Ui.columns(open, ownLimit, active, waiting, idle)),
                history);
        empty = new EmptyState(
                Feather.SERVER,
                "No server yet",
                "A database login is enough to see its sessions, its clients, their statements and who blocks whom.",
                Ui.primary(
                        Ui.button("Connect a database…", () -> context.actions().run(ActionId.CONNECT))));
        view = new StackPane(page, empty);
    }

    @Override
    public Node view() {
        return view;
    }

    @Override
    public void shown() {
        inSight = true;
    }

    @Override
    public void hidden() {
        inSight = false;
    }

    @Override
    public void update(FleetSnapshot snapshot) {
        List<String> names = context.workspace().current().servers().stream()
                .map(ServerSpec::name)
                .toList();
        if (!servers.getItems().equals(names)) {
            String chosen = model.server.get();
            servers.getItems().setAll(names);
            model.server.set(chosen);
        }
        model.update(snapshot, names);
        Ui.show(page, !names.isEmpty());
        Ui.show(empty, names.isEmpty());
        refresh();
        model.beginTies()
                .ifPresent(work -> Fx.async(work, model::finishTies, fault -> {
                    model.finishTies(null);
                    context.notices().fail(fault);
                }));
    }

    private void refresh() {
        if (!inSight || model.server.get() == null) {
            return;
        }
        showFigures(model.state().orElse(null));
        history.show(sessions, model.server.get(), context.timeView().range());
        if (history.tab().get().equals(BLOCKING)) {
            tree.show(model.tree(), model.whyNoTree());
        } else if (history.tab().get().equals(SESSIONS)) {
            list.show(
                    model.rows(history.client().get()),
                    model.state().map(ServerState::fault).map(Fault::message).orElse("No session."));
        }
    }

    private void showFigures(@Nullable ServerState state) {
        product.setText(state == null ? "Connecting…" : state.product() + (state.standby() ? ", standby" : ""));
        List<String> gaps = state == null ? List.of() : Hidden.in(state);
        if (gaps.isEmpty()) {
            hidden.hide();
        } else {
            hidden.show(Tone.WARNING, String.join(" ", gaps));
        }
        ServerLimits limits = state == null ? null : state.limits();
        double total = model.count(_ -> true);
        open.set(
                Metric.TOTAL.format(total) + (limits == null ? "" : " of " + Metric.TOTAL.format(limits.usable())),
                limits != null && total >= limits.usable() ? Tone.DANGER : null);
        showOwnLimit(state == null ? List.of() : LimitUse.in(state));
        show(active, model.count(SessionActivity::isActive), gaps, null);
        show(waiting, model.count(SessionActivity.LOCK::equals), gaps, Tone.DANGER);
        show(idle, model.count(SessionActivity.IDLE_IN_TRANSACTION::equals), gaps, null);
    }

    private void showOwnLimit(List<LimitUse> uses) {
        if (uses.isEmpty()) {
            ownLimit.set("–");
        } else {
            LimitUse use = uses.getFirst();
            ownLimit.set(use.name() + ": " + use.open() + " of " + use.limit(), use.isFull() ? Tone.DANGER : null);
        }
    }

    private static void show(StatTile tile, double count, List<String> gaps, @Nullable Tone ifAny) {
        String text = Metric.TOTAL.format(count);
        tile.set(gaps.isEmpty() ? text : count > 0 ? "at least " + text : "–", count > 0 ? ifAny : null);
    }

    private void showInTree(long session) {
        history.tab().set(BLOCKING);
        tree.reveal(session);
    }
}
