package dev.poolscope.source.host;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.time.Duration;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Repeats a failure instead of the work, for longer each time, since every try starts programs here and there. */
final class Backoff {
    private static final Duration FIRST = Duration.ofMillis(500);
    private static final Duration MAX = Duration.ofSeconds(4);

    /** A refusal by sudo or a cluster goes into a security log, and may be mailed to someone. */
    private static final Duration FIRST_DENIED = Duration.ofSeconds(10);

    private static final Duration MAX_DENIED = Duration.ofMinutes(10);

    private final IntSupplier userRetries;
    private final LongSupplier nanos;
    private @Nullable TargetException failure;
    private int retriesAtFailure;
    private long failedAt;
    private long pause;

    /** @param userRetries how often the user has asked for another try, which is then made at once */
    Backoff(IntSupplier userRetries, LongSupplier nanos) {
        this.userRetries = userRetries;
        this.nanos = nanos;
    }

    boolean hasFailed() {
        return failure != null;
    }

    <T> T call(Supplier<T> work) {
        int retries = userRetries.getAsInt();
        if (failure != null && retries == retriesAtFailure && nanos.getAsLong() - failedAt < pause) {
            throw failure;
        }
        try {
            T result = work.get();
            failure = null;
            pause = 0;
            return result;
        } catch (TargetException e) {
            boolean denied = e.fault().kind() == Fault.Kind.DENIED;
            pause = Math.clamp(
                    2 * pause, (denied ? FIRST_DENIED : FIRST).toNanos(), (denied ? MAX_DENIED : MAX).toNanos());
            failure = e;
            failedAt = nanos.getAsLong();
            retriesAtFailure = retries;
            throw e;
        }
    }
}
