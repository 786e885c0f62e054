package dev.poolscope.ui;

import dev.poolscope.app.Workbench;
import dev.poolscope.demo.DemoIncidents;
import dev.poolscope.demo.DemoService;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.attach.AttachDialog;
import dev.poolscope.ui.attach.LinkDialog;
import dev.poolscope.ui.budget.BudgetScreen;
import dev.poolscope.ui.capture.CaptureDialog;
import dev.poolscope.ui.findings.FindingsFeature;
import dev.poolscope.ui.findings.FindingsScreen;
import dev.poolscope.ui.forms.ServerForm;
import dev.poolscope.ui.forms.ServersSheet;
import dev.poolscope.ui.history.HistoryFeature;
import dev.poolscope.ui.history.HistoryScreen;
import dev.poolscope.ui.importing.ImportAction;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.load.LoadIndicators;
import dev.poolscope.ui.load.LoadScreen;
import dev.poolscope.ui.pools.PoolsScreen;
import dev.poolscope.ui.screen.Screen;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.ui.server.ServerScreen;
import dev.poolscope.ui.sizing.SizingScreen;
import dev.poolscope.ui.workload.WorkloadViewModel;
import java.util.Optional;
import org.kordamp.ikonli.feather.Feather;

/** Builds the screens and dialogs of one workbench, and hands each the services that it uses. */
final class Features {

    private final Workbench workbench;
    private final ScreenContext context;
    private final WorkloadViewModel workload;
    private final HistoryFeature history;
    private final Optional<DemoIncidents> incidents;

    Features(Workbench workbench, ScreenContext context) {
        this.workbench = workbench;
        this.context = context;
        workload = new WorkloadViewModel(workbench.workspace(), workbench.demo().isPresent());
        history = workbench.closeFirst(
                new HistoryFeature(context, workbench.recordings(), workbench.continuousCsv(), workbench.eventLog()));
        incidents = workbench.demo().map(DemoService::incidents);
    }

    Screen screen(ScreenId id) {
        return switch (id) {
            case POOLS -> {
                var pools = new PoolsScreen(
                        context,
                        workbench.profiles(),
                        workbench.changes(),
                        workbench.advice(),
                        workbench.servers(),
                        workbench.journal(),
                        workbench::retry,
                        workbench::routingCounts);
                workbench.demo().filter(DemoService::hasService).ifPresent(_ -> pools.offerTour());
                yield pools;
            }
            case SERVER -> new ServerScreen(context, workbench.sessions());
            case LOAD -> new LoadScreen(context, workbench.load(), workload);
            case SIZING ->
                new SizingScreen(
                        context,
                        workbench.sizing(),
                        workbench.advice(),
                        workbench.load(),
                        workload,
                        pool -> workbench.demo().flatMap(demo -> demo.workOf(pool)));
            case BUDGET -> new BudgetScreen(context, workbench.budgets());
            case FINDINGS -> new FindingsScreen(context, workbench.findings(), workbench.alerts(), incidents);
            case HISTORY -> new HistoryScreen(context, history);
        };
    }

    void showServers() {
        ServersSheet.show(
                context,
                server -> ServerForm.edit(context, workbench.secrets(), workbench.servers(), server),
                new LinkDialog(context, workbench.attaching(), workbench.secrets())::show);
    }

    /** Adds the actions and indicators that are there whichever screen shows. */
    void install() {
        workbench.profiles().start();
        context.actions()
                .add(Action.of(
                                "Add",
                                "Connect a database…",
                                Feather.SERVER,
                                () -> ServerForm.connect(context, workbench.secrets(), workbench.servers()))
                        .as(ActionId.CONNECT)
                        .on("Shortcut+Shift+N"));
        context.actions()
                .add(Action.of(
                                "Load",
                                "Connect a test database…",
                                Feather.SERVER,
                                () -> ServerForm.connectForLoad(context, workbench.secrets(), workbench.servers()))
                        .as(ActionId.CONNECT_FOR_LOAD)
                        .unless(context::readOnly));
        AttachDialog.install(context, workbench.attaching(), workbench.secrets());
        ImportAction.install(context, workbench.imports());
        LoadIndicators.install(context, workbench.load());
        FindingsFeature.install(context, workbench.findings(), workbench.alerts(), incidents);
        history.install();
        SizingScreen.install(context);
        workbench.advice().start();
        CaptureDialog.install(context, workbench.captures(), workload);
        workbench
                .demo()
                .map(DemoService::description)
                .ifPresent(sentence -> context.notices().show(Tone.NEUTRAL, sentence));
    }
}
