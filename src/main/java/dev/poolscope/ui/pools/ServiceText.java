package dev.poolscope.ui.pools;

import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How a service's pool and its replicas read. */
final class ServiceText {
    private static final int MAX_NAMES = 3;

    private ServiceText() {}

    static String instance(PoolInfo pool) {
        return Objects.requireNonNullElse(pool.origin().instance(), pool.id().source());
    }

    static String instance(ServicePool service, PoolId replica) {
        return service.members().stream()
                .filter(member -> member.id().equals(replica))
                .map(member -> instance(member.info()))
                .findFirst()
                .orElse(replica.source());
    }

    /** To follow a colon. */
    static String reason(ServicePool.Odd odd) {
        return odd.reason().substring(0, 1).toLowerCase(Locale.ROOT)
                + odd.reason().substring(1);
    }

    /** As in "app1, app2, app3 and 4 more". */
    static String names(List<PoolReading> replicas) {
        return Words.some(
                replicas.stream().map(replica -> instance(replica.info())).toList(), MAX_NAMES);
    }

    /** The replicas' facts as one list. Where they disagree, as in "10 in 2 replicas; 20 in app3". */
    static List<Map.Entry<String, String>> facts(
            List<PoolReading> replicas, Function<PoolInfo, List<Map.Entry<String, String>>> factsOf) {
        var byKey = new LinkedHashMap<String, Map<String, List<PoolReading>>>();
        for (PoolReading replica : replicas) {
            factsOf.apply(replica.info())
                    .forEach(fact -> byKey.computeIfAbsent(fact.getKey(), _ -> new LinkedHashMap<>())
                            .computeIfAbsent(fact.getValue(), _ -> new ArrayList<>())
                            .add(replica));
        }
        return byKey.entrySet().stream()
                .map(fact -> Map.entry(fact.getKey(), values(fact.getValue(), replicas.size())))
                .toList();
    }

    private static String values(Map<String, List<PoolReading>> byValue, int replicas) {
        return byValue.entrySet().stream()
                .sorted(Comparator.comparingInt(value -> -value.getValue().size()))
                .map(value -> value.getKey() + where(value.getValue(), replicas))
                .collect(Collectors.joining("; "));
    }

    private static String where(List<PoolReading> some, int all) {
        if (some.size() == all) {
            return "";
        }
        return " in " + (2 * some.size() > all ? Words.count(some.size(), "replica") : names(some));
    }
}
