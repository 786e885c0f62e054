package dev.poolscope.agent.core;

import java.io.Closeable;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client: its lease, and what it has not read yet. */
final class ClientSession {
    /** What {@link WatchedPool#measure} writes, in order. */
    static final List<String> COLUMNS = Arrays.asList(
            "active",
            "idle",
            "waiting",
            "total",
            "max_size",
            "min_idle",
            "oldest_borrow_ms",
            "oldest_waiter_ms",
            "interval_ms",
            "borrows",
            "timeouts",
            "returns",
            "peak_active",
            "peak_waiting",
            "acquire_mean_ms",
            "acquire_p50_ms",
            "acquire_p99_ms",
            "acquire_max_ms",
            "usage_mean_ms",
            "usage_p50_ms",
            "usage_p99_ms",
            "usage_max_ms");

    /** For all pools together, which bounds a reply's size. */
    private static final int MAX_TRACED_BORROWS = 20_000;

    private static final long MAX_LEASE_MILLIS = 60_000;

    final SampleOutbox samples = new SampleOutbox();
    private final long leaseNanos;
    private final @Nullable Closeable channel;
    private long renewed = System.nanoTime();
    private boolean polled;
    private List<Json> descriptions = Collections.emptyList();
    private String[] otherLibraries = {};
    private Map<WatchedPool, Interval> unread = new WeakHashMap<>();

    ClientSession(long leaseMillis, @Nullable Closeable channel) {
        this.channel = channel;
        leaseNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(leaseMillis, MAX_LEASE_MILLIS));
    }

    void renew() {
        renewed = System.nanoTime();
    }

    boolean isExpired() {
        return System.nanoTime() - renewed > leaseNanos;
    }

    /** Frees the thread of a channel that hangs. */
    void disconnect() {
        if (channel != null) {
            StreamChannel.closeQuietly(channel);
        }
    }

    void add(WatchedPool pool, Interval interval) {
        Interval earlier = unread.get(pool);
        unread.put(pool, earlier == null ? interval : earlier.plus(interval));
    }

    /**
     * The reply to a poll, with a row for each pool. Descriptions are sent only when they change.
     *
     * @param afresh for a client that may have missed a reply
     */
    Json read(Collection<WatchedPool> pools, String[] others, boolean afresh) {
        Json reply = new Json();
        List<Json> current = new ArrayList<>();
        for (WatchedPool pool : pools) {
            current.add(pool.describe());
        }
        if (afresh || !current.equals(descriptions) || !Arrays.equals(others, otherLibraries)) {
            otherLibraries = others;
            descriptions = current;
            reply.put("described", new Json().put("pools", current).put("otherLibraries", Arrays.asList(others)));
        }
        return reply.put("rows", rows(pools, take())).put("samples", samples.take(afresh));
    }

    private static List<Json> rows(Collection<WatchedPool> pools, Map<WatchedPool, Interval> intervals) {
        long traced = 0;
        for (Interval interval : intervals.values()) {
            traced += interval.trace.size();
        }
        double share = traced <= MAX_TRACED_BORROWS ? 1 : MAX_TRACED_BORROWS / (double) traced;
        List<Json> rows = new ArrayList<>();
        double[] values = new double[COLUMNS.size()];
        for (WatchedPool pool : pools) {
            Interval interval = intervals.get(pool);
            Arrays.fill(values, Double.NaN);
            pool.measure(interval, DoubleBuffer.wrap(values));
            Json row = new Json().put("values", values);
            rows.add(interval == null ? row : row.put("interval", interval.describe(share)));
        }
        return rows;
    }

    /** The first poll gets no interval: it follows the open at once, and its zeros would look like an idle pool. */
    private Map<WatchedPool, Interval> take() {
        if (!polled) {
            polled = true;
            return Collections.emptyMap();
        }
        Map<WatchedPool, Interval> taken = unread;
        unread = new WeakHashMap<>();
        return taken;
    }
}
