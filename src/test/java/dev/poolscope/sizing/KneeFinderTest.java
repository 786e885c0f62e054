package dev.poolscope.sizing;

import static dev.poolscope.sizing.SimulatedSearch.isRight;
import static dev.poolscope.sizing.SimulatedSearch.knee;
import static dev.poolscope.sizing.SimulatedSearch.rounded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.poolscope.sizing.SimulatedSearch.Noise;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KneeFinderTest {
    /** A server with no noise, whose every slice takes at least a tenth of a second. */
    private static final class Exact implements KneeFinder.Meter, SearchClock {
        private final KneeFinder.Meter server;
        private final double allowed;
        private final List<Integer> tried = new ArrayList<>();
        private double used;
        private double limit;

        Exact(KneeFinder.Meter server, double allowed) {
            this.server = server;
            this.allowed = allowed;
            limit = allowed;
        }

        Conclusion search() {
            return new KneeFinder(1, 64, this, this, new SplittableRandom(1)).search();
        }

        @Override
        public double perSecond(int size, double seconds) {
            tried.add(size);
            used += Math.max(0.1, seconds);
            return server.perSecond(size, seconds);
        }

        @Override
        public double used() {
            return used;
        }

        @Override
        public double allowed() {
            return allowed;
        }

        @Override
        public double limit() {
            return limit;
        }

        @Override
        public void report(String doing) {}
    }

    private static Conclusion exact(IntToDoubleFunction server) {
        return new Exact((size, _) -> 50 * server.applyAsDouble(size), 18).search();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 1", "12, 1", "27, 1", "50, 1", "3, 1.3", "27, 1.3", "7, 2", "20, 2"})
    void findsTheKneeOfSlowTransactions(int knee, double exponent) {
        var search = new SimulatedSearch(knee(knee, exponent), 20, 0.3, Noise.QUIET);
        List<Integer> sizes = LongStream.range(0, 9)
                .mapToObj(seed -> search.run(seed).size())
                .sorted()
                .toList();
        assertThat(sizes.get(4)).as("the median of %s", sizes).isCloseTo(knee, within(Math.max(1, knee / 10)));
        assertThat(sizes.getFirst()).as("the smallest of %s", sizes).isGreaterThanOrEqualTo((int)
                Math.ceil(0.85 * knee));
    }

    @Test
    void driftAndBurstsNeitherStopNorMisleadIt() {
        for (Noise noise : List.of(Noise.DRIFTING, Noise.BURSTY)) {
            int right = 0;
            for (int seed = 0; seed < 30; seed++) {
                int bend = 2 + seed;
                IntToDoubleFunction server =
                        List.of(knee(bend, 1), knee(bend, 1.3), rounded(bend)).get(seed % 3);
                Conclusion verdict = new SimulatedSearch(server, 0.5, 0.5, noise).run(seed);
                assertThat(verdict.size()).as(verdict.toString()).isNotNull();
                right += isRight(verdict.size(), server) ? 1 : 0;
            }
            assertThat(right).as(noise.toString()).isGreaterThanOrEqualTo(27);
        }
    }

    @Test
    void aSlowRoundDoesNotCountAgainstTheSizesInIt() {
        var curve = new Curve(List.of(Map.of(2, 100.0, 4, 200.0), Map.of(4, 50.0, 8, 50.0), Map.of(4, 60.0, 8, 60.0)));
        assertThat(curve.measured(8).perSecond() / curve.measured(2).perSecond())
                .isCloseTo(2, within(0.01));
    }

    @Test
    void saysWhichRangeIsAsGoodAndWhy() {
        Conclusion falling = exact(knee(12, 1.3));
        assertThat(falling.goodUpTo()).isBetween(12, 14);
        assertThat(falling.reason()).startsWith("Use 12 connections").contains("slow the server down");
        assertThat(exact(knee(5, 1)).reason()).startsWith("Use 5 connections").endsWith("are as good, and no faster.");
    }

    @Test
    void dropsSizesThatAreClearlyWorseAndSparesTheServerTheLargest() {
        var run = new Exact((size, _) -> knee(4, 1.5).applyAsDouble(size), 18);
        assertThat(run.search().size()).isEqualTo(4);
        assertThat(run.tried).allMatch(size -> size <= 16);
        assertThat(Collections.frequency(run.tried, 1)).isLessThan(Collections.frequency(run.tried, 4) / 3);
        assertThat(run.used).isLessThan(14);
    }

    @Test
    void aSizeThatWasSlowOnlyDuringTheWarmUpComesBack() {
        var slices = new AtomicInteger();
        var run = new Exact((size, _) -> slices.incrementAndGet() < 12 && size == 1 ? 3 : 10 / Math.pow(size, 0.2), 18);
        assertThat(run.search().size()).isOne();
    }

    @Test
    void aCurveWithoutAKneeGivesNoSize() {
        Conclusion verdict = exact(size -> size);
        assertThat(verdict.size()).isNull();
        assertThat(verdict.reason()).contains("still rises at the limit of 64");
    }

    @Test
    void followsACurveThatCollapsesOrDips() {
        assertThat(exact(size -> size <= 6 ? Math.pow(size, 1.4) : 3).size()).isEqualTo(6);
        assertThat(exact(size -> size == 1 ? 5 : size == 2 ? 10 : Math.min(9.8, 6 + size / 2.0))
                        .size())
                .isEqualTo(2);
    }

    @Test
    void aSizeThatCannotKeepItsPaceIsNotRecommended() {
        Conclusion verdict =
                new Exact((size, seconds) -> size == 4 && seconds > 0.5 ? 2 : Math.min(4, size), 18).search();
        assertThat(verdict.size()).isNull();
        assertThat(verdict.reason()).contains("in two longer runs 4 connections gave 50%");
    }

    @Test
    void slowLoginsMakeItOverrunRatherThanGiveUp() {
        var run = new Exact((size, _) -> Math.min(5, size), 18);
        run.used = 17;
        run.limit = 54;
        assertThat(run.search().size()).isEqualTo(5);
        assertThat(run.used).isLessThan(30);
    }

    @Test
    void tooLittleTimeIsInconclusive() {
        assertThat(new Exact((size, _) -> size, 0.2).search().reason()).contains("the time ran out");
    }

    @Test
    void underOverwhelmingNoiseItWouldRatherNameNoSizeThanAPoorOne() {
        var server = new SimulatedSearch(knee(12, 1), 50, 0, new Noise(2, 0, 0));
        List<Conclusion> verdicts = IntStream.range(0, 20).mapToObj(server::run).toList();
        assertThat(verdicts).anyMatch(verdict -> verdict.kind() == Conclusion.Kind.INCONCLUSIVE);
        assertThat(verdicts)
                .filteredOn(verdict -> verdict.size() != null && verdict.size() < 0.75 * 12)
                .hasSizeLessThanOrEqualTo(2);
    }
}
