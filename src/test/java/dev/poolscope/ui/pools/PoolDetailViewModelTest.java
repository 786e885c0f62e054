package dev.poolscope.ui.pools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.testing.PoolInfos;
import dev.poolscope.ui.pools.PoolDetailViewModel.Tile;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoolDetailViewModelTest {
    private static PoolReading pool(String name, double total, double acquire) {
        Sample sample = Sample.at(0)
                .set(Metric.ACTIVE, 2)
                .set(Metric.TOTAL, total)
                .set(Metric.MAX_SIZE, 4)
                .set(Metric.ACQUIRE_P99, acquire)
                .build();
        return new PoolReading(
                PoolInfos.bare(new PoolId("app", name), SourceKind.AGENT), PoolReading.Phase.RUNNING, sample, null);
    }

    private static PoolDetailViewModel of(PoolReading... pools) {
        return new PoolDetailViewModel(List.of(pools), new RecentTimeouts());
    }

    @Test
    void tilesAddUpCountsAndShowTheWorstTime() {
        PoolDetailViewModel model = of(pool("orders", 3, 5), pool("stock", 4, 80));
        assertThat(model.title()).isEqualTo("2 pools");
        assertThat(model.value(Tile.TOTAL)).isEqualTo(7);
        assertThat(model.detail(Tile.TOTAL, false)).isEqualTo("max 8");
        assertThat(model.value(Tile.ACQUIRE)).isEqualTo(80);
        assertThat(model.value(Tile.USAGE)).isNaN();
        assertThat(model.resizeProgress()).isEmpty();
    }

    @Test
    void aPoolAboveItsMaximumIsDraining() {
        assertThat(of(pool("orders", 7, 1), pool("stock", 4, 1)).resizeProgress())
                .contains("Draining: 7 open, 4 requested");
    }
}
