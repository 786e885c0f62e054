package dev.poolscope.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.PoolId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SliceSeriesTest {
    private static Slice until(String replica, long end) {
        return new Slice(new PoolId("checkout@" + replica, "orders"), 0, end, 5, Map.of());
    }

    @Test
    void aReplicaThatIsYetToReportMakesNoDipButOneThatEndedDoes() {
        List<Slice> slices = List.of(until("ended", 10_000), until("late", 28_000), until("prompt", 30_000));

        List<Double> maximum = new SliceSeries(slices, 0, 30_000, 30, _ -> true, 30_000).maximum();

        assertThat(maximum.subList(0, 10)).containsOnly(15.0);
        assertThat(maximum.subList(10, 28)).containsOnly(10.0);
        assertThat(maximum.subList(28, 30)).containsOnly(Double.NaN);
    }
}
