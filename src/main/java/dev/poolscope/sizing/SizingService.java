package dev.poolscope.sizing;

import dev.poolscope.load.LoadService;
import dev.poolscope.load.Proposal;
import dev.poolscope.load.Work;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.Monitor;
import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.monitor.Servers;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Size searches for a hosted pool. */
public final class SizingService {
    private final PoolRegistry registry;
    private final Monitor monitor;
    private final Servers servers;
    private final LoadService load;
    private final AdviceService advice;

    public SizingService(
            PoolRegistry registry, Monitor monitor, Servers servers, LoadService load, AdviceService advice) {
        this.advice = advice;
        this.registry = registry;
        this.monitor = monitor;
        this.servers = servers;
        this.load = load;
    }

    /** {@code bouncerUrl} is the JDBC URL of a PgBouncer in front of the same database, if there is one. */
    public StyleComparison compare(String pool, Comparison comparison, @Nullable String bouncerUrl) {
        return new StyleComparison(registry, servers, load, pool, comparison, bouncerUrl);
    }

    /**
     * Blocks on the server. The search stays within half of its free slots.
     *
     * @param insist ask for more slots than that, rather than search fewer sizes
     */
    public Proposal<SizeReport> propose(
            String pool, Work work, SizeSearch wanted, boolean insist, Consumer<SizeReport> progress) {
        var target = load.target(pool);
        work.requireMeasurable("a size search");
        int smallest = wanted.smallest(work.connectionsPerPass());
        var consequences = new ArrayList<>(target.consequencesOf(work));
        OptionalInt allowance = target.allowance();
        int allowed = allowance.orElse(wanted.largest());
        boolean capped = !insist && allowed < wanted.largest() && allowed >= smallest;
        SizeSearch search = capped ? wanted.withLargest(allowed) : wanted;
        if (!capped) {
            target.objectionTo(search.largest()).ifPresent(consequences::add);
        }
        return new Proposal<>("Search", "the size of " + pool, List.copyOf(consequences), stop -> {
            SizeReport report = target.with(work, stop, workload -> {
                try (TrialPool trial = new TrialPool(servers, target.pool(), smallest)) {
                    return search.run(trial.dataSource(), trial.resizing(), workload, stop, progress);
                }
            });
            if (work.isStandIn()) {
                report = report.asStandIn(work.name())
                        .withNote(
                                "This is a built-in workload; for your application, search with a script of its transactions.");
            }
            report.knee().ifPresent(knee -> advice.setKnee(PoolId.hosted(pool), knee));
            report = withCautions(report, PoolId.hosted(pool), monitor.latest());
            return capped && report.points().getLast().size() == allowed
                    ? report.withNote("The search stopped at " + allowed
                            + ", which is half of the server's free slots for this login.")
                    : report;
        });
    }

    /** The search measures a copy, which knows nothing of the pool's own callers or of the other pools. */
    private static SizeReport withCautions(SizeReport report, PoolId pool, FleetSnapshot fleet) {
        Integer size = report.verdict() == null ? null : report.verdict().size();
        SizeLimit limit = SizeLimit.of(pool, fleet);
        double inUse = fleet.pool(pool)
                .map(reading -> reading.sample().get(Metric.ACTIVE))
                .orElse(0.0);
        if (size != null && size <= inUse) {
            return report.withheld(size + " would do for this workload, but " + pool + " has "
                    + Words.count(Math.round(inUse), "connection") + " in use now; search again once they are back");
        } else if (size != null && size > limit.size()) {
            return report.withNote("Beside the other pools, " + limit.subject() + " has room for only " + limit.size()
                    + "; make room in the budget before you apply " + size + ".");
        }
        return report;
    }
}
