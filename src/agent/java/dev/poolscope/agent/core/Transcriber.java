package dev.poolscope.agent.core;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One capture of one pool: taps each borrow for a bounded time, count and size. It ends by itself, and forgets what it
 * holds, once its client stops reading.
 */
final class Transcriber {
    private static final long MAX_MILLIS = TimeUnit.MINUTES.toMillis(10);
    private static final int MAX_BORROWS = 50_000;
    private static final long MAX_SIZE = 48_000_000;
    /** What may wait in the application's heap, and what goes into one reply. */
    private static final long MAX_UNREAD_SIZE = 8_000_000;

    private static final long MAX_REPLY_SIZE = 1_000_000;
    private static final int MAX_REMEMBERED_STATEMENTS = 500;
    private static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(10);
    /** How long the last borrows get to end. Without it, slow ones would be missing from the mix. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final Pattern RETURNS_KEY = Pattern.compile("(?i)\\b(returning|nextval)\\b");

    private final PoolEntries entries;
    private final Runnable restoreLibrary;
    private final Map<Object, ConnectionTap> tapped = new ConcurrentHashMap<>();
    private final Queue<Transcript> unread = new ConcurrentLinkedQueue<>();
    private final Map<String, Boolean> returnsKey = new ConcurrentHashMap<>();
    private final AtomicInteger borrows = new AtomicInteger();
    private final AtomicLong size = new AtomicLong();
    private final long startedAt;
    private volatile long endsAt;
    private volatile long readSize;
    private volatile boolean limited;
    private volatile boolean ended;
    private long lastRead;
    private boolean stopped;
    private boolean restored;

    Transcriber(PoolEntries entries, long millis) {
        this.entries = entries;
        restoreLibrary = entries.prepareForTaps();
        startedAt = System.nanoTime();
        lastRead = startedAt;
        endsAt = startedAt + TimeUnit.MILLISECONDS.toNanos(Math.min(millis, MAX_MILLIS));
    }

    void onBorrow(Object entry, long now) {
        if (ended || now - endsAt >= 0) {
            return;
        } else if (borrows.incrementAndGet() > MAX_BORROWS
                || size.get() > MAX_SIZE
                || size.get() - readSize > MAX_UNREAD_SIZE) {
            limited = true;
            endsAt = now;
            return;
        }
        try {
            Connection raw = Objects.requireNonNull(entries.rawConnection(entry));
            ConnectionTap tap = new ConnectionTap(raw, new Transcript(this, raw.getAutoCommit(), now));
            Connection front = (Connection) tap.as(Connection.class);
            tapped.put(entry, tap);
            entries.lend(entry, front);
            if (ended) {
                tap.transcript.giveUp("UNFINISHED");
                untap(entry);
            }
        } catch (SQLException | ReflectiveOperationException | RuntimeException | LinkageError closed) {
            untap(entry);
        }
    }

    void onReturn(Object entry) {
        ConnectionTap tap = untap(entry);
        if (tap != null && !ended) {
            tap.transcript.close(System.nanoTime());
            add(tap.transcript);
        }
    }

    private @Nullable ConnectionTap untap(Object entry) {
        ConnectionTap tap = tapped.remove(entry);
        Connection raw = tap == null ? null : entries.rawConnection(entry);
        if (raw != null) {
            entries.lend(entry, raw);
        }
        return tap;
    }

    private void add(Transcript transcript) {
        size.addAndGet(transcript.size());
        unread.add(transcript);
    }

    boolean needsDriverInterfaces() {
        return entries.lendsDriverInterfaces();
    }

    boolean mayReturnKey(String sql) {
        Boolean known = returnsKey.get(sql);
        if (known == null) {
            known = RETURNS_KEY.matcher(sql).find();
            if (returnsKey.size() < MAX_REMEMBERED_STATEMENTS && sql.length() < 4_000) {
                returnsKey.put(sql, known);
            }
        }
        return known;
    }

    /** The borrows that have ended since the last call, or the first of them. */
    Json drain() {
        lastRead = System.nanoTime();
        maintain();
        List<Json> taken = new ArrayList<>();
        long read = readSize;
        for (Transcript next; read - readSize < MAX_REPLY_SIZE && (next = unread.poll()) != null; ) {
            taken.add(next.toJson());
            read += next.size();
        }
        readSize = read;
        return new Json()
                .put("borrows", taken)
                .put("more", !unread.isEmpty())
                .put("ended", ended && unread.isEmpty())
                .put("limited", limited)
                .put("nanos", Math.min(lastRead - startedAt, endsAt - startedAt));
    }

    /** Returns false once nothing of the capture is left in the application. */
    boolean maintain() {
        long now = System.nanoTime();
        boolean overdue = !ended && now - endsAt > GRACE_NANOS;
        tapped.forEach((entry, tap) -> {
            if (entries.isRemoved(entry) && untap(entry) != null && !ended) {
                add(tap.transcript.abandon("FAILED", now));
            } else if (overdue) {
                add(tap.transcript.abandon("UNFINISHED", now));
            }
        });
        ended |= overdue || (now - endsAt >= 0 && tapped.isEmpty());
        if (now - lastRead > LEASE_NANOS) {
            stop();
        }
        // A holder keeps its tap until it returns the connection, and unwrap must get past the tap until then.
        if (ended && tapped.isEmpty()) {
            restore();
        }
        return !restored || !stopped;
    }

    boolean isRunning() {
        return !ended;
    }

    boolean isStopped() {
        return stopped;
    }

    void stop() {
        stopped = true;
        ended = true;
        tapped.values().forEach(tap -> tap.transcript.giveUp("UNFINISHED"));
        unread.clear();
        returnsKey.clear();
    }

    /** For when the hooks go, after which no return is reported. */
    void remove() {
        stop();
        tapped.keySet().forEach(this::untap);
        restore();
    }

    private void restore() {
        if (!restored) {
            restored = true;
            restoreLibrary.run();
        }
    }
}
