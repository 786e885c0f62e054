package dev.poolscope.ui.sizing;

import dev.poolscope.change.Change;
import dev.poolscope.pool.PoolConfig;
import dev.poolscope.pool.PoolId;
import dev.poolscope.source.Resizing;
import dev.poolscope.ui.kit.CopyLines;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import java.util.List;
import java.util.Map;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;

/** What can be done with a size: apply it to the pool, or copy it as configuration lines. */
final class SizeButtons {
    private final ScreenContext context;
    private final Button apply = Ui.primary(Ui.button("Apply", this::apply));
    private final HBox view;
    private List<PoolId> pools = List.of();
    private int size;

    SizeButtons(ScreenContext context) {
        this.context = context;
        var copy = new CopyLines(context.notices(), this::config);
        view = Ui.rigid(Ui.row(apply, copy));
        hide();
        context.onSnapshot(_ -> updateApply());
    }

    Node view() {
        return view;
    }

    void offer(List<PoolId> replicas, int newSize) {
        pools = replicas;
        size = newSize;
        apply.setText("Apply " + newSize);
        Ui.show(view, true);
        updateApply();
    }

    private void updateApply() {
        boolean differs = pools.stream()
                .flatMap(pool -> context.snapshot().members(pool).stream())
                .anyMatch(pool -> pool.requestedSize().maximum() != size);
        Ui.show(
                apply,
                differs
                        && pools.stream()
                                .allMatch(pool -> context.registry()
                                        .capability(pool, Resizing.class)
                                        .whyNot()
                                        .isEmpty()));
    }

    void hide() {
        pools = List.of();
        Ui.show(view, false);
    }

    private Map<String, PoolConfig> config() {
        return context.snapshot()
                .pool(pools.getFirst())
                .map(pool -> Map.of(pool.id().name(), pool.info().configFor(pool.requestedSize(), size)))
                .orElse(Map.of());
    }

    private void apply() {
        List<Change> resizes = pools.stream()
                .<Change>map(pool -> new Change.Resize(pool, size))
                .toList();
        Change change = resizes.size() == 1
                ? resizes.getFirst()
                : new Change.Batch("Resize " + resizes.size() + " replicas to " + size, "Resize", resizes);
        context.changes().apply(change, outcome -> {
            if (outcome.isDone()) {
                context.notices().done(outcome.action() + ": " + outcome.result());
            }
        });
    }
}
