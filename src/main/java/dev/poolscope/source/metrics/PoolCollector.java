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
import java.util.stream.Stream;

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

    /** A sentence for each kind of pool that is or may be there, but cannot be read. */
    List<String> unread(List<ScrapedPool> pools) {
        Stream<String> unreadable = otherLibraries.stream()
                .filter(library -> pools.stream()
                        .map(pool -> pool.figures().library())
                        .noneMatch(read -> read != null && read.label().equals(library)))
                .map(library -> "It has a pool of " + library
                        + " under metric names that Poolscope cannot read; attach to its process.");
        Stream<String> doubtful = repeats().stream()
                .filter(Repeats::inDoubt)
                .limit(1)
                .map(_ -> "It has more data sources than pools of their size, so one may be a further pool or only"
                        + " wrap one; attach to its process.");
        return Stream.concat(unreadable, doubtful).toList();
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
        bySchemes.keySet().forEach(key -> pools.put(key, best(key)));
        repeats().forEach(repeats -> repeats.beans().forEach(pools::remove));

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

    /**
     * The data sources that are taken for pools which are already listed.
     *
     * @param inDoubt there are more of them than such pools, so one is either a wrapper or another pool of the same size
     */
    private record Repeats(List<PoolKey> beans, boolean inDoubt) {}

    private List<Repeats> repeats() {
        return bySchemes.keySet().stream().collect(Collectors.groupingBy(PoolKey::labels)).values().stream()
                .map(this::repeats)
                .toList();
    }

    /** Spring Boot exports a started pool a second time, under its bean's name. A further bean of another size is another pool. */
    private Repeats repeats(List<PoolKey> ofOneInstance) {
        List<PoolKey> pools = ofOneInstance.stream()
                .filter(key -> best(key).scheme() != Scheme.DATA_SOURCE)
                .toList();
        List<PoolKey> beans = ofOneInstance.stream()
                .filter(key ->
                        best(key).scheme() == Scheme.DATA_SOURCE && !best(key).isMarkedUnstarted())
                .toList();
        // A bean with its pool's name has been merged with it already.
        List<PoolKey> withoutBean = pools.stream()
                .filter(key -> !schemesOf(key).containsKey(Scheme.DATA_SOURCE))
                .toList();
        if (beans.size() <= withoutBean.size()) {
            // A pool may be no bean at all, so a bean that differs from each pool is another one.
            return new Repeats(
                    beans.stream()
                            .filter(bean -> pools.stream().anyMatch(pool -> mayBeAlike(bean, pool)))
                            .toList(),
                    false);
        }
        List<PoolKey> alike =
                beans.stream().filter(bean -> countAlike(bean, pools) > 0).toList();
        return new Repeats(
                alike, alike.stream().anyMatch(bean -> countAlike(bean, alike) > countAlike(bean, withoutBean)));
    }

    private long countAlike(PoolKey bean, List<PoolKey> others) {
        double maximum = best(bean).value(Subject.MAXIMUM);
        return others.stream()
                .filter(other ->
                        Double.compare(maximum, best(other).value(Subject.MAXIMUM)) == 0 && mayBeAlike(bean, other))
                .count();
    }

    /** Whether their maximum and minimum agree, where both show one. */
    private boolean mayBeAlike(PoolKey one, PoolKey other) {
        return Stream.of(Subject.MAXIMUM, Subject.MINIMUM)
                .mapToDouble(size -> best(one).value(size) - best(other).value(size))
                .allMatch(difference -> difference == 0 || Double.isNaN(difference));
    }

    private Map<Scheme, PoolFigures> schemesOf(PoolKey key) {
        return Objects.requireNonNull(bySchemes.get(key));
    }

    private static String labelsBeyond(Set<Map.Entry<String, String>> shared, PoolKey key) {
        var own = new StringJoiner(",", "{", "}").setEmptyValue("");
        key.labels().entrySet().stream()
                .filter(label -> !shared.contains(label))
                .forEach(label -> own.add(label.getKey() + "=" + label.getValue()));
        return own.toString();
    }

    private PoolFigures best(PoolKey key) {
        Map<Scheme, PoolFigures> schemes = schemesOf(key);
        PoolFigures first = schemes.values().iterator().next();
        PoolFigures hikari = schemes.get(Scheme.HIKARI);
        if (hikari != null && !first.exports(Subject.ACTIVE)) {
            hikari.takeTotalFrom(first);
            return hikari;
        }
        return first;
    }
}
