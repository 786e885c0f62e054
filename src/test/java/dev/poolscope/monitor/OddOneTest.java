package dev.poolscope.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.ServicePool.Odd;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.testing.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class OddOneTest {
    private final OddOne oddOne = new OddOne();
    private long time;

    /** What is pointed out in each of these seconds. */
    private List<@Nullable Odd> during(int seconds, int replicas, BiConsumer<Integer, Sample.Builder> shape) {
        var shown = new ArrayList<@Nullable Odd>();
        for (int second = 0; second < seconds; second++) {
            time += 1_000;
            var running = new ArrayList<PoolReading>();
            for (int replica = 0; replica < replicas; replica++) {
                Sample.Builder sample = Replicas.second(time);
                shape.accept(replica, sample);
                running.add(Replicas.reading("r" + replica, sample));
            }
            shown.add(oddOne.update(time, running));
        }
        return shown;
    }

    private static BiConsumer<Integer, Sample.Builder> second(Metric metric, double value) {
        return (replica, sample) -> {
            if (replica == 1) {
                sample.set(metric, value);
            }
        };
    }

    @Property(tries = 150, seed = "15")
    void anEvenServiceHasNone(@ForAll long seed) {
        var random = new Random(seed);
        int rate = List.of(1, 4, 8, 12, 40).get(random.nextInt(5));
        double slowShare = List.of(0.01, 0.05, 0.1, 0.5).get(random.nextInt(4));
        DoubleSupplier hold = random.nextBoolean()
                ? () -> Math.exp(random.nextGaussian(3, 1.5))
                : () -> random.nextDouble() < slowShare ? 800 : 2;

        assertThat(new OddOneTest().during(300, List.of(2, 2, 3, 5, 20).get(random.nextInt(5)), (_, sample) -> {
                    int returns = random.nextInt(2 * rate + 1);
                    sample.set(Metric.RETURNS, returns)
                            .set(
                                    Metric.USAGE_MEAN,
                                    DoubleStream.generate(hold)
                                            .limit(returns)
                                            .average()
                                            .orElse(Double.NaN))
                            .set(Metric.WAITING, random.nextInt(10) == 0 ? random.nextInt(8) : 0);
                }))
                .containsOnlyNulls();
    }

    @Test
    void eachKindIsNamedWithItsFigures() {
        assertThat(new OddOneTest().during(20, 3, second(Metric.WAITING, 4)).getLast())
                .isEqualTo(new Odd(Replicas.id("r1"), Odd.Kind.WAITERS, "4 waiting lately; the others have none"));
        assertThat(new OddOneTest().during(20, 2, second(Metric.TIMEOUTS, 1)).getLast())
                .isEqualTo(new Odd(Replicas.id("r1"), Odd.Kind.TIMEOUTS, "16 timeouts lately; the other has none"));
        assertThat(new OddOneTest()
                        .during(20, 50, second(Metric.USAGE_MEAN, 120))
                        .getLast())
                .isEqualTo(new Odd(Replicas.id("r1"), Odd.Kind.HOLD_TIME, "Holds for 120 ms; most others up to 5 ms"));
        assertThat(new OddOneTest().during(5, 3, second(Metric.MAX_SIZE, 20)).getLast())
                .isEqualTo(new Odd(Replicas.id("r1"), Odd.Kind.SIZE, "Maximum 20; the others have 10"));
    }

    @Test
    void troubleInAllOrASizeAmongTwoMarksNobody() {
        assertThat(during(
                        60,
                        3,
                        (replica, sample) ->
                                sample.set(Metric.WAITING, 4 + replica).set(Metric.TIMEOUTS, 1 + replica)))
                .containsOnlyNulls();
        assertThat(new OddOneTest().during(20, 2, second(Metric.MAX_SIZE, 20))).containsOnlyNulls();
    }

    @Test
    void itStaysThroughLullsAndGoesOnceTheReplicaIsWell() {
        during(20, 3, second(Metric.WAITING, 4));
        for (int turn = 0; turn < 10; turn++) {
            assertThat(during(9, 3, (_, _) -> {}))
                    .containsOnly(new Odd(Replicas.id("r1"), Odd.Kind.WAITERS, "Had a queue lately; none now"));
            assertThat(during(9, 3, second(Metric.WAITING, 4))).doesNotContainNull();
        }
        assertThat(during(25, 3, (_, _) -> {}).getLast()).isNull();
    }
}
