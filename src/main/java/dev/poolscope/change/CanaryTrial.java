package dev.poolscope.change;

import dev.poolscope.change.JournalEntry.Status;
import dev.poolscope.change.Step.Pending;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Resizes the replica that goes first in a rollout, and puts it back if it gets worse or is lost. */
final class CanaryTrial {
    /**
     * How the trial ended.
     *
     * @param aftermath a sentence on where a stop leaves the replica, with a space before it; else empty
     * @param outcome the replica's own, which may come after the watch; null if it was left alone
     */
    record End(
            CanaryResult result, String aftermath, @Nullable CompletableFuture<Outcome> outcome) {}

    private final Resizes resizes;
    private final Canary canary;
    private final Change.Resize size;
    private final PoolId first;
    private final String instance;
    private final Map<PoolId, ResizeStep> toRevert;
    private final CompletableFuture<Outcome> settled = new CompletableFuture<>();

    /** @param toRevert has the replica for as long as it may have the new size */
    CanaryTrial(Resizes resizes, Canary canary, Change.Resize size, PoolId first, Map<PoolId, ResizeStep> toRevert) {
        this.resizes = resizes;
        this.canary = canary;
        this.size = size;
        this.first = first;
        this.toRevert = toRevert;
        instance = resizes.registry()
                .info(first)
                .map(info -> info.origin().instance())
                .orElse(first.toString());
    }

    End run(ResizeStep planned) {
        String reason = canary.whyCalledOff().orElse(null);
        if (reason != null) {
            return new End(lost(reason + "."), "", null);
        }
        Runnable forgetNote = resizes.live().checkpoint(first);
        ResizeStep step = planned;
        CanaryResult result;
        try {
            step = resizes.single(size.of(first));
            toRevert.put(first, step);
            result = tryOut(step);
        } catch (TargetException | BadInputException failure) {
            // A request that got no answer may still have been carried out, so this replica is put back too.
            result = lost(canary.whyCalledOff()
                    .map(cause -> cause + ".")
                    .orElseGet(() -> instance + " could not be resized. "
                            + Fault.of(failure).message()));
        }
        if (!result.stopsTheRollout()) {
            return new End(result, "", settled);
        }
        String aftermath = toRevert.containsKey(first) ? putBack(step, forgetNote) : "";
        var failed = new Outcome(step.action(), Status.FAILED, result.sentence() + aftermath);
        return new End(result, aftermath, CompletableFuture.completedFuture(failed));
    }

    private CanaryResult lost(String cause) {
        return new CanaryResult(instance, CanaryResult.Kind.LOST, "Stopped, since " + cause);
    }

    private CanaryResult tryOut(ResizeStep step) {
        Pending settling = resizes.starter().apply(step);
        Threads.virtual("change")
                .newThread(() -> {
                    try {
                        settled.complete(settling.await());
                    } catch (RuntimeException failure) {
                        settled.complete(Outcome.failed(step.action(), failure));
                    }
                })
                .start();
        CanaryResult result = canary.watch(first, instance, step.oldMaximum(), size.maximum());
        // A replica that cannot open its connections shows what the others would meet. One that drains does not.
        if (!result.stopsTheRollout() && step.grows() && !settled.join().isDone()) {
            return new CanaryResult(
                    instance,
                    CanaryResult.Kind.WORSE,
                    "Stopped, since " + instance + " did not reach its size: "
                            + settled.join().result());
        }
        // Settling can take longer than the watch, and a later change may have come meanwhile.
        return canary.whyCalledOff()
                .filter(_ -> !result.stopsTheRollout())
                .map(cause -> lost(cause + "."))
                .orElse(result);
    }

    /** Returns a sentence on where that leaves the replica, with a space before it. */
    private String putBack(ResizeStep step, Runnable forgetNote) {
        if (canary.isOvertaken()) {
            return "";
        }
        // Closing Poolscope interrupts the watch, and must not leave the replica at an untried size.
        boolean closing = Thread.interrupted();
        try {
            ResizeStep back = resizes.single(step.back());
            if (back.oldMaximum() != size.maximum()) {
                toRevert.remove(first);
                return "";
            }
            Pending settling = resizes.starter().apply(back);
            toRevert.remove(first);
            forgetNote.run();
            return " Its maximum is back at " + step.back().maximum()
                    + (closing || settling.await().isDone() ? "." : ", which it has not reached yet.");
        } catch (TargetException | BadInputException lost) {
            return toRevert.containsKey(first)
                    ? " It could not be put back, so if it still runs, its maximum is " + size.maximum() + "."
                    : " Its maximum is back at " + step.back().maximum() + ".";
        } finally {
            if (closing) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
