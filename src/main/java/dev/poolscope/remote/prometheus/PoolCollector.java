package dev.poolscope.remote.prometheus;

import dev.poolscope.remote.prometheus.SeriesNames.Meaning;
import dev.poolscope.remote.prometheus.SeriesNames.Scheme;
import dev.poolscope.remote.prometheus.SeriesNames.Subject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Sorts the series of one moment by pool as they arrive, and keeps only their figures. */
final class PoolCollector implements Consumer<Series> {
    private final PoolKeys keys;
    private final Map<PoolKey, Map<Scheme, PoolFigures>> bySchemes = new LinkedHashMap<>();

    PoolCollector(PoolKeys keys) {
        this.keys = keys;
    }

    @Override
    public void accept(Series series) {
        Meaning meaning = SeriesNames.meaningOf(series.name());
        if (meaning != null) {
            add(keys.of(meaning.scheme(), series.labels()), meaning, series);
        }
    }

    void add(PoolKey key, Meaning meaning, Series series) {
        bySchemes
                .computeIfAbsent(key, _ -> new EnumMap<>(Scheme.class))
                .computeIfAbsent(meaning.scheme(), PoolFigures::new)
                .add(meaning, series);
    }

    /** Each pool once, under a name that no other has. */
    List<ScrapedPool> pools(List<String> groupBy) {
        var pools = new LinkedHashMap<PoolKey, PoolFigures>();
        bySchemes.forEach((key, schemes) -> pools.put(key, best(schemes)));
        Set<Map<String, String>> withHikariSeries = pools.entrySet().stream()
                .filter(pool -> pool.getValue().scheme() != Scheme.DATA_SOURCE)
                .map(pool -> pool.getKey().labels())
                .collect(Collectors.toSet());
        // Spring Boot exports a started pool a second time, under its bean's name.
        pools.entrySet()
                .removeIf(pool -> pool.getValue().scheme() == Scheme.DATA_SOURCE
                        && !pool.getValue().isMarkedUnstarted()
                        && withHikariSeries.contains(pool.getKey().labels()));

        var named = new ArrayList<ScrapedPool>();
        pools.keySet().stream()
                .collect(Collectors.groupingBy(key -> key.name(groupBy), TreeMap::new, Collectors.toList()))
                .forEach((name, namesakes) -> {
                    var shared = new HashSet<>(namesakes.getFirst().labels().entrySet());
                    namesakes.forEach(key -> shared.retainAll(key.labels().entrySet()));
                    for (PoolKey key : namesakes) {
                        PoolFigures figures = Objects.requireNonNull(pools.get(key));
                        named.add(new ScrapedPool(name + labelsBeyond(shared, key), key, figures));
                    }
                });
        return named;
    }

    private static String labelsBeyond(Set<Map.Entry<String, String>> shared, PoolKey key) {
        var own = new StringJoiner(",", "{", "}").setEmptyValue("");
        key.labels().entrySet().stream()
                .filter(label -> !shared.contains(label))
                .forEach(label -> own.add(label.getKey() + "=" + label.getValue()));
        return own.toString();
    }

    private static PoolFigures best(Map<Scheme, PoolFigures> schemes) {
        PoolFigures first = schemes.values().iterator().next();
        PoolFigures hikari = schemes.get(Scheme.HIKARI);
        if (hikari != null && !first.exports(Subject.ACTIVE)) {
            hikari.takeTotalFrom(first);
            return hikari;
        }
        return first;
    }
}
