package dev.poolscope.ui.load;

import dev.poolscope.load.Failure;
import dev.poolscope.load.LoadService;
import dev.poolscope.load.Pace;
import dev.poolscope.load.PoolLoad;
import dev.poolscope.load.Tally;
import dev.poolscope.load.Weighted;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.LayoutBoundary;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.Screen;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.ui.workload.NoHostedPool;
import dev.poolscope.ui.workload.Pickers;
import dev.poolscope.ui.workload.RunFlow;
import dev.poolscope.ui.workload.WorkloadPanel;
import dev.poolscope.ui.workload.WorkloadViewModel;
import dev.poolscope.util.Durations;
import java.time.Duration;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Runs a workload through hosted pools, and shows what the callers see. */
public final class LoadScreen implements Screen {

    private static final double FIGURES_WIDTH = 780;

    private final ScreenContext context;
    private final Banner banner = new Banner();
    private final RunFlow flow;
    private final LoadViewModel model;
    private final Field<Double> skew = Field.of("Skew", "0", LoadScreen::skewOf);
    private final WorkloadPanel workload;
    private final PacePanel pace = new PacePanel();
    private final LoadFigures figures = new LoadFigures();

    private final Node content;
    private final NoHostedPool empty;
    private final VBox view;
    private boolean inSight;

    public LoadScreen(ScreenContext context, LoadService service, WorkloadViewModel draft) {
        this.context = context;
        flow = new RunFlow(context, service, banner);
        model = new LoadViewModel(service, draft);
        Label status = Ui.muted("");
        status.textProperty().bind(model.status);
        var pools = Pickers.of(model.pools, model::label);
        workload = new WorkloadPanel(context, draft, model::vendor, flow.busy());
        model.pools.chosen().subscribe(this::poolsChosen);
        pools.disableProperty().bind(flow.busy());
        skew.disableProperty().bind(flow.busy());
        skew.setPrefWidth(80);
        skew.input()
                .setTooltip(
                        Ui.tooltip("0 spreads the load evenly. With 1, the second pool gets half as much as the first,"
                                + " the third a third."));
        flow.busy().subscribe(busy -> {
            if (!busy) {
                pace.release();
                model.status.set("");
            }
        });

        Button once = Ui.button("Run once", () -> flow.attempt(this::runOnce));
        once.disableProperty().bind(flow.busy());
        HBox header = Ui.row(
                Ui.rigid(Ui.title(ScreenId.LOAD.label())),
                status,
                Ui.spacer(),
                Ui.button(
                        "Show pool",
                        Feather.DATABASE,
                        () -> context.showPool(PoolId.hosted(model.chosen().getFirst()))),
                once,
                flow.startStopButton("Start load", "Stop load", this::start));
        VBox side = Ui.column(
                Ui.card(new HBox(8, Ui.grow(Field.labelled("Pool", pools)), skew)), workload.view(), pace.view());

        var scrolling = Ui.scroll(side);
        scrolling.setFitToHeight(true);

        content = Ui.grow(new VBox(
                12, new LayoutBoundary(header), banner, Ui.grow(new HBox(12, scrolling, Ui.grow(figures.view())))));
        empty = new NoHostedPool(context);
        view = Ui.page(content, empty);
        view.widthProperty().subscribe(width -> {
            double rest = Math.clamp(width.doubleValue() - FIGURES_WIDTH, 380, 680);
            scrolling.setMinWidth(rest);
            scrolling.setMaxWidth(rest);
        });
        poolsChosen();
    }

    @Override
    public Node view() {
        return view;
    }

    @Override
    public void shown() {
        inSight = true;
        offerPools();
        figures.draw();
    }

    @Override
    public void hidden() {
        inSight = false;
    }

    @Override
    public void update(FleetSnapshot snapshot) {
        offerPools();
    }

    private void offerPools() {
        if (!flow.busy().get()) {
            model.offerPools(context.selectedPools());
        }
        Ui.show(content, !model.chosen().isEmpty());
        empty.update();
        Ui.show(empty, !content.isVisible());
    }

    private static double skewOf(String typed) {
        double value = Pickers.number(typed);
        var _ = Weighted.skewed(List.of(), value);
        return value;
    }

    private void poolsChosen() {
        Ui.show(skew, model.chosen().size() > 1);
        workload.fill();
    }

    private void start() {
        Pace first = pace.pace();
        PoolLoad load = model.load(skew.isVisible() ? skew.value() : 0, first);
        var listener = new PoolLoad.Listener() {
            @Override
            public void tick(Tally latest, Tally total) {
                Fx.later(() -> figures.add(latest, total));
                flow.progress(() -> showTick(latest, total));
            }
        };
        flow.run(
                () -> load.propose(Duration.ZERO, null, listener),
                () -> {
                    figures.clear();
                    model.starting();
                    pace.follow(first, load::setPace);
                },
                result -> result.ifPresent(this::showEnd));
    }

    private void showTick(Tally latest, Tally total) {
        model.running(total.seconds());
        figures.show(latest, total);
        if (inSight) {
            figures.draw();
        }
        total.bottleneck().ifPresentOrElse(warning -> banner.show(Tone.WARNING, warning), banner::hide);
    }

    private void showEnd(PoolLoad.Result result) {
        figures.show(result.total(), result.total());
        model.stopped(result.total().seconds());
        if (!result.warnings().isEmpty()) {
            banner.show(Tone.WARNING, String.join(" ", result.warnings()));
        }
    }

    private void runOnce() {
        PoolLoad load = model.onePass();
        flow.run(
                () -> load.propose(Duration.ZERO, null, new PoolLoad.Listener() {}),
                () -> {},
                result -> result.map(PoolLoad.Result::total).ifPresent(this::showOnce));
    }

    private void showOnce(Tally pass) {
        if (pass.failures() > 0) {
            Failure failure = pass.causes().getFirst().failure();
            banner.show(Tone.DANGER, failure.message());
            workload.mark(failure);
        } else if (pass.transactions() > 0) {
            banner.show(
                    Tone.GOOD,
                    "One pass took " + Durations.describe(pass.latency().max()) + ": "
                            + Durations.describe(pass.waiting().max()) + " waiting for the pool and "
                            + Durations.describe(pass.working().max()) + " working.");
        }
    }
}
