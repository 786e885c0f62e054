package dev.poolscope.source.metrics;

import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.source.metrics.SeriesNames.Scheme;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Tells one pool's series from another's.
 *
 * @param labels those that say where it runs, sorted
 */
record PoolKey(String pool, Map<String, String> labels) {
    /** The labels that commonly name an application, as against one instance of it. */
    static final List<String> APPLICATION_LABELS =
            List.of("cluster", "namespace", "job", "exported_job", "service", "service_name", "application", "app");

    private static final Set<String> WITHIN_A_POOL =
            Set.of("__name__", "le", "quantile", PromQuery.SCRAPE_TIME_LABEL, PromQuery.NAME_LABEL);

    static PoolKey of(Scheme scheme, Map<String, String> seriesLabels) {
        var labels = new TreeMap<>(seriesLabels);
        labels.keySet()
                .removeIf(name -> WITHIN_A_POOL.contains(name)
                        || PoolFigures.STATE_LABELS.contains(name)
                        || name.startsWith("otel_scope_"));
        String pool = "default";
        for (String label : scheme.poolLabels()) {
            pool = Objects.requireNonNullElse(labels.remove(label), pool);
        }
        return new PoolKey(pool, labels);
    }

    /** Whether a Prometheus server or a collector has said which instance it comes from. */
    boolean isInFleet() {
        return labels.containsKey("job") && labels.containsKey("instance");
    }

    Origin origin(String source, List<String> groupBy) {
        if (!isInFleet()) {
            return new Origin(source, null, null);
        }
        String application = application(groupBy);
        return new Origin(application.isEmpty() ? source : application, instance(), new PoolId(source, group(groupBy)));
    }

    private String application(List<String> groupBy) {
        return groupBy.stream()
                .map(label -> labels.getOrDefault(label, ""))
                .filter(value -> !value.isEmpty())
                .distinct()
                .collect(Collectors.joining("/"));
    }

    /** Equal for this pool in every instance of its application. */
    String group(List<String> groupBy) {
        String application = application(groupBy);
        return application.isEmpty() ? pool : application + "/" + pool;
    }

    private String instance() {
        return labels.getOrDefault("exported_instance", labels.getOrDefault("instance", ""));
    }

    String name(List<String> groupBy) {
        return isInFleet() ? group(groupBy) + "@" + instance() : pool;
    }
}
