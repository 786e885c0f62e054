package dev.poolscope.findings;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.workspace.MetricThreshold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds every sample of every pool against the levels that the user has set. */
final class WatchedThresholds {
    private record Reading(PoolId pool, MetricThreshold threshold) {}

    final Debouncer findings = new Debouncer();

    /** What pools do not report. */
    private Set<Reading> unknown = Set.of();

    private Map<Reading, Double> last = Map.of();

    /** Returns whether the gaps have changed. */
    boolean judge(FleetSnapshot snapshot, long now, FindingPolicy policy) {
        var found = new ArrayList<Finding>();
        var values = new HashMap<Reading, Double>();
        var missing = new HashSet<Reading>();
        for (PoolReading pool : policy.levels().isEmpty() ? List.<PoolReading>of() : snapshot.pools()) {
            if (pool.phase() != PoolReading.Phase.RUNNING) {
                continue;
            }
            Sample sample = pool.sample();
            policy.levels().forEach((threshold, level) -> {
                var reading = new Reading(pool.id(), threshold);
                double value = threshold.valueIn(sample);
                boolean betweenScrapes = pool.info().isScraped() && !sample.has(Metric.INTERVAL);
                if (Double.isNaN(value) && betweenScrapes) {
                    value = last.getOrDefault(reading, Double.NaN);
                }
                values.put(reading, value);
                // An interval with no borrow has no percentile, which says nothing about the source.
                boolean idle = sample.get(Metric.BORROWS) == 0 || sample.get(Metric.RETURNS) == 0;
                if (Double.isNaN(value) && (unknown.contains(reading) || !(idle || betweenScrapes))) {
                    missing.add(reading);
                } else if (value > level) {
                    finding(pool, threshold, value, level).ifPresent(found::add);
                }
            });
        }
        last = values;
        findings.update(
                found,
                now,
                new FindingPolicy(
                        Map.of(
                                Threshold.CONFIRM_AFTER, Duration.ofMillis(policy.millis(Threshold.ABOVE_FOR)),
                                Threshold.CLEAR_AFTER, Duration.ofMillis(policy.millis(Threshold.CLEAR_AFTER))),
                        List.of()));
        boolean changed = !missing.equals(unknown);
        unknown = missing;
        return changed;
    }

    void addGapsTo(Gaps gaps) {
        unknown.forEach(reading -> gaps.add(
                new Gaps.Gap(
                        FindingKind.THRESHOLD,
                        "Its source has given no value for " + reading.threshold.key()
                                + "; an attached agent gives all of them."),
                reading.pool.toString()));
    }

    private static Optional<Finding> finding(PoolReading pool, MetricThreshold threshold, double value, double level) {
        String summary = threshold.label() + " at " + threshold.format(value) + ", above your threshold of "
                + threshold.format(level) + ".";
        return new Draft(
                        FindingKind.THRESHOLD,
                        pool.id(),
                        pool.info().server(),
                        pool.sample().time(),
                        summary)
                .topic(threshold.key())
                .link(new Link.Pool(FindingKind.THRESHOLD, pool.id()))
                .advise(
                        Finding.BiggerPool.UNKNOWN,
                        "See who holds its connections, or change " + threshold.key() + ".");
    }
}
