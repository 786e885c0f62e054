package dev.poolscope.pool;

import dev.poolscope.server.SessionClaim;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection of a pool, from the pool's side.
 *
 * @param ageMs since it was opened; NaN if unknown
 * @param heldMs since it was borrowed; NaN while idle
 * @param heldAtLeast whether the borrow began before watching did
 * @param retiring whether it closes when returned
 * @param holder null while idle, or if unknown
 * @param holderCertainty {@code LIKELY} if the holder is one of several candidates, {@code NONE} without a holder
 * @param borrowSite the stack at the moment of borrowing; empty if it was not taken
 * @param claim null if it names no server session
 */
public record PooledConnection(
        BorrowRef ref,
        boolean inUse,
        double ageMs,
        double heldMs,
        boolean heldAtLeast,
        boolean retiring,
        @Nullable Caller holder,
        Certainty holderCertainty,
        List<String> borrowSite,
        @Nullable SessionClaim claim) {

    /** With a holder that is known for certain, or none. */
    public PooledConnection(
            BorrowRef ref,
            boolean inUse,
            double ageMs,
            double heldMs,
            boolean heldAtLeast,
            boolean retiring,
            @Nullable Caller holder,
            List<String> borrowSite,
            @Nullable SessionClaim claim) {
        this(
                ref,
                inUse,
                ageMs,
                heldMs,
                heldAtLeast,
                retiring,
                holder,
                holder == null ? Certainty.NONE : Certainty.PROVEN,
                borrowSite,
                claim);
    }

    /** The driver's end of it, by which a pooler knows it. */
    public Optional<SessionClaim.Client> client() {
        return Optional.ofNullable(claim).map(SessionClaim::client);
    }

    /** The pooler that it has been followed through. */
    public Optional<SessionClaim.Relay> relay() {
        return Optional.ofNullable(claim).map(SessionClaim::relay);
    }

    /** Behind a pooler it is normal to have no session, and a session is this connection's only for the moment. */
    public boolean viaPooler() {
        return claim != null && claim.viaPooler();
    }

    /** Whether a pooler shows that no session serves it at the moment. */
    public boolean isBetweenTransactions() {
        return claim != null
                && relay().filter(SessionClaim.Relay::proven).isPresent()
                && claim.key().equals(SessionClaim.NO_SESSION);
    }

    PooledConnection heldFor(double millis) {
        return new PooledConnection(
                ref, inUse, ageMs, millis, heldAtLeast, retiring, holder, holderCertainty, borrowSite, claim);
    }

    PooledConnection withClaim(SessionClaim other) {
        return new PooledConnection(
                ref, inUse, ageMs, heldMs, heldAtLeast, retiring, holder, holderCertainty, borrowSite, other);
    }

    /** The application's frame that its holder is in; the one that borrowed it if there is none, or it was left behind. */
    public Optional<String> firstFrame(ApplicationCode code) {
        List<String> stack = holder == null ? List.of() : holder.stack();
        boolean left = heldMs > BorrowSample.UNUSED_AFTER.toMillis() && code.hasLeft(borrowSite, stack);
        return code.firstFrame(left ? borrowSite : stack).or(() -> code.firstFrame(borrowSite));
    }

    public String state() {
        return retiring ? "retiring" : inUse ? "active" : "idle";
    }
}
