package dev.poolscope.change;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.source.Hosting;
import dev.poolscope.source.Resizing;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Words;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Watches a pool until its actual size meets the requested one. Create it just before the change, which it times. */
final class Settling implements Step.Pending {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** After this, a pool whose logins fail is not waited for any longer. */
    private static final Duration RETRIES = Duration.ofSeconds(3);

    /** What the change asks of the pool besides its size. */
    enum Goal {
        SIZE,
        RUNNING,
        /** None of the connections from before is left. */
        REPLACED
    }

    private record Seen(
            boolean replacing,
            boolean fills,
            Resizing.Size size,
            boolean stopped,
            @Nullable Fault fault) {
        boolean isSettled() {
            return !replacing && size.isSettled(fills);
        }
    }

    private final PoolRegistry registry;
    private final PoolId pool;
    private final String action;
    private final int maximum;
    private final Goal goal;
    private final long start = System.nanoTime();

    Settling(PoolRegistry registry, PoolId pool, String action, int maximum, Goal goal) {
        this.registry = registry;
        this.pool = pool;
        this.action = action;
        this.maximum = maximum;
        this.goal = goal;
    }

    @Override
    public Outcome await() {
        Resizing resizing = registry.capability(pool, Resizing.class).orThrow();
        Seen seen = Polling.until(LIMIT, () -> look(resizing), this::isDecided);
        if (seen.size.maximum() != maximum) {
            return outcome(
                    JournalEntry.Status.UNVERIFIED, "Its maximum has become " + seen.size.maximum() + " meanwhile.");
        } else if (seen.stopped) {
            return goal == Goal.RUNNING
                    ? outcome(JournalEntry.Status.SKIPPED, "It was stopped again meanwhile.")
                    : outcome(JournalEntry.Status.DONE, "The pool is stopped; this applies when it starts.");
        }
        String open = Words.count(seen.size.total(), "connection") + " open (maximum " + maximum + ") after "
                + Polling.since(start);
        return seen.isSettled()
                ? outcome(JournalEntry.Status.DONE, open + ".")
                : outcome(JournalEntry.Status.UNVERIFIED, open + "; " + obstacle(seen));
    }

    private Seen look(Resizing resizing) {
        if (!pool.isHosted()) {
            return new Seen(
                    false,
                    registry.info(pool).map(PoolInfo::fillsToMinimum).orElse(true),
                    resizing.size(),
                    false,
                    null);
        }
        Hosting hosting = registry.hosting();
        // Asked before the size, which would otherwise count old connections that have left since.
        boolean replacing = goal == Goal.REPLACED && hosting.isDraining(pool.name());
        return new Seen(
                replacing,
                true,
                resizing.size(),
                !hosting.isRunning(pool.name()),
                hosting.fault(pool.name()).orElse(null));
    }

    private boolean isDecided(Seen seen) {
        boolean refused =
                seen.fault != null && seen.size.total() < maximum && System.nanoTime() - start > RETRIES.toNanos();
        return seen.isSettled() || seen.size.maximum() != maximum || seen.stopped || refused;
    }

    private String obstacle(Seen seen) {
        if (seen.size.total() > maximum) {
            return "still draining, as the surplus is borrowed.";
        } else if (seen.fault != null) {
            return "it cannot open the rest. " + seen.fault.message();
        }
        return seen.replacing
                ? "some are still borrowed, and keep the old settings until they are returned."
                : "it has not been able to open the rest.";
    }

    private Outcome outcome(JournalEntry.Status status, String result) {
        return new Outcome(action, status, result);
    }
}
