package dev.poolscope.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.poolscope.budget.ObservedDemand;
import dev.poolscope.budget.Queueing;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;

class SizeAdviceTest {
    @Test
    void erlangCMatchesTheClosedFormsForOneAndTwoConnections() {
        assertThat(Queueing.chanceOfWaiting(1, 0.4)).isCloseTo(0.4, within(1e-12));
        assertThat(Queueing.chanceOfWaiting(2, 1)).isCloseTo(1 / 3.0, within(1e-12));
        assertThat(Queueing.chanceOfWaiting(4, 4)).isOne();
    }

    @Test
    void erlangCMatchesASimulatedQueue() {
        var random = new SplittableRandom(1);
        var freeAt = new PriorityQueue<>(Collections.nCopies(12, 0.0));
        int arrivals = 200_000;
        int waited = 0;
        double now = 0;
        for (int i = 0; i < arrivals; i++) {
            now += random.nextExponential() / 8;
            double free = freeAt.remove();
            waited += free > now ? 1 : 0;
            freeAt.add(Math.max(free, now) + random.nextExponential());
        }
        assertThat((double) waited / arrivals).isCloseTo(Queueing.chanceOfWaiting(12, 8), within(0.01));
    }

    @Property(tries = 100, seed = "1")
    void theSizeIsTheSmallestThatMeetsTheChance(@ForAll @DoubleRange(min = 0.01, max = 500) double busy) {
        int size = Queueing.sizeForChanceOfWaiting(busy, 0.01);
        assertThat(Queueing.chanceOfWaiting(size, busy)).isLessThanOrEqualTo(0.01);
        assertThat(Queueing.chanceOfWaiting(size - 1, busy)).isGreaterThan(0.01);
    }

    private static List<Sample> seconds(int count, int borrows, int peak) {
        return seconds(count, borrows, peak, 1);
    }

    private static List<Sample> seconds(int count, int borrows, int peak, int active) {
        return Collections.nCopies(
                count,
                Sample.at(0)
                        .set(Metric.INTERVAL, 1_000)
                        .set(Metric.BORROWS, borrows)
                        .set(Metric.RETURNS, borrows)
                        .set(Metric.USAGE_MEAN, 20)
                        .set(Metric.ACTIVE, active)
                        .set(Metric.PEAK_ACTIVE, peak)
                        .set(Metric.MAX_SIZE, 60)
                        .build());
    }

    private static SizeAdvice advice(List<Sample> samples, int callers, int each) {
        ObservedDemand demand = ObservedDemand.of(samples, false).orElseThrow();
        return SizeAdvice.of(
                List.of(Need.of(demand, null, Headroom.NONE)),
                new SizeAdvice.Nesting(callers, each),
                Headroom.NONE,
                SizeLimit.UNKNOWN,
                OptionalInt.empty());
    }

    @Test
    void sizesForTheBusiestStretchNotTheMean() {
        SizeAdvice advice = advice(
                Stream.concat(seconds(100, 10, 2).stream(), seconds(10, 200, 13).stream())
                        .toList(),
                1,
                1);
        assertThat(advice.demand().busy()).isEqualTo(4);
        assertThat(advice.erlangSize()).isEqualTo(11);
    }

    @Test
    void aShrinkStaysAboveThePeakInUse() {
        List<Sample> light = Stream.concat(seconds(200, 5, 1, 0).stream(), seconds(1, 5, 3, 0).stream())
                .toList();

        assertThat(advice(light, 1, 1).reason()).startsWith("Use 4 connections").contains("3 connections were in use");
    }

    @Test
    void theLastSecondsCountToo() {
        List<Sample> rising = Stream.concat(seconds(10, 10, 2).stream(), seconds(9, 200, 13).stream())
                .toList();
        assertThat(advice(rising, 1, 1).demand().perSecond()).isEqualTo(181);
    }

    @Test
    void idleTimeDoesNotDiluteAShortBusySpell() {
        List<Sample> spell = Stream.of(seconds(26, 0, 0), seconds(7, 385, 13), seconds(30, 0, 0))
                .flatMap(List::stream)
                .toList();
        assertThat(advice(spell, 1, 1).demand().perSecond()).isEqualTo(385);
    }

    @Test
    void usageTimesThatWereRoundedDownAreMadeUpFor() {
        assertThat(ObservedDemand.of(seconds(10, 200, 13), true).orElseThrow().busy())
                .isEqualTo(4.1);
    }

    /** Five seconds of random arrivals with exponential usage times of 20 ms, on a pool that is never full. */
    private static Sample randomArrivals(double busy, long seed) {
        var random = new SplittableRandom(seed);
        var returns = new PriorityQueue<Double>();
        var usage = new DoubleSummaryStatistics();
        int peak = 0;
        for (double now = 0; now < 5_000; now += random.nextExponential() * 20 / busy) {
            while (!returns.isEmpty() && returns.element() <= now) {
                returns.remove();
            }
            double millis = 20 * random.nextExponential();
            usage.accept(millis);
            returns.add(now + millis);
            peak = Math.max(peak, returns.size());
        }
        return Sample.at(0)
                .set(Metric.INTERVAL, 5_000)
                .set(Metric.BORROWS, (double) usage.getCount())
                .set(Metric.USAGE_MEAN, usage.getAverage())
                .set(Metric.PEAK_ACTIVE, peak)
                .build();
    }

    @Test
    void aShortWatchOfRandomArrivalsSeldomGivesASizeThatBreaksThePromise() {
        for (double busy : new double[] {0.5, 1.8, 3, 10, 30}) {
            long broken = LongStream.range(0, 100)
                    .mapToInt(seed ->
                            advice(List.of(randomArrivals(busy, seed)), 1, 1).size())
                    .filter(size -> Queueing.chanceOfWaiting(size, busy) > 0.01)
                    .count();
            assertThat(broken).as("of 100, with %s busy", busy).isLessThanOrEqualTo(8);
        }
    }

    @Test
    void aDeadlockFloorThatNoPoolReachesIsRefused() {
        assertThatThrownBy(() -> new SizeAdvice.Nesting(100_000, 3)).hasMessageContaining("one at a time");
    }

    @Test
    void burstsSteadyCallersAndNestedBorrowsOverruleErlang() {
        assertThat(advice(seconds(20, 200, 40), 1, 1).size()).isEqualTo(41);
        assertThat(advice(seconds(20, 200, 4), 1, 1).size()).isEqualTo(5);
        assertThat(advice(seconds(20, 200, 13), 50, 2).reason())
                .startsWith("Use 51 connections")
                .contains("deadlock");
    }

    @Test
    void aFullPoolGivesALowerBoundAndAnUnusedOneNoAdvice() {
        assertThat(advice(seconds(20, 2_900, 60), 1, 1).reason())
                .startsWith("Use at least")
                .contains("look again");
        assertThat(ObservedDemand.of(seconds(20, 0, 0), false)).isEmpty();
        assertThat(ObservedDemand.of(List.of(Sample.at(0).set(Metric.ACTIVE, 3).build()), false))
                .isEmpty();
    }
}
