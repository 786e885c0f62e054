package dev.poolscope.monitor;

import static dev.poolscope.testing.Replicas.reading;
import static dev.poolscope.testing.Replicas.second;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.poolscope.pool.Assessment;
import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolReading.Phase;
import dev.poolscope.pool.PoolState;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.pool.TimeHistogram;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ServiceArithmeticTest {
    private static ServicePool merged(PoolReading... replicas) {
        return new ServiceMerger(replicas[0]).merge(1_000, List.of(replicas), null, Assessment.NONE);
    }

    private static double percentile(double[] sorted, int percent) {
        return sorted[Math.ceilDiv(sorted.length * percent, 100) - 1];
    }

    private static PoolReading holding(String instance, double[] sorted) {
        var histogram = new TimeHistogram.Builder();
        Arrays.stream(sorted).forEach(millis -> histogram.add(millis, 1));
        Sample.Builder sample = second(0).set(Metric.RETURNS, sorted.length).set(Metric.USAGE_MEAN, Double.NaN);
        if (sorted.length > 0) {
            sample.set(Metric.USAGE_MEAN, Arrays.stream(sorted).average().orElseThrow())
                    .set(Metric.USAGE_P50, percentile(sorted, 50))
                    .set(Metric.USAGE_P99, percentile(sorted, 99))
                    .set(Metric.USAGE_MAX, percentile(sorted, 100));
        }
        return reading(instance, sample).withHistograms(new Histograms(null, histogram.build()));
    }

    @Property(tries = 300, seed = "15")
    void theServiceReadsAsOnePoolThatHadAllTheBorrows(@ForAll long seed) {
        var random = new Random(seed);
        var each = new ArrayList<double[]>();
        for (int replica = random.nextInt(1, 8); replica > 0; replica--) {
            double scale = Math.exp(random.nextDouble(-4, 8));
            each.add(DoubleStream.generate(() -> Math.ceil(scale * random.nextExponential() * 100) / 100)
                    .limit(each.isEmpty() ? random.nextInt(1, 300) : random.nextInt(3) * random.nextInt(200))
                    .sorted()
                    .toArray());
        }
        double[] all = each.stream().flatMapToDouble(Arrays::stream).sorted().toArray();

        Sample service = merged(IntStream.range(0, each.size())
                        .mapToObj(replica -> holding("r" + replica, each.get(replica)))
                        .toArray(PoolReading[]::new))
                .reading()
                .sample();

        assertThat(service.get(Metric.RETURNS)).isEqualTo(all.length);
        assertThat(service.get(Metric.MAX_SIZE)).isEqualTo(10 * each.size());
        assertThat(service.get(Metric.INTERVAL)).isEqualTo(1_000);
        assertThat(service.get(Metric.USAGE_MEAN))
                .isCloseTo(Arrays.stream(all).average().orElseThrow(), within(1e-6));
        assertThat(service.get(Metric.USAGE_P50)).isEqualTo(percentile(all, 50));
        assertThat(service.get(Metric.USAGE_P99)).isEqualTo(percentile(all, 99));
        assertThat(service.get(Metric.USAGE_MAX)).isEqualTo(percentile(all, 100));
    }

    @Property(tries = 300, seed = "15")
    void aPeakIsOneThatWasSurelyReached(@ForAll long seed) {
        var random = new Random(seed);
        int[] together = new int[20];
        var replicas = new PoolReading[random.nextInt(1, 8)];
        int highestOwn = 0;
        for (int replica = 0; replica < replicas.length; replica++) {
            int[] active =
                    random.ints(together.length, 0, random.nextInt(1, 11)).toArray();
            Arrays.setAll(together, moment -> together[moment] + active[moment]);
            int peak = Arrays.stream(active).max().orElseThrow();
            highestOwn = Math.max(highestOwn, peak);
            replicas[replica] = reading(
                    "r" + replica,
                    second(0).set(Metric.ACTIVE, active[active.length - 1]).set(Metric.PEAK_ACTIVE, peak));
        }

        assertThat(merged(replicas).reading().sample().get(Metric.PEAK_ACTIVE))
                .isBetween((double) Math.max(highestOwn, together[together.length - 1]), (double)
                        Arrays.stream(together).max().orElseThrow());
    }

    @Property(tries = 100, seed = "15")
    void scrapesAtDifferentMomentsGiveTheServicesRateAndLoseNoCount(@ForAll long seed) {
        var random = new Random(seed);
        int[] offsets = random.ints(random.nextInt(1, 7), 0, 15).toArray();
        var merger = new ServiceMerger(reading("r0", SourceKind.PROMETHEUS, Phase.RUNNING, second(0)));
        double borrows = 0;
        for (int tick = 0; tick < 150; tick++) {
            var replicas = new ArrayList<PoolReading>();
            for (int offset : offsets) {
                Sample.Builder sample = Sample.at(tick * 1_000L).set(Metric.ACTIVE, 1);
                if (tick % 15 == offset) {
                    sample.set(Metric.BORROWS, 150).set(Metric.INTERVAL, 15_000);
                }
                replicas.add(reading("r" + replicas.size(), SourceKind.PROMETHEUS, Phase.RUNNING, sample));
            }
            Sample service = merger.merge(tick * 1_000L, replicas, null, Assessment.NONE)
                    .reading()
                    .sample();
            assertThat(service.get(Metric.ACTIVE)).isEqualTo(offsets.length);
            if (service.has(Metric.BORROWS)) {
                assertThat(service.get(Metric.BORROWS) * 1_000 / service.get(Metric.INTERVAL))
                        .isEqualTo(10 * offsets.length);
                borrows += service.get(Metric.BORROWS);
            }
        }
        assertThat(borrows).isEqualTo(1_500 * offsets.length);
    }

    @Test
    void wideBucketsAreMergedBeforeTheEstimateAndSayNothingAboveTheLast() {
        TimeHistogram quick = new TimeHistogram.Builder().add(0, 10, 90).build();
        TimeHistogram slow = new TimeHistogram.Builder()
                .add(100, 200, 8)
                .add(200, Double.POSITIVE_INFINITY, 2)
                .build();

        assertThat(TimeHistogram.percentile(List.of(quick, slow), 0.45)).isCloseTo(5, within(1e-6));
        assertThat(TimeHistogram.percentile(List.of(quick, slow), 0.94)).isCloseTo(150, within(1e-6));
        assertThat(TimeHistogram.percentile(List.of(quick, slow), 0.99)).isNaN();
    }

    @Test
    void percentilesWithoutHistogramsAreUnknownWithTheReason() {
        PoolReading service = merged(
                        holding("a", new double[] {1, 2}),
                        holding("b", new double[] {90, 100}).withHistograms(Histograms.NONE))
                .reading();

        assertThat(service.sample().get(Metric.USAGE_MEAN)).isEqualTo(48.25);
        assertThat(service.sample().has(Metric.USAGE_P99)).isFalse();
        assertThat(service.info().unknown()).containsEntry(Metric.USAGE_P99, MergedSample.NO_HISTOGRAMS);
    }

    @Test
    void aCountThatOneReplicaNeverGivesIsUnknownButALateOneOnlyWaits() {
        PoolReading late = reading("b", Sample.at(0).set(Metric.ACTIVE, 3));
        PoolInfo info = late.info();
        PoolReading jmx = late.withInfo(new PoolInfo(
                        info.id(),
                        SourceKind.JMX,
                        null,
                        null,
                        null,
                        info.settings(),
                        Map.of(Metric.BORROWS, "JMX has none."),
                        Map.of())
                .withOrigin(info.origin()));

        assertThat(merged(reading("a", second(0)), late).reading().sample().get(Metric.BORROWS))
                .isEqualTo(20);
        PoolReading mixed = merged(reading("a", second(0)), jmx).reading();
        assertThat(mixed.sample().get(Metric.ACTIVE)).isEqualTo(5);
        assertThat(mixed.sample().has(Metric.BORROWS)).isFalse();
        assertThat(mixed.info().unknown()).containsEntry(Metric.BORROWS, "JMX has none.");
    }

    @Test
    void aStaleReplicaMakesTheSumPartialAndTheServiceUnsure() {
        PoolReading fine = reading("a", second(0)).assessed(new Assessment(Verdict.saw("it"), null));
        assertThat(merged(fine).reading().state()).isEqualTo(PoolState.HEALTHY);

        ServicePool service = merged(fine, reading("b", SourceKind.AGENT, Phase.STALE, Sample.at(0)));

        assertThat(service.reading().sample().get(Metric.ACTIVE)).isEqualTo(2);
        assertThat(service.partial()).isEqualTo("These figures cover 1 of 2 replicas, and leave out b (no answer).");
        assertThat(service.reading().state()).isEqualTo(PoolState.UNSURE);
    }

    @Test
    void aNewReplicasShortIntervalDoesNotSetTheServicesRate() {
        var merger = new ServiceMerger(reading("a", second(0)));
        merger.merge(1_000, List.of(reading("a", second(0))), null, Assessment.NONE);

        Sample service = merger.merge(
                        2_000,
                        List.of(reading("a", second(0)), reading("b", second(0).set(Metric.INTERVAL, 20))),
                        null,
                        Assessment.NONE)
                .reading()
                .sample();

        assertThat(service.get(Metric.INTERVAL)).isEqualTo(1_000);
    }
}
