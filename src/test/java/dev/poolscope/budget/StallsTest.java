package dev.poolscope.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StallsTest {
    private static final int SIZE = 10;

    /** One more connection is stuck each second, until the pool is full. They are then force-closed, so none is timed. */
    private static List<Sample> lockFrom(int start, int end, int seconds, double leakedMs) {
        return IntStream.range(0, seconds)
                .mapToObj(second -> {
                    int stuck = second < end ? Math.clamp(second - start, 0, SIZE) : 0;
                    int borrows = stuck == SIZE ? 0 : 20;
                    return Sample.at(1_000L * second)
                            .set(Metric.INTERVAL, 1_000)
                            .set(Metric.MAX_SIZE, SIZE)
                            .set(Metric.ACTIVE, stuck)
                            .set(Metric.PEAK_ACTIVE, Math.min(SIZE, stuck + 2))
                            .set(Metric.BORROWS, borrows)
                            .set(Metric.RETURNS, borrows)
                            .set(Metric.USAGE_MEAN, borrows == 0 ? Double.NaN : 10)
                            .set(Metric.OLDEST_BORROW, Math.max(leakedMs, stuck == 0 ? 0 : 1_000 * (second - start)))
                            .build();
                })
                .toList();
    }

    @Test
    void theTimeInWhichALockFillsThePoolIsPartOfTheIncident() {
        List<Sample> calm = Stalls.in(lockFrom(30, 60, 100, 0)).calm();

        assertThat(calm).hasSizeGreaterThan(55).allMatch(sample -> sample.get(Metric.PEAK_ACTIVE) == 2);
    }

    @Test
    void anOldLeakDoesNotDateTheIncidentBackToItself() {
        assertThat(Stalls.in(lockFrom(200, 230, 230, 3_600_000)).calm()).hasSizeGreaterThan(140);
    }
}
