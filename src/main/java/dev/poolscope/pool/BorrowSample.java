package dev.poolscope.pool;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One open borrow at a random moment. The weights of a pool's samples add up to the time that its connections were
 * borrowed, so a share is a sum of weights, never a count of samples.
 *
 * @param time epoch milliseconds, on this machine's clock
 * @param weightMs the connection-milliseconds that it stands for
 * @param heldMs the borrow's age; a lower bound if it began before the attach
 * @param holderCertainty {@code LIKELY} if the holder is one of several candidates, {@code NONE} if it is unknown
 * @param stack the holder's, innermost frame first; empty if unknown. Equal stacks are usually the same list
 * @param unusedSite the borrow site, if it was taken and the connection has gone unused for {@link #UNUSED_AFTER}
 * @param abandoned whether the holder has ended or gone back to its executor; the stack is then the borrow site
 * @param inDriver whether the driver is executing a statement, which includes waiting for a lock or a pooler
 * @param sql with its literals: the running statement, else the last that this borrow was seen to run, else null
 * @param executions how often this borrow has run {@code sql} so far, at least; 0 without a statement
 */
public record BorrowSample(
        BorrowRef ref,
        long time,
        double weightMs,
        double heldMs,
        Certainty holderCertainty,
        List<String> stack,
        List<String> unusedSite,
        boolean abandoned,
        boolean inDriver,
        Transaction transaction,
        @Nullable String sql,
        int executions) {
    public static final Duration UNUSED_AFTER = Duration.ofSeconds(4);

    /** As the driver last heard from the server. */
    public enum Transaction {
        NONE,
        OPEN,
        /** This driver does not tell. */
        UNKNOWN
    }
}
