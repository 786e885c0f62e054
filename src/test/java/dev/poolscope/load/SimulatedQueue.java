package dev.poolscope.load;

import java.util.Collections;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Random arrivals at a pool, worked out rather than run.
 *
 * @param jitterMillis how far a pass may be shorter or longer than {@code millis}
 * @param lateMillis how long after its arrival each pass asks for a connection
 */
public record SimulatedQueue(double perSecond, double millis, double jitterMillis, double lateMillis) {
    public Tally run(int size, int arrivals, RandomGenerator random) {
        var freeAt = new PriorityQueue<>(Collections.nCopies(size, 0.0));
        var tally = new Tally();
        double now = 0;
        double end = 0;
        for (int i = 0; i < arrivals; i++) {
            now += random.nextExponential() * 1_000 / perSecond;
            double start = Math.max(freeAt.remove(), now + lateMillis);
            end = start + millis + jitterMillis * random.nextDouble(-1, 1);
            freeAt.add(end);
            tally.completed(0, (long) ((start - now) * 1e6), (long) ((end - now) * 1e6));
        }
        tally.addTime((long) (end * 1e6), 0);
        return tally;
    }

    /** The smallest size that holds this p99 in the long run. */
    public int sizeFor(double p99Millis) {
        return IntStream.iterate((int) (perSecond * millis / 1_000) + 1, size -> size + 1)
                .filter(size ->
                        run(size, 200_000, new SplittableRandom(1)).latency().p99() <= p99Millis)
                .findFirst()
                .orElseThrow();
    }
}
