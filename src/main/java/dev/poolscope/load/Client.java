package dev.poolscope.load;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** One caller: a thread that runs pass after pass at the run's pace. */
final class Client {
    /** Without a pause, callers that fail at once would hammer a server that is already in trouble. */
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(10);

    private final int id;
    private final Supplier<Pace> pace;
    private final Arrivals arrivals;
    private final Scoreboard.Stripe score;
    private final Activity activity = new Activity();
    private final Job.Passes passes;
    private final Thread thread;
    private volatile long scheduled;
    private volatile boolean inPass;
    private volatile boolean served;

    Client(int id, Job job, Supplier<Pace> pace, Arrivals arrivals, Scoreboard.Stripe score, ThreadFactory threads) {
        this.id = id;
        this.pace = pace;
        this.arrivals = arrivals;
        this.score = score;
        passes = job.passesFor(id, activity);
        thread = threads.newThread(this::work);
        activity.runOn(thread);
    }

    Thread thread() {
        return thread;
    }

    Activity activity() {
        return activity;
    }

    void forgetBeingServed() {
        served = false;
    }

    /** When the pass that is under way was due. */
    OptionalLong busySince() {
        return inPass ? OptionalLong.of(scheduled) : OptionalLong.empty();
    }

    /** Whether it has had a connection since the measurement began. */
    boolean wasServed() {
        return served;
    }

    private void work() {
        boolean rested = false;
        while (!activity.isStopping()) {
            Pace now = pace.get();
            if (id >= now.callers()) {
                LockSupport.park(this);
                rested = false;
            } else if (now instanceof Pace.Callers(int _, Duration think)) {
                if (!think.isZero()) {
                    // The first pause is shorter, and spreads the callers over the cycle.
                    double share = ThreadLocalRandom.current().nextDouble() + (rested ? 0.5 : 0);
                    rested = pause(now, (long) ((double) think.toNanos() * share));
                }
                if ((think.isZero() || rested) && !pass(System.nanoTime())) {
                    pause(now, PAUSE_AFTER_FAILURE);
                }
            } else if (now instanceof Pace.Once) {
                pass(System.nanoTime());
                return;
            } else {
                Long due = arrivals.take(activity);
                if (due != null) {
                    pass(due);
                }
            }
        }
    }

    /** False if a stop or a new pace cut it short. */
    private boolean pause(Pace during, long nanos) {
        long start = System.nanoTime();
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
            if (activity.isStopping() || !pace.get().equals(during)) {
                return false;
            }
            LockSupport.parkNanos(left);
        }
        return true;
    }

    private boolean pass(long due) {
        scheduled = due;
        inPass = true;
        long lag = System.nanoTime() - due;
        int script = passes.drawScript();
        Failure failure = passes.run(script);
        inPass = false;
        long total = System.nanoTime() - due;
        long waited = lag + activity.takeWaitedNanos();
        if (failure == null) {
            score.completed(script, waited, total);
        } else if (!activity.isStopping()) {
            score.update(tally -> tally.failed(failure, total));
        }
        if (!served && (failure == null || failure.kind() != Failure.Kind.TIMEOUT)) {
            served = true;
        }
        return failure == null;
    }
}
