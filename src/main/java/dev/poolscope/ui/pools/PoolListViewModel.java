package dev.poolscope.ui.pools;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of the pool table, filtered, grouped and ordered, and which of them are selected. */
final class PoolListViewModel {
    static final Comparator<PoolRow> WORST_FIRST = Comparator.comparing(PoolRow::rank)
            .thenComparing(row -> !row.isPersistent())
            .thenComparing(PoolRow::name);

    private static final Comparator<PoolRow> BY_NAME = Comparator.comparing(PoolRow::name);

    private final Set<String> collapsed = new HashSet<>();
    private final RowSelection selection = new RowSelection();
    private final Set<PoolId> unfolded = new HashSet<>();
    /** Every row but the headings, whether it shows or not. */
    private Map<PoolId, PoolRow> pools = Map.of();
    /** The services' pools and those that stand alone. */
    private List<PoolRow> tops = List.of();

    private Map<String, PoolRow> groups = Map.of();
    private Grouping grouping = Grouping.NONE;
    private PoolFilter filter = PoolFilter.of("");
    private Comparator<PoolRow> order = WORST_FIRST;
    private List<PoolRow> rows = List.of();

    private long time;
    private Map<String, Long> poolsBySource = Map.of();
    private boolean hasServices;

    /** With {@code holdOrder}, rows keep their order, and new ones come last. */
    void update(FleetSnapshot snapshot, boolean holdOrder) {
        time = snapshot.time();
        Map<PoolId, ServicePool> services =
                snapshot.services().stream().collect(Collectors.toMap(ServicePool::id, service -> service));
        var next = new HashMap<PoolId, PoolRow>();
        var nextTops = new ArrayList<PoolRow>();
        for (PoolReading reading : snapshot.merged()) {
            PoolRow row = rowOf(reading, next);
            ServicePool service = services.get(reading.id());
            List<PoolReading> members = service == null ? List.of() : service.members();
            row.adopt(
                    service, members.stream().map(member -> rowOf(member, next)).toList());
            nextTops.add(row);
        }
        pools = next;
        tops = nextTops;
        hasServices = tops.stream().anyMatch(PoolRow::folds);
        unfolded.retainAll(services.keySet());
        poolsBySource = tops.stream()
                .collect(Collectors.groupingBy(row -> row.reading().id().source(), Collectors.counting()));
        setRows(arranged(holdOrder ? presentOrder() : (_, _) -> 0));
        if (!rows.isEmpty()) {
            selection.tick();
        }
    }

    private PoolRow rowOf(PoolReading reading, Map<PoolId, PoolRow> next) {
        PoolRow known = pools.get(reading.id());
        PoolRow row = known == null ? new PoolRow(reading.id().toString(), false) : known;
        row.update(List.of(reading), time);
        next.put(reading.id(), row);
        return row;
    }

    private Comparator<PoolRow> presentOrder() {
        var places = new HashMap<PoolRow, Integer>();
        rows.forEach(row -> places.put(row, places.size()));
        return Comparator.comparing(row -> places.getOrDefault(row, Integer.MAX_VALUE));
    }

    List<PoolRow> rows() {
        return rows;
    }

    boolean isSelected(PoolRow row) {
        return selection.contains(row);
    }

    /** In the order of the rows. A heading stands for its pools and a service for its replicas, so none is there twice. */
    List<PoolReading> selected() {
        var chosen = new LinkedHashMap<PoolId, PoolReading>();
        rows.stream()
                .filter(selection::contains)
                .flatMap(row -> row.readings().stream())
                .forEach(pool -> chosen.put(pool.id(), pool));
        return chosen.values().stream()
                .filter(pool -> !pool.info().origin().isReplica()
                        || !chosen.containsKey(pool.info().serviceId()))
                .toList();
    }

    List<PoolId> selectedIds() {
        return selected().stream().map(PoolReading::id).toList();
    }

    void select(Collection<PoolRow> chosen) {
        selection.set(chosen);
    }

    /** Selects these pools, and clears a filter or unfolds the groups and services if any of them is hidden. */
    void reveal(List<PoolId> ids) {
        List<PoolRow> wanted = ids.stream()
                .map(pools::get)
                .filter(Objects::nonNull)
                .map(row -> row.parent().filter(service -> !service.folds()).orElse(row))
                .toList();
        if (!new HashSet<>(rows).containsAll(wanted)) {
            wanted.forEach(row -> row.parent()
                    .ifPresent(service -> unfolded.add(service.reading().id())));
            filter("");
            group(grouping);
        }
        select(wanted);
    }

    /** A click on the heat map: selects only this pool or, when {@code adding}, toggles it. */
    void pick(PoolId pool, boolean adding) {
        var ids = new ArrayList<PoolId>(adding ? selectedIds() : List.of());
        if (!ids.remove(pool)) {
            ids.add(pool);
        }
        reveal(ids);
    }

    /** Keeps the selection on its pools, as it must once the user is about to act on it. */
    void stopFollowing() {
        selection.stopFollowing();
    }

    void sortBy(Comparator<PoolRow> next) {
        order = next;
        setRows(arranged());
    }

    String filter() {
        return filter.typed();
    }

    void filter(String typed) {
        filter = PoolFilter.of(typed);
        setRows(arranged());
    }

    Grouping grouping() {
        return grouping;
    }

    void group(Grouping next) {
        grouping = next;
        collapsed.clear();
        setRows(arranged());
    }

    /** Folds or unfolds a group or a service. */
    void toggle(PoolRow row) {
        if (row.isGroup() && !collapsed.remove(row.name())) {
            collapsed.add(row.name());
        } else if (row.folds() && !unfolded.remove(row.reading().id())) {
            unfolded.add(row.reading().id());
        }
        stopFollowing();
        setRows(arranged(presentOrder()));
    }

    void unfold(PoolId service) {
        unfolded.add(service);
        setRows(arranged(presentOrder()));
    }

    /** Whether any row folds, in which case all names leave room for the arrow. */
    boolean hasFolds() {
        return hasServices || grouping != Grouping.NONE;
    }

    boolean isCollapsed(PoolRow row) {
        return row.isGroup()
                ? collapsed.contains(row.name())
                : !unfolded.contains(row.reading().id());
    }

    /** An application's only pool goes by the application, since a name such as HikariPool-1 says nothing. */
    String label(PoolRow row) {
        if (row.isGroup()) {
            return row.name() + " (" + row.readings().size() + ")";
        }
        PoolInfo pool = row.reading().info();
        PoolId id = pool.id();
        if (pool.origin().isReplica()) {
            return ServiceText.instance(pool);
        }
        return goesBySource(id) ? id.source() : id.name();
    }

    /** What follows the state: the name that the label leaves out, and the row's own note. */
    String note(PoolRow row) {
        if (row.isGroup() || row.parent().isPresent()) {
            return row.note();
        }
        PoolId id = row.reading().id();
        boolean sourceIsPlain = id.isHosted() || grouping == Grouping.SOURCE || poolsBySource.size() == 1;
        return Totals.sentence(goesBySource(id) ? id.name() : sourceIsPlain ? null : id.source(), row.note());
    }

    private boolean goesBySource(PoolId pool) {
        return !pool.isHosted() && grouping != Grouping.SOURCE && poolsBySource.getOrDefault(pool.source(), 0L) == 1;
    }

    /** The pools that pass the filter, by name, so that each keeps its place on the heat map. An unfolded service gives its replicas. */
    List<PoolReading> byName() {
        return matching(BY_NAME).stream()
                .flatMap(row -> {
                    List<PoolRow> replicas = shownReplicas(row);
                    return replicas.isEmpty() ? Stream.of(row) : replicas.stream();
                })
                .map(PoolRow::reading)
                .toList();
    }

    private void setRows(List<PoolRow> next) {
        if (!next.equals(rows)) {
            rows = next;
            selection.keepWithin(next);
        }
    }

    private List<PoolRow> matching(Comparator<PoolRow> by) {
        return tops.stream()
                .filter(row -> filter.matches(row) || row.replicas().stream().anyMatch(filter::matches))
                .sorted(by)
                .toList();
    }

    /** A filter that only some replicas pass shows those, folded or not. */
    private List<PoolRow> shownReplicas(PoolRow row) {
        if (!row.folds() || filter.matches(row)) {
            return row.folds() && !isCollapsed(row) ? row.replicas() : List.of();
        }
        return row.replicas().stream().filter(filter::matches).toList();
    }

    /** Replicas go by name, unless the user has sorted by a column. */
    private List<PoolRow> withReplicas(List<PoolRow> sorted, Comparator<PoolRow> first) {
        Comparator<PoolRow> by = first.thenComparing(order.equals(WORST_FIRST) ? BY_NAME : order);
        return sorted.stream()
                .flatMap(row -> Stream.concat(
                        Stream.of(row), shownReplicas(row).stream().sorted(by)))
                .toList();
    }

    private List<PoolRow> arranged() {
        return arranged((_, _) -> 0);
    }

    /** {@code first} goes before the chosen order. */
    private List<PoolRow> arranged(Comparator<PoolRow> first) {
        List<PoolRow> matching = matching(first.thenComparing(order));
        if (grouping == Grouping.NONE) {
            return withReplicas(matching, first);
        }
        Map<String, List<PoolRow>> members = matching.stream()
                .collect(Collectors.groupingBy(
                        row -> grouping.groupOf(row.reading().info())));
        var headings = new HashMap<String, PoolRow>();
        members.forEach((name, inGroup) -> {
            PoolRow heading = Objects.requireNonNullElseGet(groups.get(name), () -> new PoolRow(name, true));
            heading.update(inGroup.stream().map(PoolRow::reading).toList(), time);
            headings.put(name, heading);
        });
        groups = headings;
        var result = new ArrayList<PoolRow>();
        for (PoolRow heading :
                headings.values().stream().sorted(first.thenComparing(order)).toList()) {
            result.add(heading);
            if (!isCollapsed(heading)) {
                result.addAll(withReplicas(members.getOrDefault(heading.name(), List.of()), first));
            }
        }
        return result;
    }
}
