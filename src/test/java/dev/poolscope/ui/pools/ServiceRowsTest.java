package dev.poolscope.ui.pools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.PoolInfos;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ServiceRowsTest {
    private static final PoolId SERVICE = new PoolId("checkout", "orders");

    private final PoolListViewModel model = new PoolListViewModel();

    private static PoolId replica(String instance) {
        return new PoolId("checkout@" + instance, "orders");
    }

    private static PoolReading reading(@Nullable String instance, int active, int waiting) {
        Sample sample = Sample.at(0)
                .set(Metric.ACTIVE, active)
                .set(Metric.WAITING, waiting)
                .build();
        return new PoolReading(
                PoolInfos.bare(instance == null ? SERVICE : replica(instance), SourceKind.AGENT)
                        .withOrigin(new Origin("checkout", instance, SERVICE)),
                PoolReading.Phase.RUNNING,
                sample,
                null);
    }

    /** Beside the service runs one pool that stands alone. */
    private static FleetSnapshot snapshot(String queuing, String... instances) {
        List<PoolReading> members = Stream.of(instances)
                .map(instance -> reading(instance, 1, instance.equals(queuing) ? 4 : 0))
                .toList();
        var odd = queuing.isEmpty()
                ? null
                : new ServicePool.Odd(replica(queuing), ServicePool.Odd.Kind.WAITERS, "4 waiting");
        return new FleetSnapshot(
                0,
                Stream.concat(members.stream(), Stream.of(PoolListViewModelTest.pool("audit", 0)))
                        .toList(),
                List.of(),
                List.of(),
                Map.of(),
                List.of(new ServicePool(reading(null, members.size(), odd == null ? 0 : 4), members, odd, null)));
    }

    private List<String> lines() {
        return model.rows().stream()
                .map(row -> Totals.sentence(model.label(row), model.note(row)))
                .toList();
    }

    private PoolRow service() {
        return model.rows().stream().filter(PoolRow::isService).findFirst().orElseThrow();
    }

    @Test
    void aServiceIsOneRowThatNamesItsOddReplicaFoldedOrNot() {
        model.update(snapshot("b", "a", "b", "c"), false);
        assertThat(lines()).containsExactly("checkout · orders · b stands out among 3", "app · audit");

        model.toggle(service());
        assertThat(lines())
                .containsExactly("checkout · orders · b stands out among 3", "a", "b · stands out", "c", "app · audit");
    }

    @Test
    void aServiceReadsAsAPlainPoolWhileItHasOneReplica() {
        FleetSnapshot one = snapshot("", "a");
        model.update(one, false);
        model.reveal(List.of(replica("a")));
        assertThat(lines()).containsExactly("app · audit", "checkout · orders");
        assertThat(model.selectedIds()).containsExactly(SERVICE);
        assertThat(model.hasFolds()).isFalse();
        assertThat(Totals.summary(one)).startsWith("2 pools").doesNotContain("replica");

        model.update(snapshot("", "a", "b"), false);
        assertThat(lines()).contains("checkout · orders · 2 replicas");
        assertThat(model.selectedIds()).containsExactly(SERVICE);
    }

    @Test
    void nothingIsCountedTwice() {
        FleetSnapshot snapshot = snapshot("b", "a", "b", "c");
        model.update(snapshot, false);
        model.toggle(service());
        model.select(model.rows());

        assertThat(Totals.combined(model.selected(), Metric.ACTIVE)).isEqualTo(4);
        assertThat(Totals.summary(snapshot)).startsWith("2 pools · 3 replicas · 1 queuing");
        assertThat(model.byName()).hasSize(4);
        model.group(Grouping.SOURCE);
        assertThat(model.rows().getFirst().value(Metric.ACTIVE)).isEqualTo(3);
    }

    @Test
    void rowsAndTheSelectionHoldStillThroughADeploy() {
        model.update(snapshot("", "m", "n"), false);
        model.reveal(List.of(replica("n")));

        model.update(snapshot("a", "a", "m", "n"), true);
        assertThat(model.rows().stream().map(model::label)).containsExactly("app", "checkout", "m", "n", "a");
        model.update(snapshot("", "a", "n"), false);
        assertThat(model.selectedIds()).containsExactly(replica("n"));

        model.update(snapshot(""), false);
        assertThat(model.selectedIds()).containsExactly(SERVICE);
        model.update(snapshot("", "x", "y"), false);
        assertThat(model.selectedIds()).containsExactly(SERVICE);
        assertThat(lines()).containsSequence("checkout · orders · 2 replicas", "x", "y");
    }

    @Test
    void theFilterFindsAReplicaOfAFoldedService() {
        model.update(snapshot("", "pod-1", "pod-2"), false);
        model.filter("pod-2");
        assertThat(lines()).containsExactly("checkout · orders · 2 replicas", "pod-2");
    }

    @Test
    void settingsSayWhereTheReplicasDisagree() {
        List<PoolReading> replicas = snapshot("", "a", "b", "c").members(SERVICE);
        assertThat(ServiceText.facts(
                        replicas,
                        pool -> List.of(
                                Map.entry("user", "shop"),
                                Map.entry("size", pool.id().equals(replica("a")) ? "20" : "10"))))
                .containsExactly(Map.entry("user", "shop"), Map.entry("size", "10 in 2 replicas; 20 in a"));
    }
}
