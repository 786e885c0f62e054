package dev.poolscope.source.agent;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.SessionClaim;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The agent's JSON. What it could not measure is absent. */
final class Replies {
    private Replies() {}

    record Pool(
            String name,
            String library,

            Map<String, String> settings,
            @Nullable String url,
            @Nullable String user,
            @Nullable String schema,
            boolean shrinksGently,
            @Nullable Failure failure,
            @Nullable String limitation,

            boolean suspended) {
        Pool {
            Objects.requireNonNull(name);

            settings = Map.copyOf(settings);
        }
    }

    /** {@code texts} and {@code stacks} continue those of earlier replies, unless {@code renumbered}. */
    record Samples(
            long clockMs, boolean renumbered, List<String> texts, List<List<Integer>> stacks, List<Sampled> samples) {}

    record Sampled(
            String pool,
            String connection,
            long borrow,
            long clockMs,
            long weightMicros,
            long heldMicros,
            @Nullable String thread,
            boolean likely,
            boolean abandoned,
            boolean inDriver,
            @Nullable Boolean inTransaction,
            int stack,
            @Nullable Integer unusedSite,
            @Nullable Integer sql,
            int executions) {}

    static Certainty certainty(boolean known, boolean likely) {
        return !known ? Certainty.NONE : likely ? Certainty.LIKELY : Certainty.PROVEN;
    }

    record Failure(
            String message,
            @Nullable String sqlState,
            int errorCode,
            @Nullable List<String> causes) {}

    record Held(
            String id,
            long borrow,
            boolean retiring,
            @Nullable Double ageMs,
            @Nullable Double heldMs,
            boolean heldAtLeast,
            @Nullable Caller holder,
            boolean likely,
            List<String> borrowSite,
            @Nullable SessionClaim claim) {
        PooledConnection of(PoolId pool) {
            return new PooledConnection(
                    new BorrowRef(pool, id, borrow),
                    heldMs != null,
                    Objects.requireNonNullElse(ageMs, Double.NaN),
                    Objects.requireNonNullElse(heldMs, Double.NaN),
                    heldAtLeast,
                    retiring,
                    holder,
                    certainty(holder != null, likely),
                    borrowSite,
                    claim);
        }
    }
}
