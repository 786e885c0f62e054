package dev.poolscope.capture;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.PoolId;
import dev.poolscope.source.Transcribing;
import dev.poolscope.source.Transcript;
import dev.poolscope.util.Answers;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Durations;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Runs one capture in several pools. Each is read on its own thread, as an agent ends a capture that is not read. */
final class Recorder {
    private static final Duration READ_PERIOD = Duration.ofMillis(200);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final PoolRegistry registry;
    private final Shapes shapes;
    private final AtomicInteger tried = new AtomicInteger();
    private volatile boolean over;
    private boolean lostAny;

    Recorder(PoolRegistry registry, Shapes shapes) {
        this.registry = registry;
        this.shapes = shapes;
    }

    /** Returns notes on what is missing. A pool that is lost does not cost what was captured. */
    List<String> record(List<PoolId> pools, Duration duration, IntConsumer onProgress) throws InterruptedException {
        var all = CompletableFuture.supplyAsync(
                () -> Answers.of(pools, duration.plus(GRACE), pool -> follow(pool, duration)),
                task -> Threads.virtual("capture").newThread(task).start());
        try {
            while (!all.isDone()) {
                // Until then, a borrow may go unseen.
                if (tried.get() == pools.size()) {
                    onProgress.accept(borrows());
                }
                Thread.sleep(READ_PERIOD);
            }
        } finally {
            synchronized (shapes) {
                over = true;
            }
            // A cancelled capture is out of the application by the time this returns.
            all.handle((_, _) -> true)
                    .completeOnTimeout(false, STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        Answers<PoolId, Transcribing.Page> answers = all.join();
        if (borrows() == 0) {
            answers.requireAny();
        }
        lostAny = !answers.failed().isEmpty();
        var notes = new ArrayList<String>();
        answers.given().forEach((pool, last) -> {
            if (last.limited()) {
                notes.add("The capture" + (pools.size() > 1 ? " of " + pool : "")
                        + " reached its limit of count or size, and ended after "
                        + Durations.describe(last.nanos() / 1e6) + ".");
            }
        });
        answers.failed()
                .forEach((pool, failure) -> notes.add(pool + " was not captured to the end. "
                        + Fault.of(failure).message()));
        return notes;
    }

    /** After {@link #record}: whether a pool was lost before the end. */
    boolean lostAny() {
        return lostAny;
    }

    private int borrows() {
        synchronized (shapes) {
            return shapes.borrows();
        }
    }

    /** Returns the last page. */
    private Transcribing.Page follow(PoolId pool, Duration duration) {
        Transcribing source;
        long capture;
        try {
            source = registry.capability(pool, Transcribing.class).orThrow();
            capture = source.startCapture(duration);
        } finally {
            tried.incrementAndGet();
        }
        try {
            while (true) {
                Transcribing.Page page = source.readCapture(capture);
                synchronized (shapes) {
                    if (over) {
                        return page;
                    }
                    for (Transcript borrow : page.borrows()) {
                        if (shapes.isFull()) {
                            return new Transcribing.Page(List.of(), false, true, true, page.nanos());
                        }
                        shapes.add(borrow);
                    }
                }
                if (!page.more()) {
                    if (page.ended()) {
                        return page;
                    }
                    LockSupport.parkNanos(READ_PERIOD.toNanos());
                }
            }
        } finally {
            try {
                source.stopCapture(capture);
            } catch (TargetException | BadInputException _) {
                // The agent ends a capture that nobody reads.
            }
        }
    }
}
