package dev.poolscope.ui.pools;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.ServerState;
import dev.poolscope.ui.chart.ChartStrips;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the header and the tiles say about the selected pools, of which there is at least one. */
record PoolDetailViewModel(List<PoolReading> pools, RecentTimeouts timeouts) {
    /** A metric, with a second figure that the first could hide. */
    enum Tile {
        ACTIVE("Active", Metric.ACTIVE, "peak ", Metric.PEAK_ACTIVE),
        IDLE("Idle", Metric.IDLE, "min idle ", Metric.MIN_IDLE),
        WAITING("Waiting", Metric.WAITING, "oldest ", Metric.OLDEST_WAITER),
        TOTAL("Total", Metric.TOTAL, "max ", Metric.MAX_SIZE),
        TIMEOUTS("Timeouts", Metric.TIMEOUTS, "last minute", null),
        ACQUIRE("Acquire p99", Metric.ACQUIRE_P99, "mean ", Metric.ACQUIRE_MEAN),
        USAGE("Usage p99", Metric.USAGE_P99, "oldest ", Metric.OLDEST_BORROW);

        final String title;
        final Metric metric;
        private final String caption;
        private final @Nullable Metric detail;

        Tile(String title, Metric metric, String caption, @Nullable Metric detail) {
            this.title = title;
            this.metric = metric;
            this.caption = caption;
            this.detail = detail;
        }
    }

    String title() {
        return pools.size() == 1 ? pools.getFirst().info().serviceId().toString() : Words.count(pools.size(), "pool");
    }

    PoolReading worst() {
        return pools.stream().min(Comparator.comparing(PoolReading::state)).orElseThrow();
    }

    String subtitle(FleetSnapshot snapshot) {
        return pools.size() == 1
                ? originOf(pools.getFirst().info(), snapshot)
                : Totals.sentence(
                        Totals.states(pools),
                        pools.size() > ChartStrips.MAX_POOLS ? "charts show the first " + ChartStrips.MAX_POOLS : null);
    }

    boolean canStart() {
        return pools.stream().anyMatch(PoolReading::canBeStarted);
    }

    /** The fault of a single selected pool. */
    Optional<Fault> fault(FleetSnapshot snapshot) {
        PoolReading first = pools.getFirst();
        return Optional.ofNullable(first.fault())
                .filter(fault -> pools.size() == 1 && !isShownAbove(snapshot, first, fault));
    }

    /** With {@code earlierBorrow}, a borrow began before its pool was watched. */
    String detail(Tile tile, boolean earlierBorrow) {
        return tile.detail == null
                ? tile.caption
                : tile.caption
                        + (earlierBorrow && tile.detail == Metric.OLDEST_BORROW ? "≥ " : "")
                        + tile.detail.format(Totals.combined(pools, tile.detail));
    }

    double value(Tile tile) {
        return tile.metric == Metric.TIMEOUTS ? timeouts.of(pools) : Totals.combined(pools, tile.metric);
    }

    String hint(Tile tile) {
        String reason =
                pools.isEmpty() ? null : pools.getFirst().info().unknown().get(tile.metric);
        if (reason != null && Double.isNaN(value(tile))) {
            return reason;
        }
        String meaning = tile.detail == null
                ? "Callers that gave up waiting in the last minute."
                : tile.metric.label() + " and " + tile.detail.label().toLowerCase(Locale.ROOT)
                        + " in the latest sample.";
        if (pools.size() > 1) {
            return meaning + " Counts are added up; times are those of the worst pool.";
        }
        return pools.stream().anyMatch(pool -> pool.info().origin().isService())
                ? meaning + " It covers all replicas."
                : meaning;
    }

    /** The open and the requested number of connections, while a resize has not taken full effect. */
    Optional<String> resizeProgress() {
        List<PoolReading> draining =
                pools.stream().filter(PoolReading::isDraining).toList();
        List<PoolReading> filling =
                pools.stream().filter(PoolDetailViewModel::isFilling).toList();
        if (!draining.isEmpty()) {
            return Optional.of(progress("Draining", draining, Metric.MAX_SIZE));
        }
        return filling.isEmpty() ? Optional.empty() : Optional.of(progress("Filling", filling, Metric.MIN_IDLE));
    }

    private static boolean isFilling(PoolReading pool) {
        return pool.phase() == PoolReading.Phase.RUNNING
                && pool.info().fillsToMinimum()
                && pool.sample().get(Metric.TOTAL) < pool.sample().get(Metric.MIN_IDLE);
    }

    private static String progress(String verb, List<PoolReading> pools, Metric goal) {
        return verb + ": " + goal.format(Totals.combined(pools, Metric.TOTAL)) + " open, "
                + goal.format(Totals.combined(pools, goal)) + " requested";
    }

    /** Whether a banner above every screen says it already. */
    private static boolean isShownAbove(FleetSnapshot snapshot, PoolReading pool, Fault problem) {
        if (problem.kind() == Fault.Kind.SERVER_FULL && pool.info().server() != null) {
            return pool.phase() != PoolReading.Phase.STOPPED;
        }
        return Stream.concat(
                        snapshot.servers().stream().map(ServerState::fault),
                        snapshot.sources().stream().map(SourceStatus::fault))
                .anyMatch(problem::equals);
    }

    private static String originOf(PoolInfo pool, FleetSnapshot snapshot) {
        Origin origin = pool.origin();
        String place = origin.isReplica()
                ? "replica " + origin.instance() + " of " + origin.service()
                : Totals.isReplicated(snapshot, pool.id())
                        ? "all replicas of " + origin.service()
                        : origin.isService() ? origin.service() : pool.source();
        return Totals.sentence(
                pool.id().isHosted()
                        ? "Hosted by Poolscope"
                        : "In " + place + " (" + pool.kind().label() + ")",
                pool.server() == null ? null : "server " + pool.server(),
                pool.user() == null ? null : "user " + pool.user());
    }
}
