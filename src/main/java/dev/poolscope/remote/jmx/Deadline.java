package dev.poolscope.remote.jmx;

import dev.poolscope.model.Durations;
import dev.poolscope.model.Fault;
import dev.poolscope.model.TargetException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Attaching and looking up a host have no time limit of their own, so they run on a thread that can be given up. */
final class Deadline {
    private Deadline() {}

    static <T> T call(ThreadFactory threads, Duration limit, String target, Callable<T> work)
            throws ExecutionException {
        var task = new FutureTask<>(work);
        threads.newThread(task).start();
        try {
            return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new TargetException(
                    Fault.Kind.NOT_ANSWERING, "No answer came from " + target + " in " + Durations.format(limit) + ".");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TargetException(Fault.Kind.OTHER, "The call to " + target + " was cancelled.");
        } finally {
            task.cancel(true);
        }
    }
}
