package dev.poolscope.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.change.CanaryJudge.Samples;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanaryJudgeTest {
    private static final int TICKS = 8;
    private static final int RUNS = 300;
    private static final Load CALM = new Load(3, 0, 100, 0, 30);

    private record Load(int active, int waiting, int borrows, int timeouts, double usageMs) {
        Sample at(int second) {
            return Sample.at(1_000L * second)
                    .set(Metric.INTERVAL, 1_000)
                    .set(Metric.ACTIVE, active)
                    .set(Metric.WAITING, waiting)
                    .set(Metric.BORROWS, borrows)
                    .set(Metric.RETURNS, borrows)
                    .set(Metric.TIMEOUTS, timeouts)
                    .set(Metric.USAGE_MEAN, usageMs)
                    .build();
        }
    }

    private static Samples samples(Load before, IntFunction<Load> after) {
        return new Samples(
                IntStream.range(-TICKS, 0).mapToObj(before::at).toList(),
                IntStream.range(0, TICKS)
                        .mapToObj(tick -> after.apply(tick).at(tick))
                        .toList());
    }

    private static CanaryJudge judge(Samples canary, Samples others, int from, int to) {
        return new CanaryJudge(canary, List.of(others, others), from, to, TICKS);
    }

    @Test
    void aNewTimeoutIsHarmButTheUsualOnesAreNot() {
        var failing = new Load(4, 0, 100, 5, 30);
        assertThat(judge(samples(CALM, tick -> tick == 3 ? failing : CALM), samples(CALM, _ -> CALM), 8, 4)
                        .harm())
                .hasValue("5 callers timed out, where none would have at its old size");
        assertThat(judge(samples(failing, _ -> new Load(4, 0, 100, 7, 30)), samples(CALM, _ -> CALM), 4, 8)
                        .harm())
                .isEmpty();
    }

    @Test
    void whatBefallsEveryReplicaIsNotBlamedOnTheResize() {
        Samples outage = samples(CALM, _ -> new Load(6, 20, 40, 10, 300));
        assertThat(judge(outage, outage, 5, 6).harm()).isEmpty();
        assertThat(judge(outage, samples(CALM, _ -> CALM), 5, 6).harm()).isPresent();
    }

    @Test
    void aQueueThatGrowsIsHarmAndAPauseIsNot() {
        Samples calm = samples(CALM, _ -> CALM);
        assertThat(judge(samples(CALM, tick -> new Load(2, tick / 2, 60, 0, 30)), calm, 8, 2)
                        .harm())
                .hasValueSatisfying(harm -> assertThat(harm).startsWith("its queue grew from 0 to "));
        assertThat(judge(samples(CALM, tick -> tick / 2 == 2 ? new Load(6, 50, 5, 0, 900) : CALM), calm, 8, 6)
                        .harm())
                .isEmpty();
    }

    @Test
    void anotherReplicasOldQueueExcusesNothing() {
        var queued = new Load(8, 30, 200, 0, 40);
        assertThat(judge(samples(CALM, _ -> new Load(2, 6, 60, 0, 30)), samples(queued, _ -> queued), 8, 2)
                        .harm())
                .isPresent();
    }

    @Test
    void growthOnASaturatedServerIsHarmAlthoughItSlowsTheOthersToo() {
        var full = new Load(4, 20, 100, 0, 40);
        Samples others = samples(full, _ -> new Load(4, 20, 50, 0, 80));
        assertThat(judge(samples(full, _ -> new Load(16, 8, 200, 0, 80)), others, 4, 16)
                        .harm())
                .hasValue("its borrows took 80 ms instead of 40 ms, and the service did little more work");
        assertThat(judge(samples(full, _ -> new Load(16, 8, 250, 0, 64)), samples(full, _ -> full), 4, 16)
                        .harm())
                .as("slower borrows that buy throughput")
                .isEmpty();
    }

    @Test
    void littleWorkAndUnusedConnectionsProveNothing() {
        var idle = new Load(0, 0, 0, 0, Double.NaN);
        Samples calm = samples(CALM, _ -> CALM);
        assertThat(judge(samples(idle, _ -> idle), calm, 8, 2).whyUntested()).hasValue("was idle");
        assertThat(judge(calm, calm, 8, 16).whyUntested()).hasValue("never used more than its former 8 connections");
        assertThat(judge(calm, calm, 8, 6).whyUntested()).isEmpty();
    }

    private static Samples withoutWaiting(double acquireMsBefore, double acquireMsAfter) {
        IntFunction<Sample> at = tick -> Sample.at(1_000L * tick)
                .set(Metric.INTERVAL, 1_000)
                .set(Metric.ACTIVE, 2)
                .set(Metric.BORROWS, 100)
                .set(Metric.TIMEOUTS, 0)
                .set(Metric.ACQUIRE_MEAN, tick < 0 ? acquireMsBefore : acquireMsAfter)
                .build();
        return new Samples(
                IntStream.range(-TICKS, 0).mapToObj(at).toList(),
                IntStream.range(0, TICKS).mapToObj(at).toList());
    }

    @Test
    void aQueueThatCannotBeSeenIsNotCalledNoWorse() {
        Samples calm = samples(CALM, _ -> CALM);
        CanaryResult blind = Canary.passed("a", judge(withoutWaiting(Double.NaN, Double.NaN), calm, 8, 2), "8s");
        assertThat(blind.kind()).isEqualTo(CanaryResult.Kind.UNTESTED);
        assertThat(blind.sentence()).endsWith("its pool reports no waiting callers.");
        assertThat(Canary.passed("a", judge(calm, calm, 8, 6), "8s").kind()).isEqualTo(CanaryResult.Kind.NO_WORSE);
    }

    @Test
    void acquireTimesShowAQueueThatIsNotCounted() {
        assertThat(judge(withoutWaiting(0, 50), samples(CALM, _ -> CALM), 8, 2).harm())
                .hasValue("its queue grew from 0 to 5 callers");
    }

    /** Random arrivals and usage times, on three replicas that all have the first size and the same load. */
    @ParameterizedTest
    @CsvSource({
        "100, 40, 20, 10, 0, 0.02",
        "5, 400, 20, 8, 0, 0.02",
        "200, 40, 10, 20, 0, 0.02",
        "200, 40, 20, 13, 0, 0.02",
        "20, 400, 20, 14, 0, 0.05",
        "20, 400, 10, 14, 0, 0.05",
        "200, 40, 20, 7, 0.98, 1",
        "20, 400, 20, 6, 0.9, 1"
    })
    void noiseSeldomStopsItAndOverloadNearlyAlwaysDoes(
            double perSecond, double usageMs, int from, int to, double least, double most) {
        var random = new Random(15);
        long stopped = IntStream.range(0, RUNS)
                .filter(_ -> new CanaryJudge(
                                simulate(random, perSecond, usageMs, from, to),
                                List.of(
                                        simulate(random, perSecond, usageMs, from, from),
                                        simulate(random, perSecond, usageMs, from, from)),
                                from,
                                to,
                                TICKS)
                        .harm()
                        .isPresent())
                .count();
        assertThat((double) stopped / RUNS).isBetween(least, most);
    }

    /** A first-come queue, with ten seconds of warm-up and as short a past as a command has. */
    private static Samples simulate(Random random, double perSecond, double usageMs, int from, int to) {
        int resize = 15;
        int seconds = resize + 1 + TICKS;
        var sums = new double[seconds][6];
        var ends = new PriorityQueue<Double>();
        double start = 0;
        for (double now = 0; now < seconds; now += random.nextExponential() / perSecond) {
            start = Math.max(start, now);
            while (!ends.isEmpty() && (ends.peek() <= start || ends.size() >= (start < resize ? from : to))) {
                start = Math.max(start, ends.remove());
            }
            double end = start + random.nextExponential() * usageMs / 1_000;
            ends.add(end);
            for (int second = (int) now; second < Math.min(seconds, (int) end); second++) {
                sums[second][second + 1 < start ? 0 : 1]++;
            }
            if (start < seconds) {
                sums[(int) start][2]++;
                sums[(int) start][3] += 1_000 * (start - now);
            }
            if (end < seconds) {
                sums[(int) end][4]++;
                sums[(int) end][5] += 1_000 * (end - start);
            }
        }
        List<Sample> all = IntStream.range(0, seconds)
                .mapToObj(second -> Sample.at(1_000L * second)
                        .set(Metric.INTERVAL, 1_000)
                        .set(Metric.TIMEOUTS, 0)
                        .set(Metric.WAITING, sums[second][0])
                        .set(Metric.ACTIVE, sums[second][1])
                        .set(Metric.BORROWS, sums[second][2])
                        .set(Metric.ACQUIRE_MEAN, sums[second][3] / sums[second][2])
                        .set(Metric.RETURNS, sums[second][4])
                        .set(Metric.USAGE_MEAN, sums[second][5] / sums[second][4])
                        .build())
                .toList();
        return new Samples(all.subList(resize - 5, resize), all.subList(resize + 1, seconds));
    }
}
