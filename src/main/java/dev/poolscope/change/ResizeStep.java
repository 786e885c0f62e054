package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolSize;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.ServerState;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.HowTo;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resizes a pool of any source. */
final class ResizeStep implements Step {
    private final OpenWorkspace workspace;
    private final PoolRegistry registry;
    private final Change.Resize change;
    private final Resizing resizing;
    private final LoweredMinimums minimums;
    private final LiveResizes resizes;
    private final Resizing.Size before;
    private final PoolSize after;
    private final @Nullable PoolInfo info;

    ResizeStep(
            OpenWorkspace workspace,
            PoolRegistry registry,
            LoweredMinimums minimums,
            LiveResizes resizes,
            Change.Resize change) {
        this.resizes = resizes;
        this.minimums = minimums;
        this.workspace = workspace;
        this.registry = registry;
        this.change = change;
        resizing = registry.capability(change.pool(), Resizing.class).orThrow();
        Integer minimumIdle = change.minimumIdle();
        if (change.maximum() < 1 || change.maximum() > Setting.LARGEST_POOL) {
            throw new BadInputException(
                    "The maximum must be between 1 and " + Setting.LARGEST_POOL + ", not " + change.maximum() + ".");
        } else if (minimumIdle != null && (minimumIdle < 0 || minimumIdle > change.maximum())) {
            throw new BadInputException("Minimum idle must be between 0 and the maximum of " + change.maximum()
                    + ", not " + minimumIdle + ".");
        }
        info = registry.info(change.pool()).orElse(null);
        before = resizing.size();
        if (minimumIdle == null) {
            minimums.load(change.pool(), url());
            after = minimums.sizeAt(change.pool(), info, before.requested(), change.maximum());
        } else {
            after = new PoolSize(change.maximum(), minimumIdle);
        }
        if (info != null && change.pool().isHosted()) {
            info.settings().withSize(after).validated();
        }
    }

    @Override
    public String action() {
        String minimums = " from " + before.minimumIdle() + " to " + after.minimumIdle();
        if (change.maximum() == before.maximum() && changesMinimum()) {
            return "Set minimum idle of " + change.pool() + minimums;
        }
        return "Resize " + change.pool() + " from " + (before.isUnlimited() ? "no limit" : before.maximum()) + " to "
                + change.maximum() + (changesMinimum() && !staysFixed() ? ", minimum idle" + minimums : "");
    }

    private boolean changesMinimum() {
        return after.minimumIdle() != before.minimumIdle();
    }

    private boolean staysFixed() {
        return before.requested().equals(new PoolSize(before.maximum(), before.maximum())) && after.isFixed();
    }

    private @Nullable String url() {
        return info == null ? null : info.url();
    }

    @Override
    public String pastTense() {
        return "resized";
    }

    @Override
    public String verb() {
        return change.maximum() == before.maximum() && changesMinimum() ? "Set" : "Resize";
    }

    @Override
    public List<PoolId> pools() {
        return List.of(change.pool());
    }

    @Override
    public boolean isResize() {
        return true;
    }

    int oldMaximum() {
        return before.maximum();
    }

    boolean grows() {
        return after.maximum() > before.maximum();
    }

    boolean changesSize() {
        return after.maximum() != before.maximum() || changesMinimum();
    }

    @Override
    public List<String> consequences() {
        return Stream.concat(
                        whyUnchecked().map(reason -> unchecked(change.pool(), addedSessions(), reason)).stream(),
                        objections().stream())
                .toList();
    }

    /** The consequences that are not about the server's slots. */
    List<String> objections() {
        var sentences = new ArrayList<>(Shrinking.objections(registry, change.pool(), before, after.maximum()));
        sentences.addAll(resizing.sideEffects(after.maximum(), after.minimumIdle()));
        return sentences;
    }

    static String unchecked(PoolId pool, int sessions, String reason) {
        return pool + " may open " + Words.count(sessions, "more session")
                + ", and the free slots for that are unchecked: " + reason;
    }

    /** Why the server that the slot guard reads, if any, may not be what limits the growth of a pool elsewhere. */
    Optional<String> whyUnchecked() {
        if (change.pool().isHosted() || addedSessions() <= 0) {
            return Optional.empty();
        } else if (registry.linkOf(change.pool()).isEmpty()) {
            return Optional.of(
                    "its server is not known. " + Words.capitalized(HowTo.NAME_SERVER.on(registry.surface())) + ".");
        } else if (registry.poolerOf(change.pool()).isPresent()) {
            return Optional.empty();
        } else if (registry.capability(change.pool(), ConnectionListing.class)
                .whyNot()
                .isPresent()) {
            return registry.serverDoubt(change.pool()).map(doubt -> "its server is in doubt. " + doubt);
        }
        PoolInspection now = registry.inspect(change.pool(), false);
        ServerState server = now.server();
        boolean unseen = !now.views().isEmpty() && now.views().stream().allMatch(view -> view.session() == null);
        return server != null && server.fault() == null && unseen
                ? Optional.of("none of its connections is seen on " + server.name()
                        + ", so they may go through a pooler or to another server.")
                : Optional.empty();
    }

    /** A higher minimum idle opens sessions too. */
    int addedSessions() {
        boolean stopped = change.pool().isHosted()
                && !registry.hosting().isRunning(change.pool().name());
        int filled = stopped ? 0 : after.minimumIdle() - Math.max(before.total(), before.minimumIdle());
        return Math.max(filled, resizing.addedSessions(after.maximum()));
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
        int added = addedSessions();
        int sessions = added > 0 ? added : Math.min(0, after.maximum() - before.total());
        return List.of(new Demand(
                info.server(), info.url(), info.user(), sessions, change.pool().isHosted(), attached()));
    }

    /** After the resize: the sessions that the pool may still add, as of its last sample. */
    List<Demand> unopened() {
        List<Sample> recent = registry.recent(change.pool(), registry.interval().multipliedBy(3));
        int open = recent.isEmpty() ? 0 : (int) recent.getLast().getOr(Metric.TOTAL, 0);
        int sessions = Math.max(0, after.maximum() - Math.max(open, before.maximum()));
        return info == null
                ? List.of()
                : List.of(new Demand(info.server(), info.url(), info.user(), sessions, false, attached()));
    }

    private @Nullable PoolId attached() {
        return change.pool().isHosted() ? null : change.pool();
    }

    @Override
    public String queue() {
        return info == null || info.server() == null ? change.pool().source() : info.server();
    }

    @Override
    public Change.@Nullable Resize revert() {
        return before.maximum() > Setting.LARGEST_POOL ? null : back();
    }

    /** As near to the former size as can be set; a pool that had no limit gets the largest. */
    Change.Resize back() {
        int maximum = Math.min(before.maximum(), Setting.LARGEST_POOL);
        return change.minimumIdle() == null
                ? new Change.Resize(change.pool(), maximum)
                : new Change.Resize(change.pool(), maximum, Math.min(before.minimumIdle(), maximum));
    }

    @Override
    public Pending begin() {
        Pending settling = new Settling(registry, change.pool(), action(), change.maximum(), Settling.Goal.SIZE);
        if (change.pool().isHosted()) {
            workspace.resize(change.pool().name(), after);
        } else {
            resizing.resize(after.maximum(), after.minimumIdle());
            // A pooler is resized in its own file.
            if (info != null && !info.isPooler()) {
                resizes.note(info, before.maximum(), after);
            }
        }
        if (change.minimumIdle() == null) {
            minimums.maximumChanged(change.pool(), info, before.requested(), after.maximum());
        } else {
            minimums.forget(change.pool(), url());
        }
        return () -> {
            Outcome settled = settling.await();
            return changesMinimum()
                    ? new Outcome(
                            action(),
                            settled.status(),
                            settled.result() + " Minimum idle went from " + before.minimumIdle() + " to "
                                    + after.minimumIdle() + ".")
                    : settled;
        };
    }
}
