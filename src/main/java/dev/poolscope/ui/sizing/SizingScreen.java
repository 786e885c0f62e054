package dev.poolscope.ui.sizing;

import dev.poolscope.demo.OwnWork;
import dev.poolscope.load.LoadService;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.sizing.AdviceService;
import dev.poolscope.sizing.SizingService;
import dev.poolscope.ui.action.Action;
import dev.poolscope.ui.action.ActionId;
import dev.poolscope.ui.kit.Segmented;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.Screen;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.ui.workload.NoHostedPool;
import dev.poolscope.ui.workload.WorkloadViewModel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The answer for a pool's size, and the two measurements that can add to it. */
public final class SizingScreen implements Screen {

    private final ScreenContext context;
    private final SizingViewModel model;
    private final SearchView search;
    private final AdviceView advice;
    private final CompareView compare;
    private final VBox body = Ui.grow(new VBox());
    private final NoHostedPool empty;
    private final VBox view;

    public SizingScreen(
            ScreenContext context,
            SizingService sizing,
            AdviceService adviceService,
            LoadService load,
            WorkloadViewModel workload,
            Function<String, Optional<OwnWork>> demoWork) {
        this.context = context;
        model = new SizingViewModel(workload, demoWork);
        search = new SearchView(
                context, sizing, adviceService, model, new Subject(context, load, workload, model.searchPool));
        advice = new AdviceView(context, adviceService, model.advicePool);
        compare = new CompareView(context, sizing, new Subject(context, load, workload, model.stylesPool));
        var parts = new Segmented<>(List.of(SizingViewModel.Part.values()), model.part.get(), part -> part.label);
        parts.valueProperty().bindBidirectional(model.part);
        empty = new NoHostedPool(context);
        view = Ui.page(
                Ui.row(
                        Ui.rigid(Ui.title(ScreenId.SIZING.label())),
                        Ui.spacer(),
                        Ui.rigid(Ui.button(
                                "Capture the workload…",
                                Feather.DISC,
                                () -> context.actions().run(ActionId.CAPTURE))),
                        parts),
                body);
        model.part.subscribe(() -> {
            advice.compute();
            update(context.snapshot());
        });
    }

    public static void install(ScreenContext context) {
        context.actions()
                .add(Action.of(
                        "Load", "Find the pool size…", Feather.SLIDERS, () -> context.showScreen(ScreenId.SIZING)));
    }

    @Override
    public Node view() {
        return view;
    }

    @Override
    public void shown() {
        model.follow(context.snapshot(), context.selectedPools());
        advice.compute();
        update(context.snapshot());
    }

    @Override
    public void update(FleetSnapshot snapshot) {
        model.offerPools(snapshot, context.selectedPools());
        empty.update();
        Node wanted = switch (model.part.get()) {
            case SEARCH -> model.needsHostedPool() && !search.isBusy() ? empty : search.view();
            case STYLES -> model.needsHostedPool() && !compare.isBusy() ? empty : compare.view();
            case ADVICE -> {
                advice.tick();
                yield advice.view();
            }
        };
        if (!body.getChildren().contains(wanted)) {
            body.getChildren().setAll(Ui.grow(wanted));
        }
    }
}
