package dev.poolscope.ui.sizing;

import dev.poolscope.load.LoadService;
import dev.poolscope.load.Work;
import dev.poolscope.ui.kit.Banner;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.ui.screen.ScreenId;
import dev.poolscope.ui.workload.Choice;
import dev.poolscope.ui.workload.Pickers;
import dev.poolscope.ui.workload.RunFlow;
import dev.poolscope.ui.workload.WorkloadViewModel;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The hosted pool and the workload that a measurement is about, with the flow that runs it. */
final class Subject {
    final Banner banner = new Banner();
    final RunFlow flow;
    final VBox poolField;
    final VBox workloadField;
    private final LoadService load;
    private final WorkloadViewModel workload;
    private final Choice<String> pool;

    Subject(ScreenContext context, LoadService load, WorkloadViewModel workload, Choice<String> pool) {
        this.load = load;
        this.workload = workload;
        this.pool = pool;
        flow = new RunFlow(context, load, banner);
        poolField = Field.labelled(
                "Pool",
                Pickers.of(
                        pool,
                        name -> context.workspace()
                                .current()
                                .pool(name)
                                .map(hosted -> name + " on " + hosted.server())
                                .orElse(name)));
        workloadField = Field.labelled(
                "Workload",
                Ui.row(
                        Ui.grow(Pickers.workload(workload)),
                        Ui.iconButton("Edit the script", Feather.EDIT_2, () -> context.showScreen(ScreenId.LOAD)),
                        Ui.rigid(Pickers.allowWrites(workload))));
        poolField.setPrefWidth(170);
        workloadField.setMinWidth(Region.USE_PREF_SIZE);
        poolField.disableProperty().bind(flow.busy());
        workloadField.disableProperty().bind(flow.busy());
    }

    String pool() {
        return pool.value().orElseThrow();
    }

    Work work() {
        return workload.work(load.serverKind(pool()));
    }
}
