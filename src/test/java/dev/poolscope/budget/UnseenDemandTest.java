package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UnseenDemandTest {
    private static Sample.Builder nothingInUse(long time) {
        return Sample.at(time).set(Metric.ACTIVE, 0).set(Metric.TOTAL, 10);
    }

    @Test
    void aGlanceDoesNotShowThatAPoolIsIdle() {
        Sample first = nothingInUse(0).build();
        assertThat(demandOf(List.of(first))).isEmpty();
        assertThat(demandOf(
                        List.of(first, nothingInUse(20).set(Metric.BORROWS, 0).build())))
                .isEmpty();
        assertThat(demandOf(List.of(first, nothingInUse(2_000).build()))).hasValue(new Demand(0, 0, false));
    }

    @Test
    void borrowsBetweenTwoReadingsAreUse() {
        Sample busy = nothingInUse(1_000)
                .set(Metric.INTERVAL, 1_000)
                .set(Metric.BORROWS, 100)
                .set(Metric.TIMEOUTS, 0)
                .set(Metric.RETURNS, 100)
                .set(Metric.USAGE_MEAN, 5)
                .build();
        assertThat(demandOf(List.of(busy))).hasValue(new Demand(0.5, 1, false));
    }

    static Optional<Demand> demandOf(List<Sample> samples) {
        var meter = new DemandMeter();
        samples.forEach(meter::add);
        return meter.result();
    }
}
