package dev.poolscope.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.poolscope.budget.ObservedDemand;
import dev.poolscope.budget.Queueing;
import dev.poolscope.pool.TracePart;
import dev.poolscope.source.BorrowTracing;
import dev.poolscope.source.TraceBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final int SECOND = 1_000_000;

    private static SizePreview preview(List<TracePart> parts, long timeoutMillis, int unreturned) {
        return new SizePreview(List.of(traced(parts, timeoutMillis, unreturned)));
    }

    private static TracedPool traced(List<TracePart> parts, long timeoutMillis, int unreturned) {
        return new TracedPool(Replay.of(parts, _ -> false, timeoutMillis), unreturned, 0, false, 0);
    }

    /** 400 random arrivals a second that hold 10 ms on average, of which each second keeps the first few. */
    private static List<TracePart> random(int seconds, int keptEachSecond) {
        var random = new SplittableRandom(1);
        var ends = new ArrayList<double[]>();
        for (double now = 0; now < seconds * 1e6; now += random.nextExponential() * 2_500) {
            double held = random.nextExponential() * 10_000;
            ends.add(new double[] {now + held, held});
        }
        ends.sort(Comparator.comparingDouble(borrow -> borrow[0]));
        var parts = new ArrayList<TracePart>();
        for (int second = 0, next = 0; second < seconds; second++) {
            var part = new TracePart.Builder();
            int count = 0;
            for (; next < ends.size() && ends.get(next)[0] < (second + 1) * 1e6; next++) {
                if (count++ < keptEachSecond) {
                    part.add(ends.get(next)[0] - second * 1e6, 0, ends.get(next)[1]);
                }
            }
            parts.add(part.build(second * 1_000L, SECOND, count > keptEachSecond));
        }
        return parts;
    }

    @Test
    void callersAreServedInTurnAndTimeOut() {
        // Four arrive together at a pool of 2: two are served at once, one after 100 ms, and one gives up.
        List<TracePart> burst = List.of(new TracePart.Builder()
                .add(100_000, 0, 100_000)
                .add(100_000, 0, 100_000)
                .add(150_000, 150_000, TracePart.TIMED_OUT)
                .add(200_000, 100_000, 100_000)
                .build(0, SECOND, false));
        SizePreview preview = preview(burst, 150, 0);
        assertThat(preview.at(4)).isEqualTo(new Queued(4, 0, 0, 0));
        assertThat(preview.at(3).waitingShare()).isEqualTo(0.25);
        assertThat(preview.at(3).p99WaitMs()).isCloseTo(100, withinPercentage(1));
        assertThat(preview.at(1).timeouts()).isEqualTo(2);
        assertThat(preview(burst, 150, 3).at(4).timeouts()).isEqualTo(2);
        assertThat(preview(burst, 150, 3).at(2).timeouts()).isEqualTo(4);
    }

    @Test
    void randomArrivalsAgreeWithErlangCWholeAndThinned() {
        SizePreview whole = preview(random(120, 5_000), 30_000, 0);
        SizePreview thinned = preview(random(300, 150), 30_000, 0);
        for (int size = 6; size <= 8; size++) {
            assertThat(whole.at(size).waitingShare())
                    .isCloseTo(Queueing.chanceOfWaiting(size, 4), withinPercentage(12));
            assertThat(thinned.at(size).waitingShare())
                    .isCloseTo(Queueing.chanceOfWaiting(size, 4), withinPercentage(12));
        }
        assertThat(whole.limits()).isEmpty();
        assertThat(thinned.limits()).singleElement().asString().contains("thinned to 37%");
    }

    @Test
    void theAnswerHasRoomForALostReplicaAndStaysUnderTheKnee() {
        assertThat(advice(1, OptionalInt.empty()).size()).isEqualTo(Queueing.sizeForChanceOfWaiting(5, 0.01));
        SizeAdvice three = advice(3, OptionalInt.of(60));
        assertThat(three.size()).isBetween(15, 16);
        assertThat(three.reason())
                .contains("in each of 3 replicas", "budget of user app", "under the knee at 60", "a lost replica");
        assertThat(advice(3, OptionalInt.of(26)).reason())
                .startsWith("Use 8 connections in each of 3 replicas, 24 in all");
        assertThat(advice(3, OptionalInt.of(2)).size())
                .as("more than are in use")
                .isEqualTo(5);
    }

    @Test
    void onlyAnUnlimitedSearchOnTheUsersOwnWorkGivesAKnee() {
        assertThat(found(new SizeGoal.Throughput(0)).knee()).hasValue(12);
        assertThat(found(new SizeGoal.Throughput(0)).asStandIn("knee").knee()).isEmpty();
        assertThat(found(new SizeGoal.Throughput(12)).knee()).isEmpty();
        assertThat(found(new SizeGoal.Latency(50, Duration.ofMillis(50))).knee())
                .isEmpty();
    }

    private static SizeReport found(SizeGoal goal) {
        return new SizeReport(goal, List.of(), Conclusion.found(12, 16, "", ""), null, "", 1, 20, List.of());
    }

    private static SizeAdvice advice(int replicas, OptionalInt knee) {
        var demand = new ObservedDemand(120, 48_000, 400, 10, 4_000, 11, true, false, false, 0, 4, 30, 0);
        Headroom headroom = Headroom.of(replicas);
        Need need = Need.of(demand, traced(random(120, 5_000), 30_000, 0), headroom);
        return SizeAdvice.of(List.of(need), SizeAdvice.Nesting.NONE, headroom, new SizeLimit(30, "user app"), knee);
    }

    @Test
    void aBufferKeepsTheLatestPartsWithinItsShare() {
        var alone = new TraceBuffer();
        var amongMany = new TraceBuffer();
        List<TracePart> parts = random(300, 5_000);
        for (TracePart part : parts) {
            alone.add(part, 1);
            amongMany.add(part, 100);
        }
        assertThat(alone.trace()).endsWith(parts.getLast());
        assertThat(alone.trace().stream().mapToInt(TracePart::size).sum()).isBetween(48_000, BorrowTracing.MAX_BORROWS);
        assertThat(amongMany.trace().stream().mapToInt(TracePart::size).sum()).isBetween(4_000, 5_000);
    }
}
