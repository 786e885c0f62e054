package dev.poolscope.change;

import dev.poolscope.change.JournalEntry.Status;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives each replica its own former size. It may be a rescue, so no replica goes first. */
final class RestoreStep implements ServiceResize {
    private final Resizes resizes;
    private final PoolId service;
    private final ReplicaSteps<ResizeStep> planned;

    RestoreStep(Resizes resizes, Change.Restore change) {
        this.resizes = resizes;
        service = change.service();
        Map<PoolId, Change.Resize> sizes =
                change.sizes().stream().collect(Collectors.toMap(Change.Resize::pool, size -> size));
        planned = ReplicaSteps.of(
                resizes.registry(),
                sizes.keySet().stream().sorted().toList(),
                replica -> resizes.single(Objects.requireNonNull(sizes.get(replica))));
    }

    @Override
    public PoolId service() {
        return service;
    }

    @Override
    public ReplicaSteps<ResizeStep> planned() {
        return planned;
    }

    @Override
    public String action() {
        return "Put back the sizes of " + service + " in "
                + Words.count(planned.steps().size(), "replica");
    }

    @Override
    public String verb() {
        return "Revert";
    }

    @Override
    public List<String> consequences() {
        return Resizes.consequences(service, planned);
    }

    @Override
    public @Nullable Change revert() {
        return Resizes.restoring(service, planned.steps().values());
    }

    @Override
    public Pending begin() {
        var _ = resizes.takeOver(service);
        return () -> {
            List<Outcome> parts = List.copyOf(planned.run(resizes.runner()).values());
            return Outcome.of(action(), parts, "Put back " + Words.count(Outcome.count(parts, Status.DONE), "replica"));
        };
    }
}
