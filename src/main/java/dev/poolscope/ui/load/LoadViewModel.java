package dev.poolscope.ui.load;

import dev.poolscope.load.LoadService;
import dev.poolscope.load.Pace;
import dev.poolscope.load.PoolLoad;
import dev.poolscope.load.Weighted;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.Vendor;
import dev.poolscope.ui.workload.Choice;
import dev.poolscope.ui.workload.WorkloadViewModel;
import dev.poolscope.util.Durations;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** The pools that take the load, and what the screen says about a run. */
final class LoadViewModel {
    /** All hosted pools, those selected on the Pools screen, or a single one. */
    final Choice<List<String>> pools = new Choice<>();

    final StringProperty status = new SimpleStringProperty("");
    private final LoadService service;
    private final WorkloadViewModel workload;

    LoadViewModel(LoadService service, WorkloadViewModel workload) {
        this.service = service;
        this.workload = workload;
        pools.chosen().addListener((_, _, _) -> workload.target(chosen()));
    }

    void offerPools(List<PoolId> selection) {
        List<String> all = workload.hostedPools();
        List<String> selected = workload.hostedAmong(selection);
        List<List<String>> singles = all.stream().map(List::of).toList();
        pools.offer(
                Stream.concat(Stream.of(all, selected).filter(group -> group.size() > 1), singles.stream())
                        .distinct()
                        .toList(),
                selected.isEmpty() ? singles : List.of(selected));
        workload.target(chosen());
    }

    List<String> chosen() {
        return pools.value().orElse(List.of());
    }

    String label(List<String> group) {
        if (group.size() == 1) {
            return group.getFirst();
        }
        return group.size() == workload.hostedPools().size()
                ? "All " + group.size() + " pools"
                : "The " + group.size() + " selected pools";
    }

    Vendor vendor() {
        return chosen().isEmpty() ? Vendor.POSTGRESQL : service.serverKind(chosen().getFirst());
    }

    PoolLoad load(double skew, Pace pace) {
        return service.on(Weighted.skewed(chosen(), skew), workload.work(vendor()), pace);
    }

    PoolLoad onePass() {
        return service.on(List.of(new Weighted<>(chosen().getFirst(), 1)), workload.work(vendor()), new Pace.Once());
    }

    void starting() {
        status.set(workload.isTpcb() ? "Filling the tables…" : "Starting…");
    }

    void running(double seconds) {
        status.set("Running for " + Durations.describe(Math.max(1, Math.round(seconds)) * 1_000.0)
                + "; the figures show the last half second");
    }

    void stopped(double seconds) {
        status.set("Stopped; the figures cover the whole run of " + Durations.describe(seconds * 1_000));
    }
}
