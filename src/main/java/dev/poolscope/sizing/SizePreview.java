package dev.poolscope.sizing;

import dev.poolscope.util.Durations;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** What would have happened to some pools' traced callers, had each pool had another size. */
public final class SizePreview {
    /** Fewer callers cannot show what happens to one in a hundred. */
    static final int MIN_CALLERS = 100;

    private static final int MAX_POINTS = 24;

    /** A pool in which callers are found waiting this often has changed when they come. */
    private static final double OFTEN_FULL = 0.05;

    private final List<TracedPool> pools;

    SizePreview(List<TracedPool> pools) {
        this.pools = pools;
    }

    public long callers() {
        return sum(pool -> pool.replay().callers());
    }

    public Queued at(int size) {
        var waits = new Histogram(2);
        long timeouts = sum(pool -> pool.replay().run(size - pool.unreturned(), 1, waits::recordValue));
        long waited = waits.getTotalCount();
        waits.recordValueWithCount(0, callers() - waited);
        return new Queued(
                size,
                (double) waited / (double) Math.max(1, callers()),
                waits.getValueAtPercentile(99) / 1e3,
                timeouts);
    }

    /** From a size of 1 to {@code largest}, in even steps. */
    public List<Queued> curve(int largest) {
        int step = Math.ceilDiv(largest, MAX_POINTS);
        return IntStream.concat(
                        IntStream.iterate(1, size -> size < largest, size -> size + step), IntStream.of(largest))
                .mapToObj(this::at)
                .toList();
    }

    /** What was replayed, as in "5,210 borrows from 2 min". */
    public String subject() {
        long micros =
                pools.stream().mapToLong(pool -> pool.replay().keptMicros).max().orElse(0);
        return Words.count(callers(), "borrow") + " from " + Durations.describe(micros / 1e3)
                + (pools.size() > 1 ? " in " + pools.size() + " pools, each on its own" : "");
    }

    /** Sentences on what the trace lacks or cannot know. */
    public List<String> limits() {
        var sentences = new ArrayList<String>();
        if (pools.stream().anyMatch(pool -> pool.fullShare() >= OFTEN_FULL)) {
            sentences.add("The pool was full, which hides its demand: callers that waited could not ask again, so a"
                    + " larger pool may get more of them, and a smaller one fewer.");
        }
        if (callers() < MIN_CALLERS) {
            sentences.add("So few borrows cannot show a p99.");
        }
        long incidents =
                pools.stream().mapToLong(TracedPool::incidentMicros).max().orElse(0);
        if (incidents > 0) {
            sentences.add("The trace leaves out " + Durations.describe(incidents / 1e3) + " of incidents.");
        }
        long thinned = sum(pool -> pool.replay().thinnedMicros);
        if (thinned > 0) {
            long kept = sum(pool -> pool.replay().keptMicros);
            sentences.add("The trace was thinned to " + Math.max(1, 100 * kept / (kept + thinned))
                    + "% of the time, as there were too many borrows to keep, so long bursts count for too little.");
        }
        if (pools.stream().anyMatch(TracedPool::cut)) {
            sentences.add("The trace was cut to its latest borrows.");
        }
        int held = pools.stream().mapToInt(TracedPool::unreturned).max().orElse(0);
        if (held > 0) {
            sentences.add(Words.count(held, "connection") + " held and not returned " + (held == 1 ? "is" : "are")
                    + " taken to stay so.");
        }
        return sentences;
    }

    private long sum(ToLongFunction<TracedPool> figure) {
        return pools.stream().mapToLong(figure).sum();
    }
}
