package dev.poolscope.sizing;

import dev.poolscope.budget.Budget;
import dev.poolscope.budget.Cap;
import dev.poolscope.budget.PoolLine;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Setting;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The largest size that may be advised for each instance of a pool.
 *
 * @param subject whose limit it is, such as "user app"; null if none is known
 */
public record SizeLimit(int size, @Nullable String subject) {
    public static final SizeLimit UNKNOWN = new SizeLimit(Setting.LARGEST_POOL, null);

    public static SizeLimit of(PoolId pool, FleetSnapshot fleet) {
        return Budget.of(fleet).stream()
                .flatMap(budget -> budget.lines().stream()
                        .filter(line -> line.pools().contains(pool))
                        .flatMap(line -> budget.caps().stream()
                                .filter(cap -> cap.covers(line))
                                .map(cap -> under(cap, line))))
                .min(Comparator.comparingInt(SizeLimit::size))
                .orElse(UNKNOWN);
    }

    /** A pool grows only into the budget's headroom. Where there is none, it keeps what it has, if that is admitted. */
    private static SizeLimit under(Cap cap, PoolLine line) {
        long instances = Math.max(1, line.instances());
        long fitting = (cap.headroom() + line.ceiling()) / instances;
        long size = Math.min((cap.limit() - cap.others()) / instances, Math.max(fitting, line.ceiling() / instances));
        return new SizeLimit(Math.clamp(size, 0, Setting.LARGEST_POOL), cap.subject());
    }
}
