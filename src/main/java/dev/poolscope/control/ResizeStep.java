package dev.poolscope.control;

import dev.poolscope.analysis.budget.Demand;
import dev.poolscope.model.BadInputException;
import dev.poolscope.model.PoolId;
import dev.poolscope.model.PoolInfo;
import dev.poolscope.model.Setting;
import dev.poolscope.source.Resizing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resizes a pool of any source. */
final class ResizeStep implements Step {
    private final Targets targets;
    private final Change.Resize change;
    private final Resizing resizing;
    private final Resizing.Size before;
    private final @Nullable PoolInfo info;

    ResizeStep(Targets targets, Change.Resize change) {
        this.targets = targets;
        this.change = change;
        resizing = targets.capability(change.pool(), Resizing.class).orThrow();
        if (change.maximum() < 1 || change.maximum() > Setting.LARGEST_POOL) {
            throw new BadInputException(
                    "The maximum must be between 1 and " + Setting.LARGEST_POOL + ", not " + change.maximum() + ".");
        } else if (change.minimumIdle() < 0 || change.minimumIdle() > change.maximum()) {
            throw new BadInputException("Minimum idle must be between 0 and the maximum of " + change.maximum()
                    + ", not " + change.minimumIdle() + ".");
        }
        info = targets.info(change.pool()).orElse(null);
        if (info != null && change.pool().isHosted()) {
            info.settings().withSize(change.maximum(), change.minimumIdle()).validated();
        }
        before = resizing.size();
    }

    @Override
    public String action() {
        if (change.maximum() == before.maximum() && change.minimumIdle() != before.minimumIdle()) {
            return "Set minimum idle of " + change.pool() + " from " + before.minimumIdle() + " to "
                    + change.minimumIdle();
        }
        return "Resize " + change.pool() + " from " + before.maximum() + " to " + change.maximum();
    }

    @Override
    public String pastTense() {
        return "resized";
    }

    @Override
    public List<PoolId> pools() {
        return List.of(change.pool());
    }

    @Override
    public List<String> consequences() {
        return resizing.sideEffects(change.maximum(), change.minimumIdle());
    }

    @Override
    public Stage stage() {
        return change.maximum() < before.maximum() ? Stage.RELEASE : Stage.TAKE;
    }

    @Override
    public List<Demand> demands() {
        if (info == null) {
            return List.of();
        }
        int sessions = stage() == Stage.TAKE
                ? resizing.addedSessions(change.maximum())
                : Math.min(0, change.maximum() - before.total());
        return List.of(new Demand(info.server(), info.url(), info.user(), sessions));
    }

    @Override
    public String queue() {
        return info == null || info.server() == null ? change.pool().source() : info.server();
    }

    @Override
    public Change revert() {
        return new Change.Resize(change.pool(), before.maximum(), Math.min(before.minimumIdle(), before.maximum()));
    }

    @Override
    public Pending begin() {
        Pending settling = new Settling(targets, change.pool(), action(), change.maximum(), Settling.Goal.SIZE);
        resizing.resize(change.maximum(), change.minimumIdle());
        return settling;
    }
}
