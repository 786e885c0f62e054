package dev.poolscope.sizing;

import dev.poolscope.budget.Budget;
import dev.poolscope.budget.PoolLine;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Pooler;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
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
                        .flatMap(line -> Stream.concat(
                                budget.caps().stream()
                                        .filter(cap -> cap.covers(line))
                                        .map(cap -> under(
                                                cap.limit() - cap.others(),
                                                cap.headroom(),
                                                line,
                                                budget.subjectOf(cap))),
                                sessionPools(pool, fleet)
                                        .filter(served -> mayServe(served, line))
                                        .map(served -> under(served, line, budget)))))
                .min(Comparator.comparingInt(SizeLimit::size))
                .orElse(UNKNOWN);
    }

    private static Stream<Pooler.SessionPool> sessionPools(PoolId pool, FleetSnapshot fleet) {
        return fleet.pool(pool).flatMap(fleet::poolerOf).map(SourceStatus::pooler).stream()
                .flatMap(pooler -> pooler.sessionPools().stream());
    }

    private static boolean mayServe(Pooler.SessionPool served, PoolLine line) {
        return line.logins().stream().anyMatch(login -> served.mayServe(login.user(), login.database()));
    }

    /** In session mode even an idle connection keeps one of PgBouncer's, so all its clients share the pool size. */
    private static SizeLimit under(Pooler.SessionPool served, PoolLine line, ServerBudget budget) {
        List<PoolLine> sharing =
                budget.lines().stream().filter(other -> mayServe(served, other)).toList();
        int strangers = Math.max(
                0, served.clients() - sharing.stream().mapToInt(PoolLine::open).sum());
        long ceiling = sharing.stream().mapToLong(PoolLine::ceiling).sum();
        long room = (long) served.size() - strangers;
        return under(room, room - ceiling, line, "PgBouncer's session pool for " + served.database());
    }

    /** A pool grows only into the budget's headroom. Where there is none, it keeps what it has, if that is admitted. */
    private static SizeLimit under(long room, long headroom, PoolLine line, String subject) {
        long instances = Math.max(1, line.instances());
        long fitting = (headroom + line.ceiling()) / instances;
        long size = Math.min(room / instances, Math.max(fitting, line.ceiling() / instances));
        return new SizeLimit(Math.clamp(size, 0, Setting.LARGEST_POOL), subject);
    }
}
