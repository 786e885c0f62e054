package dev.poolscope.source.pgbouncer;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Pooler;
import dev.poolscope.util.Fault;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Derives pool metrics from what the console shows at two polls. */
final class BouncerReadings {
    private static final List<Metric> ACQUISITION = List.of(Metric.BORROWS, Metric.ACQUIRE_MEAN);
    private static final List<Metric> USAGE = List.of(Metric.RETURNS, Metric.USAGE_MEAN);
    private static final List<Metric> NEVER_KNOWN = List.of(
            Metric.TIMEOUTS,
            Metric.REFUSALS,
            Metric.ACQUIRE_P50,
            Metric.ACQUIRE_P99,
            Metric.ACQUIRE_MAX,
            Metric.USAGE_P50,
            Metric.USAGE_P99,
            Metric.USAGE_MAX,
            Metric.PEAK_ACTIVE,
            Metric.PEAK_WAITING,
            Metric.OLDEST_BORROW);

    private final String source;
    private final ConsoleAddress console;
    private final BouncerState state;
    private final Map<String, Traffic> traffic;
    private final double intervalMs;
    private final Map<String, Long> poolsPerEntry;
    private final long time = System.currentTimeMillis();

    BouncerReadings(
            String source,
            ConsoleAddress console,
            BouncerState state,
            Map<String, Traffic> traffic,
            double intervalMs) {
        this.source = source;
        this.console = console;
        this.state = state;
        this.traffic = traffic;
        this.intervalMs = intervalMs;
        this.poolsPerEntry = state.pools().stream()
                .collect(Collectors.groupingBy(pool -> pool.entry().name(), Collectors.counting()));
    }

    PoolReading of(BouncerPool pool) {
        Map<Metric, String> unknown = unknown(pool);
        Sample.Builder sample = Sample.at(time);
        if (pool.exists()) {
            measure(pool, sample);
            unknown.keySet().forEach(metric -> sample.set(metric, Double.NaN));
        }
        var settings = new EnumMap<Setting, String>(Setting.class);
        settings.put(
                Setting.MINIMUM_IDLE, String.valueOf(Math.max(0, pool.entry().minimum())));
        if (pool.size() > 0 && pool.isSizeCertain()) {
            settings.put(Setting.MAXIMUM_POOL_SIZE, String.valueOf(pool.size()));
        }
        var info = new PoolInfo(
                        new PoolId(source, pool.name()),
                        SourceKind.PGBOUNCER,
                        null,
                        pool.entry().url(console),
                        pool.user().equals(BouncerPool.ANY_USER) ? null : pool.user(),
                        new PoolSettings(settings),
                        unknown,
                        details(pool))
                .withLibrary(PoolLibrary.PGBOUNCER);
        Fault paused = pool.entry().isPaused()
                ? new Fault(
                        Fault.Kind.OTHER,
                        "PgBouncer has paused " + pool.entry().name() + ", so its clients wait until it is resumed.")
                : null;
        return new PoolReading(
                info, pool.exists() ? PoolReading.Phase.RUNNING : PoolReading.Phase.STOPPED, sample.build(), paused);
    }

    private void measure(BouncerPool pool, Sample.Builder sample) {
        sample.set(Metric.ACTIVE, pool.active())
                .set(Metric.IDLE, pool.idle())
                .set(Metric.WAITING, pool.waiting())
                .set(Metric.TOTAL, pool.total())
                .set(Metric.MAX_SIZE, pool.size())
                .set(Metric.MIN_IDLE, pool.entry().minimum())
                .set(Metric.OLDEST_WAITER, pool.counts().waitMs("maxwait"));
        Row stats = state.stats().get(pool.entry().name());
        if (stats != null) {
            traffic.computeIfAbsent(pool.name(), _ -> new Traffic()).measure(stats, pool, intervalMs, sample);
        }
    }

    private boolean countsAssignments(BouncerPool pool) {
        Row stats = state.stats().get(pool.entry().name());
        return stats != null && stats.columns().containsKey(Traffic.ASSIGNMENTS);
    }

    private Map<Metric, String> unknown(BouncerPool pool) {
        var unknown = new EnumMap<Metric, String>(Metric.class);
        if (!pool.exists()) {
            Metric.ALL.forEach(
                    metric -> unknown.put(metric, "No client has used this database yet, so it has no pool."));
            return unknown;
        }
        NEVER_KNOWN.forEach(metric -> unknown.put(metric, "PgBouncer does not record it."));
        if (pool.size() <= 0) {
            unknown.put(Metric.MAX_SIZE, "Its pool_size is 0, which means no limit from PgBouncer 1.24.");
        } else if (!pool.isSizeCertain()) {
            unknown.put(
                    Metric.MAX_SIZE,
                    "PgBouncer shows this user with the pool_size of the user before it, whether it has one or not.");
        }
        if (poolsPerEntry.getOrDefault(pool.entry().name(), 0L) > 1) {
            Stream.concat(ACQUISITION.stream(), USAGE.stream())
                    .forEach(metric -> unknown.put(
                            metric,
                            "PgBouncer counts by database, and this one has a pool for each of several users."));
        } else if (pool.mode().equals("session")) {
            USAGE.forEach(metric ->
                    unknown.put(metric, "In session mode PgBouncer does not record how long a connection is held."));
            if (!countsAssignments(pool)) {
                ACQUISITION.forEach(
                        metric -> unknown.put(metric, "In session mode this needs PgBouncer 1.23 or newer."));
            }
        }
        return unknown;
    }

    private Map<String, String> details(BouncerPool pool) {
        var details = new LinkedHashMap<String, String>();
        String configured = pool.entry().row().text("pool_mode");
        details.put(
                Pooler.MODE,
                pool.exists()
                        ? pool.mode()
                        : configured.isEmpty() ? state.config().text("pool_mode") : configured);
        details.put("Paused", pool.entry().isPaused() ? "yes" : "no");
        details.put("Reserve pool", String.valueOf(pool.reserve()));
        details.put(
                "max_db_connections",
                pool.entry().cap() > 0 ? String.valueOf(pool.entry().cap()) : "no limit");
        for (String setting :
                List.of("max_client_conn", "query_wait_timeout", "server_idle_timeout", "server_lifetime")) {
            String own = pool.entry().row().text(setting);
            details.put(setting, own.isEmpty() ? state.config().text(setting) : own);
        }
        return details;
    }
}
