package dev.poolscope.source.agent;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Caller;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.Histograms;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.TimeHistogram;
import dev.poolscope.pool.TracePart;
import dev.poolscope.server.SessionClaim;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The agent's JSON. What it could not measure is absent. */
final class Replies {
    private Replies() {}

    /** @param columns the names of a row's values */
    record Opened(long session, List<String> columns) {
        Opened {
            columns = List.copyOf(columns);
        }
    }

    /**
     * @param described absent unless it has changed
     * @param rows in the order of the latest description's pools
     */
    record Poll(@Nullable Described described, List<Row> rows, Samples samples) {
        Poll {
            rows = List.copyOf(rows);
            Objects.requireNonNull(samples);
        }
    }

    /** @param otherLibraries the pool libraries in use that the agent cannot read */
    record Described(List<Pool> pools, List<String> otherLibraries) {
        Described {
            pools = List.copyOf(pools);
            otherLibraries = List.copyOf(otherLibraries);
        }
    }

    /** @param interval absent at the first poll, and for a pool without hooks */
    record Row(List<@Nullable Double> values, @Nullable Interval interval) {
        Row {
            Objects.requireNonNull(values);
        }
    }

    /** Each histogram has two numbers for a bucket: its middle in nanoseconds, and its count. */
    @SuppressWarnings("ArrayRecordComponent") // They are long, and read once.
    record Interval(long[] acquire, long[] usage, Trace trace) {
        Interval {
            requireGroupsOf(2, acquire);
            requireGroupsOf(2, usage);
            Objects.requireNonNull(trace);
        }

        Histograms histograms() {
            return new Histograms(histogram(acquire), histogram(usage));
        }

        private static TimeHistogram histogram(long[] pairs) {
            var histogram = new TimeHistogram.Builder();
            for (int i = 0; i < pairs.length; i += 2) {
                histogram.add(pairs[i] / 1e6, (double) pairs[i + 1]);
            }
            return histogram.build();
        }
    }

    /** Each borrow is three times in microseconds: since the end of the one before, waited, and held. */
    @SuppressWarnings("ArrayRecordComponent") // It is long, and read once.
    record Trace(long micros, boolean thinned, long[] borrows) {
        Trace {
            requireGroupsOf(3, borrows);
        }

        TracePart endingAt(long time) {
            var part = new TracePart.Builder();
            double end = 0;
            for (int i = 0; i < borrows.length; i += 3) {
                end += (double) borrows[i];
                part.add(end, (double) borrows[i + 1], (double) borrows[i + 2]);
            }
            return part.build(time, micros, thinned);
        }
    }

    private static void requireGroupsOf(int size, long[] numbers) {
        if (numbers.length % size != 0) {
            throw new IllegalArgumentException("The numbers come in groups of " + size);
        }
    }

    /** What some pools cannot do safely. */
    enum Action {
        RESIZE,
        FORCE_CLOSE,
        SOFT_EVICT,
        CAPTURE
    }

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
            Map<Action, String> missing,
            boolean suspended) {
        Pool {
            Objects.requireNonNull(name);
            settings = Map.copyOf(settings);
            missing = Map.copyOf(missing);
        }
    }

    /** {@code texts} and {@code stacks} continue those of earlier replies, unless {@code renumbered}. */
    record Samples(
            long clockMs, boolean renumbered, List<String> texts, List<List<Integer>> stacks, List<Sampled> samples) {
        Samples {
            texts = List.copyOf(texts);
            stacks = stacks.stream().map(List::copyOf).toList();
            samples = List.copyOf(samples);
        }
    }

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
