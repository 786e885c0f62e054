package dev.poolscope.recording.store;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.profile.Slice;
import dev.poolscope.recording.event.Events;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Histories;
import dev.poolscope.sessions.ServerSample;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a recording on the caller's thread. Nothing is on disk before {@link #commit}. */
public final class RecordingWriter implements AutoCloseable {
    /** Moving the log into the main file waits for the disk twice, which costs more than all else in a tick. */
    private static final Duration CHECKPOINT_EVERY = Duration.ofSeconds(10);

    private final Database database;
    private final Retention retention;
    private final SqlForm sql;
    private final SampleWriter samples;
    private final EventWriter events;
    private final Terms terms;
    private final PackedTable<Slice> slices;
    private final PackedTable<ServerSample> sessions;
    private final PoolNumbers poolNumbers;
    private @Nullable ApplicationCode storedCode;
    private boolean sessionsSinceTick;
    private boolean sqlNoted;
    private boolean inTransaction;
    private long checkpointDue = System.nanoTime();
    private long minute = Long.MIN_VALUE;

    public RecordingWriter(Path file, RecordingFile.IfExists ifExists, Retention retention, SqlForm sql) {
        List<FindingSpan> ended =
                ifExists == RecordingFile.IfExists.CONTINUE && Files.exists(file) ? endOpenFindings(file) : List.of();
        this.database = RecordingFile.claim(file, ifExists);
        this.retention = retention;
        this.sql = sql;
        this.poolNumbers = new PoolNumbers(database);
        this.events = new EventWriter(database, poolNumbers::idOf);
        this.terms = new Terms(database);
        this.slices = SliceCodec.table(database, terms);
        this.sessions = SessionCodec.table(database, terms);
        try {
            this.samples = new SampleWriter(database);
            begin();
            retention.storeIn(database);
            // From here on its own limits hold, and not those of the window's folder.
            About.AUTOMATIC.remove(database);
            ended.forEach(events::add);
            commit();
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Nothing is known about a finding after the last sample. */
    private static List<FindingSpan> endOpenFindings(Path file) {
        try (Recording earlier = Recording.open(file)) {
            return earlier.events().findings().stream()
                    .filter(span -> span.until() == null)
                    .map(span -> new FindingSpan(
                            span.finding(), Math.max(span.finding().since(), earlier.end())))
                    .toList();
        }
    }

    public Path file() {
        return database.file();
    }

    void markAutomatic() {
        About.AUTOMATIC.set(database, String.valueOf(file().getFileName()));
    }

    public void add(FleetSnapshot snapshot) {
        List<PoolReading> pools = Stream.concat(
                        snapshot.services().stream().map(ServicePool::reading), snapshot.pools().stream())
                .filter(RecordingWriter::isWorthARow)
                .toList();
        if (pools.isEmpty() && !sessionsSinceTick) {
            return;
        }
        sessionsSinceTick = false;
        begin();
        long time = samples.add(snapshot.time(), pools, poolNumbers);
        if (Schema.minuteOf(time) != minute) {
            minute = Schema.minuteOf(time);

            slices.rollUp(time);
            sessions.rollUp(time);
            retention.trim(database, time);
            poolNumbers.forgetEnded(samples.reader);
            terms.forget();
        }
    }

    /** The slices of one tick. Their statements have no literals, whatever the recording keeps of others. */
    public void add(List<Slice> tick, ApplicationCode code) {
        if (tick.isEmpty()) {
            return;
        }
        begin();
        slices.add(
                SliceCodec.ALL_POOLS,
                sql == SqlForm.NONE ? tick.stream().map(Histories::withoutSql).toList() : tick);
        noteSql(tick.stream().flatMap(slice -> slice.uses().keySet().stream()).anyMatch(use -> use.sql() != null));
        if (!code.equals(storedCode)) {
            About.PACKAGES.set(database, String.join(" ", code.packages()));
            storedCode = code;
        }
    }

    /** The next snapshot is then a tick of the recording even if it has no pool. */
    public void add(ServerSample sample) {
        begin();
        sessions.add(sample.server(), List.of(sql == SqlForm.NONE ? Histories.withoutSql(sample) : sample));
        noteSql(sample.counts().stream().anyMatch(count -> count.sql() != null));
        sessionsSinceTick = true;
    }

    private void noteSql(boolean present) {
        if (present && !sqlNoted && sql != SqlForm.NONE) {
            About.PACKED_SQL.set(database, "yes");
            sqlNoted = true;
        }
    }

    /** The empty rows of pools that are only defined would push those of the others out of the size limit. */
    private static boolean isWorthARow(PoolReading pool) {
        return pool.phase() != PoolReading.Phase.STOPPED
                || pool.sample().has(Metric.ACTIVE)
                || pool.sample().has(Metric.BORROWS);
    }

    public void add(Events more) {
        begin();
        checkpointDue = System.nanoTime();
        Events allowed = more.withSql(sql);
        allowed.changes().forEach(events::add);
        allowed.findings().forEach(events::add);
        allowed.captures().forEach(events::add);
        allowed.budgets().forEach(events::add);
    }

    private void begin() {
        if (!inTransaction) {
            database.run("BEGIN IMMEDIATE");
            inTransaction = true;
        }
    }

    public void commit() {
        if (inTransaction) {
            database.run("COMMIT");
            inTransaction = false;
        }
        // After a crash, a copy of the main file alone then has every event and nearly every sample.
        if (System.nanoTime() - checkpointDue >= 0) {
            database.run("PRAGMA wal_checkpoint(PASSIVE)");
            checkpointDue = System.nanoTime() + CHECKPOINT_EVERY.toNanos();
        }
    }

    /** Drops what was not committed, and leaves a single file, which also opens from a read-only folder. */
    @Override
    public void close() {
        try (database) {
            database.run("PRAGMA busy_timeout = 0");
            database.run("PRAGMA journal_mode = DELETE");
        } catch (TargetException _) {
            // A reader or a full disk keeps it in write-ahead mode, in which it is just as complete.
        }
    }
}
