package dev.poolscope.source.agent;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.DriverError;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import dev.poolscope.source.jmx.HikariFacts;
import dev.poolscope.util.Fault;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns what the agent says of a pool into the parts of a reading. */
final class AgentReadings {
    private static final Map<String, Metric> METRICS =
            Metric.ALL.stream().collect(Collectors.toUnmodifiableMap(Metric::column, metric -> metric));

    private AgentReadings() {}

    /** A column that we do not know is skipped. */
    static Sample sample(long time, List<String> columns, List<@Nullable Double> values) {
        Sample.Builder sample = Sample.at(time);
        for (int i = 0; i < columns.size(); i++) {
            Metric metric = METRICS.get(columns.get(i));
            Double value = values.get(i);
            if (metric != null && value != null) {
                sample.set(metric, value);
            }
        }
        return sample.build();
    }

    static PoolInfo info(PoolId id, Replies.Pool pool) {
        PoolLibrary library = PoolLibrary.ofLabel(pool.library()).orElseThrow();
        PoolSettings settings = library.description().read(pool.settings());
        var unknown = new HashMap<>(
                pool.limitation() == null
                        ? Map.of(
                                Metric.REFUSALS,
                                library == PoolLibrary.HIKARI
                                        ? "An application's HikariCP queues its callers and never refuses one at once."
                                        : "A caller that " + library.label() + " turns away counts as a timeout.")
                        : HikariFacts.onlyCounts(pool.limitation()));
        if (library.description().isUnlimited(settings)) {
            unknown.put(Metric.MAX_SIZE, "It has no maximum; " + library.maximumKey() + " would set one.");
        }
        return new PoolInfo(id, SourceKind.AGENT, null, pool.url(), pool.user(), settings, unknown, details(pool))
                .withLibrary(library);
    }

    private static Map<String, String> details(Replies.Pool pool) {
        var details = new LinkedHashMap<String, String>();
        if (pool.schema() != null) {
            details.put("Schema", pool.schema());
        }
        if (pool.limitation() != null) {
            details.put("Limits", pool.limitation());
        }
        return details;
    }

    static Fault fault(Replies.Failure failure, @Nullable String url) {
        var error = new DriverError(
                JdbcUrl.observed(url).map(JdbcUrl::vendor).orElse(Vendor.OTHER),
                failure.sqlState(),
                failure.errorCode(),
                failure.message(),
                Objects.requireNonNullElse(failure.causes(), List.of()));
        return new Fault(error.cause().kind(), "The application cannot open a connection: " + error.reason() + ".");
    }
}
