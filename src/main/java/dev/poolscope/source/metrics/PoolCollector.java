package dev.poolscope.source.metrics;

import dev.poolscope.source.metrics.SeriesNames.Meaning;
import dev.poolscope.source.metrics.SeriesNames.Scheme;
import dev.poolscope.source.metrics.SeriesNames.Subject;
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
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Sorts the series of one moment by pool as they arrive, and keeps only their figures. */
final class PoolCollector implements Consumer<Series> {
    private final PoolKeys keys;
    private final Map<PoolKey, Map<Scheme, PoolFigures>> bySchemes = new LinkedHashMap<>();
    private final Set<String> otherLibraries = new TreeSet<>();
    private final Set<Double> startTimes = new HashSet<>();

    PoolCollector(PoolKeys keys) {
        this.keys = keys;
    }

    @Override
    public void accept(Series series) {
        Meaning meaning = SeriesNames.meaningOf(series.name());
        if (meaning != null) {
            add(keys.of(meaning.scheme(), series.labels()), meaning, series);
        } else if (!series.name().equals(SeriesNames.START_TIME)) {
            OtherLibraries.ofName(series.name()).ifPresent(otherLibraries::add);
        } else if (startTimes.size() < 2) {
            startTimes.add(series.value());
        }
    }

    /** In seconds. NaN without one, and on a collector's page, which has one for each process. */
    double startTime() {
        return startTimes.size() == 1 ? startTimes.iterator().next() : Double.NaN;
    }

    /** A sentence for each kind of pool that is there, but cannot be read. */
    List<String> unread(List<ScrapedPool> pools) {
        return otherLibraries.stream()
                .filter(library -> pools.stream()
                        .map(pool -> pool.figures().library())
                        .noneMatch(read -> read != null && read.label().equals(library)))
                .map(library -> "It has a pool of " + library
                        + " under metric names that Poolscope cannot read; attach to its process.")
                .toList();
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
        pools.entrySet().stream()
                .collect(Collectors.groupingBy(pool -> pool.getKey().labels()))
                .values()
                .forEach(ofOneInstance -> repeats(ofOneInstance).forEach(pools::remove));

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

    /** Spring Boot exports a started pool a second time, under its bean's name. A further bean of another size is another pool. */
    private List<PoolKey> repeats(List<Map.Entry<PoolKey, PoolFigures>> pools) {
        List<Double> maxima = pools.stream()
                .map(Map.Entry::getValue)
                .filter(figures -> figures.scheme() != Scheme.DATA_SOURCE)
                .map(figures -> figures.value(Subject.MAXIMUM))
                .toList();
        Set<Double> sizes = Set.copyOf(maxima);
        List<Map.Entry<PoolKey, PoolFigures>> beans = pools.stream()
                .filter(pool -> pool.getValue().scheme() == Scheme.DATA_SOURCE
                        && !pool.getValue().isMarkedUnstarted())
                .toList();
        // A bean with its pool's name has been merged with it already.
        long withoutBean = pools.stream()
                .filter(pool ->
                        !Objects.requireNonNull(bySchemes.get(pool.getKey())).containsKey(Scheme.DATA_SOURCE))
                .count();
        return beans.stream()
                .filter(bean -> beans.size() <= withoutBean
                        || sizes.contains(bean.getValue().value(Subject.MAXIMUM)))
                .map(Map.Entry::getKey)
                .toList();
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
