package dev.poolscope.ui.pools;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInspection;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The size form and the Connections tab on real pools, without a window. */
class HostedPoolViewModelsTest {
    private static final PoolId ORDERS = PoolId.hosted("orders");
    private static final Workbench WORKBENCH =
            Workbenches.started(TestPostgres.shared().newDatabase(), pool("orders", 2), pool("stock", 3));

    private Optional<String> readOnly = Optional.empty();
    private final SizeViewModel size =
            new SizeViewModel(WORKBENCH.registry(), WORKBENCH.workspace(), WORKBENCH.changes(), () -> readOnly);
    private final ConnectionsViewModel connections = new ConnectionsViewModel(WORKBENCH.registry(), () -> readOnly);

    @AfterAll
    static void close() {
        WORKBENCH.close();
    }

    private static List<PoolReading> readings(String... names) {
        Soon.until(() -> WORKBENCH.monitor().latest().pools().size() == 2);
        return Stream.of(names)
                .map(name ->
                        WORKBENCH.monitor().latest().pool(PoolId.hosted(name)).orElseThrow())
                .toList();
    }

    @Test
    void aFixedPoolsMinimumFollowsTheTypedMaximumWhichSurvivesASample() {
        size.show(readings("orders"), FleetSnapshot.EMPTY);
        assertThat(size.maximum.get()).isEqualTo("2");
        assertThat(size.edited.get()).isFalse();
        size.maximum.set("9");
        size.show(readings("orders"), FleetSnapshot.EMPTY);
        assertThat(size.minimumIdle.get()).isEqualTo("9");
        assertThat(size.submit()).isEqualTo(new Change.Resize(ORDERS, 9));
        assertThat(size.edited.get()).isFalse();
    }

    @Test
    void aBadSizeIsMarkedAndAnotherSelectionDropsIt() {
        size.show(readings("orders"), FleetSnapshot.EMPTY);
        size.minimumIdle.set("3");
        assertThat(size.problem().orElseThrow().message()).isEqualTo("Enter a whole number from 0 to 2.");
        assertThat(size.minimumInvalid.get()).isTrue();
        assertThat(size.maximumInvalid.get()).isFalse();
        size.show(readings("orders", "stock"), FleetSnapshot.EMPTY);
        assertThat(size.minimumIdle.get()).isEmpty();
        assertThat(size.minimumInvalid.get()).isFalse();
    }

    @Test
    void actionsNeedASelectionAndAWritableWorkspace() {
        connections.show(readings("orders", "stock"));
        assertThat(connections.whyNotListed()).contains("Select one pool to see its connections.");
        connections.show(readings("orders"));
        connections.update(WORKBENCH.registry().inspect(ORDERS, false), false);
        assertThat(connections.rows()).hasSize(2);
        assertThat(allowed()).containsOnly(false);

        connections.select(connections.rows());
        assertThat(allowed()).containsOnly(true);
        readOnly = Optional.of("Read-only.");
        assertThat(allowed()).containsOnly(false);
        assertThat(connections.note(false)).isEqualTo("Read-only.");
        assertThat(size.obstacle()).contains("Read-only.");
    }

    @Test
    void aSelectionThatEndsIsExplainedUnlessTheUserEndedIt() {
        PoolInspection full = WORKBENCH.registry().inspect(ORDERS, false);
        var empty = new PoolInspection(ORDERS, full.time(), List.of(), List.of(), full.server());
        connections.show(readings("orders"));
        connections.update(full, false);
        connections.select(connections.rows());
        connections.update(empty, false);
        assertThat(connections.note(false)).isEqualTo(ConnectionsViewModel.SELECTION_ENDED);
        assertThat(allowed()).containsOnly(false);

        connections.update(full, false);
        assertThat(connections.selected()).isEmpty();
        connections.beginSelection();
        connections.select(connections.rows());
        assertThat(connections.act(Change.ForceClose::new)).isInstanceOf(Change.ForceClose.class);
        connections.update(empty, false);
        assertThat(connections.hasSelectionEnded()).isFalse();
    }

    private List<Boolean> allowed() {
        return List.of(connections.canRetire(), connections.canCancel(), connections.canForceClose());
    }
}
