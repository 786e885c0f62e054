package dev.poolscope.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.budget.NoAdviceException;
import dev.poolscope.budget.ObservedDemand;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.TracePart;
import dev.poolscope.source.BorrowTracing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HarmlessAdviceTest {
    private static final int STEP_MILLIS = 10;
    private static final int LOCKED_FROM = 40_000;

    /**
     * A simulated pool whose borrows take 100 ms on average and time out after 30 s.
     *
     * @param leaked connections that are lost 20 s in
     * @param exact whether its source has peaks and ages, as the agent does, or only what a metrics page has
     */
    private record Pool(int size, double busy, int leaked, int lockSeconds, boolean exact) {
        Watched watch(int seconds, long seed) {
            var trace = new ArrayList<TracePart>();
            var random = new SplittableRandom(seed);
            var samples = new ArrayList<Sample>();
            var waiting = new ArrayDeque<Integer>();
            var out = new ArrayList<int[]>();
            double nextArrival = 0;
            int toLeak = leaked;
            for (int now = 0; samples.size() < seconds; ) {
                var usage = new DoubleSummaryStatistics();
                var part = new TracePart.Builder();
                int borrows = 0;
                int timeouts = 0;
                int peak = 0;
                for (int end = now + 1_000; now < end; now += STEP_MILLIS) {
                    boolean locked = now >= LOCKED_FROM && now < LOCKED_FROM + lockSeconds * 1_000;
                    for (int i = out.size() - 1; i >= 0 && !locked; i--) {
                        if (out.get(i)[1] <= now) {
                            int[] borrow = out.remove(i);
                            usage.accept(now - borrow[0]);
                            part.add(now % 1_000 * 1e3, borrow[2] * 1e3, (now - borrow[0]) * 1e3);
                        }
                    }
                    for (; nextArrival <= now; nextArrival += random.nextExponential() * 100 / busy) {
                        waiting.add(now);
                    }
                    for (; !waiting.isEmpty() && now - waiting.element() > 30_000; timeouts++) {
                        part.add(now % 1_000 * 1e3, (now - waiting.remove()) * 1e3, TracePart.TIMED_OUT);
                    }
                    for (; !waiting.isEmpty() && out.size() < size; borrows++) {
                        int waited = now - waiting.remove();
                        boolean leaks = now >= 20_000 && toLeak-- > 0;
                        out.add(new int[] {now, leaks ? Integer.MAX_VALUE : now + random.nextInt(50, 140), waited});
                    }
                    peak = Math.max(peak, out.size());
                }
                Sample.Builder sample = Sample.at(now)
                        .set(Metric.INTERVAL, 1_000)
                        .set(Metric.MAX_SIZE, size)
                        .set(Metric.TOTAL, size)
                        .set(Metric.ACTIVE, out.size())
                        .set(Metric.WAITING, waiting.size())
                        .set(Metric.BORROWS, borrows)
                        .set(Metric.TIMEOUTS, timeouts)
                        .set(Metric.RETURNS, (double) usage.getCount())
                        .set(Metric.USAGE_MEAN, usage.getCount() == 0 ? Double.NaN : usage.getAverage());
                if (exact) {
                    trace.add(part.build(now, 1_000_000, false));
                    sample.set(Metric.PEAK_ACTIVE, peak)
                            .set(Metric.USAGE_MAX, usage.getCount() == 0 ? Double.NaN : usage.getMax())
                            .set(Metric.OLDEST_BORROW, out.isEmpty() ? 0 : now - out.getFirst()[0]);
                }
                samples.add(sample.build());
            }
            return new Watched(samples, trace);
        }
    }

    /** The trace is empty for a source with only metrics. */
    private record Watched(List<Sample> samples, List<TracePart> trace) {}

    private static SizeAdvice advice(Watched watched, SizeLimit limit) {
        List<Sample> samples = watched.samples;
        TracedPool trace = TracedPool.of(watched.trace, samples, 30_000, BorrowTracing.MAX_BORROWS);
        ObservedDemand demand = ObservedDemand.of(samples, false).orElseThrow();
        Headroom headroom = Headroom.of(1);
        return SizeAdvice.of(
                List.of(Need.of(demand, trace, headroom)),
                SizeAdvice.Nesting.NONE,
                headroom,
                limit,
                OptionalInt.empty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLeakingPoolIsNotShrunk(boolean exact) {
        SizeAdvice advice = advice(new Pool(8, 0.1, 4, 0, exact).watch(60, 1), SizeLimit.UNKNOWN);
        assertThat(advice.size()).isEqualTo(8);
        assertThat(advice.reason()).contains("4 connections held");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTwoMinuteLockIsLeftOut(boolean exact) {
        Watched watched = new Pool(5, 1, 0, 120, exact).watch(240, 1);
        SizeAdvice advice = advice(watched, new SizeLimit(57, "the server"));
        assertThat(advice.size()).isBetween(4, 7);
        assertThat(advice.preview() != null).isEqualTo(exact);
        if (exact) {
            assertThat(advice.preview().at(5).timeouts()).isZero();
            assertThat(advice.preview().at(5).p99WaitMs()).isLessThan(50);
        }
        assertThat(advice.demand().busy()).isBetween(0.8, 1.6);
        assertThat(advice.demand().incidentSeconds()).isBetween(120.0, 145.0);
        assertThatThrownBy(() -> advice(new Pool(5, 1, 0, 120, exact).watch(100, 1), SizeLimit.UNKNOWN))
                .hasMessageContaining("is stalled");
    }

    @Test
    void aPoolThatIsMerelyTooSmallGrowsUpToTheLimit() {
        Watched watched = new Pool(5, 20, 0, 0, true).watch(60, 1);
        assertThat(advice(watched, SizeLimit.UNKNOWN).size()).isBetween(8, 15);
        assertThat(advice(watched, new SizeLimit(7, "user app")).reason())
                .startsWith("Use 7 connections: user app has room for no more");
        assertThatThrownBy(() -> advice(watched, new SizeLimit(5, "user app"))).hasMessageContaining("room for 5");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aPoolThatAlwaysHasWaitersRecoversFromAStall(long seed) {
        Watched watched = new Pool(5, 8, 0, 20, true).watch(240, seed);
        // The trace reaches less far back than the samples.
        SizeAdvice advice = advice(new Watched(watched.samples, watched.trace.subList(150, 240)), SizeLimit.UNKNOWN);

        assertThat(advice.demand().incidentSeconds()).isBetween(20.0, 60.0);
        assertThat(advice.preview()).isNotNull();
        assertThat(advice.size()).isBetween(10, 15);
    }

    @Test
    void countsThatThePoolCannotHaveServedAreRefused() {
        List<Sample> samples = new ArrayList<>(new Pool(10, 1, 0, 0, false).watch(8, 1).samples);
        samples.add(Sample.at(9_000)
                .set(Metric.INTERVAL, 1_000)
                .set(Metric.BORROWS, 25e6)
                .set(Metric.RETURNS, 25e6)
                .set(Metric.USAGE_MEAN, 5)
                .build());
        assertThatThrownBy(() -> advice(new Watched(samples, List.of()), SizeLimit.UNKNOWN))
                .hasMessageContaining("several instances");
    }

    @Property(tries = 150, seed = "11")
    void noAdviceCanHurt(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        int size = random.nextInt(2, 40);
        int leaked = random.nextBoolean() ? 0 : random.nextInt(size);
        int lock = random.nextBoolean() ? 0 : random.nextInt(15, 90);
        var pool = new Pool(size, size * random.nextDouble(0.05, 1.2), leaked, lock, random.nextBoolean());
        Watched watched = pool.watch(random.nextInt(35, 180), seed);
        var limit = random.nextBoolean() ? SizeLimit.UNKNOWN : new SizeLimit(random.nextInt(1, 60), "the server");
        SizeAdvice advice;
        try {
            advice = advice(watched, limit);
        } catch (NoAdviceException none) {
            assertThat(lock > 0 || leaked > size * 0.8 || limit.size() <= size)
                    .as("%s: %s", pool, none)
                    .isTrue();
            return;
        }
        assertThat(advice.size())
                .as("%s: %s", pool, advice)
                .isGreaterThan(leaked)
                .isGreaterThan((int) watched.samples.getLast().get(Metric.ACTIVE))
                .isLessThanOrEqualTo(limit.size())
                .isLessThanOrEqualTo(3 * size + 5);
        assertThat(advice.demand().busy()).isLessThanOrEqualTo(advice.demand().peak());
        assertThat(advice.demand().peak()).isLessThanOrEqualTo(size);
        if (pool.busy < (size - leaked) / 2.0) {
            assertThat(advice.demand().busy()).as("%s: %s", pool, advice).isLessThan(2 * pool.busy + 1);
        }
    }
}
