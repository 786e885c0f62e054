package dev.poolscope.ui.sizing;

import dev.poolscope.demo.OwnWork;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.ui.workload.Choice;
import dev.poolscope.ui.workload.WorkloadViewModel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Which part of the Sizing screen shows, and the pool that each part is about. */
final class SizingViewModel {
    enum Part {
        ADVICE("Answer"),
        SEARCH("Size search"),
        STYLES("Pooling styles");

        final String label;

        Part(String label) {
            this.label = label;
        }
    }

    final ObjectProperty<Part> part = new SimpleObjectProperty<>(Part.ADVICE);
    final BooleanProperty searching = new SimpleBooleanProperty();
    final Choice<String> searchPool = new Choice<>();
    final Choice<PoolId> advicePool = new Choice<>();
    final Choice<String> stylesPool = new Choice<>();
    private final WorkloadViewModel workload;

    private final Function<String, Optional<OwnWork>> demoWork;
    private List<PoolId> followed = List.of();

    SizingViewModel(WorkloadViewModel workload, Function<String, Optional<OwnWork>> demoWork) {
        this.workload = workload;
        this.demoWork = demoWork;
        workload.searchWanted().subscribe(wanted -> {
            if (wanted) {
                part.set(Part.SEARCH);
            }
        });
        for (Choice<String> pool : List.of(searchPool, stylesPool)) {
            pool.chosen().addListener((_, _, _) -> prepareWork());
        }
        part.addListener((_, _, _) -> prepareWork());
        advicePool.chosen().addListener((_, _, pool) -> {
            // The search follows, but it may be running on its pool.
            if (pool != null && !searching.get() && searchPool.value().isPresent()) {
                workload.hostedAmong(List.of(pool)).forEach(searchPool.chosen()::set);
            }
        });
    }

    /** For when the screen opens: the answer is about the selected pool, unless the user chose another since. */
    void follow(FleetSnapshot snapshot, List<PoolId> chosen) {
        // All replicas share one configuration, so the answer is for their service.
        List<PoolId> selected = chosen.stream()
                .map(id ->
                        snapshot.pool(id).map(pool -> pool.info().serviceId()).orElse(id))
                .toList();
        advicePool.offer(idsIn(snapshot), selected);
        if (!selected.equals(followed) && !selected.isEmpty()) {
            advicePool.chosen().set(selected.getFirst());
        }
        followed = selected;
        workload.searchWanted().set(false);
    }

    /** In the demo, what the callers of the pool to search run. */
    Optional<OwnWork> ownWork() {
        return searchPool.value().flatMap(demoWork);
    }

    /** The attached pool that the answer is about, whose work a search on a hosted pool may stand for. */
    Optional<PoolId> attachedPool() {
        return advicePool.value().filter(pool -> !pool.isHosted());
    }

    private void prepareWork() {
        poolToLoad().ifPresent(pool -> {
            workload.target(List.of(pool));
            demoWork.apply(pool).ifPresent(work -> workload.suggest(pool, work.script()));
        });
    }

    private Optional<String> poolToLoad() {
        return switch (part.get()) {
            case SEARCH -> searchPool.value();
            case STYLES -> stylesPool.value();
            case ADVICE -> Optional.empty();
        };
    }

    private static List<PoolId> idsIn(FleetSnapshot snapshot) {
        return snapshot.merged().stream().map(PoolReading::id).sorted().toList();
    }

    /** Updates the pools of the part that shows. The others start on the answer's pool. */
    void offerPools(FleetSnapshot snapshot, List<PoolId> selected) {
        List<String> preferred =
                workload.hostedAmong(advicePool.value().map(List::of).orElse(selected));
        switch (part.get()) {
            case SEARCH -> searchPool.offer(workload.hostedPools(), preferred);
            case STYLES -> stylesPool.offer(workload.hostedPools(), preferred);
            case ADVICE -> advicePool.offer(idsIn(snapshot), selected);
        }
        poolToLoad().map(List::of).ifPresent(workload::target);
    }

    /** Whether the part that shows runs load, and there is no pool to run it on. */
    boolean needsHostedPool() {
        return part.get() != Part.ADVICE && workload.hostedPools().isEmpty();
    }
}
