package dev.poolscope.recording.store;

import dev.poolscope.monitor.history.Rollup;
import dev.poolscope.monitor.history.Stretch;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolStatus;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the samples of a recording and their roll-ups by minute. Pools go by their row's id. */
final class SampleWriter {
    private static final String INSERT =
            "INSERT INTO sample VALUES (" + Schema.placeholders(Metric.ALL.size() + 4) + ")";
    private static final String INSERT_MINUTE =
            "INSERT INTO minute VALUES (" + Schema.placeholders(Metric.ALL.size() + Stretch.COUNTS.size() + 4) + ")";

    private final Database database;
    final SampleReader reader;
    private long latest;

    /** The start of the minute of which every sample is in {@link #running}. */
    private long runningMinute = -1;

    private Map<Integer, Rollup> running = new TreeMap<>();

    SampleWriter(Database database) {
        this.database = database;
        this.reader = new SampleReader(database);
        this.latest = reader.ticks.last();
    }

    /** Returns the time under which they are stored: the one given, or the next free one. */
    long add(long time, List<PoolReading> pools, PoolNumbers table) {
        long tick = time > latest ? time : afterClockStep(time);
        if (Schema.minuteOf(tick) > latest) {
            rollUpBefore(Schema.minuteOf(tick));
            runningMinute = Schema.minuteOf(tick);
            running = new TreeMap<>();
        }
        latest = Math.max(latest, tick);
        var ids = new BitSet();
        var rows = new ArrayList<@Nullable Object[]>(pools.size());
        for (PoolReading pool : pools) {
            int id = table.idOf(pool.info());
            ids.set(id);
            var row = new SampleRow(
                    id,
                    reader.statuses.idOf(PoolStatus.of(pool), id),
                    Stretch.of(pool.sample().withTime(tick)));
            rows.add(row.cells(false));
            addTo(running, row);
        }
        database.runBatch(INSERT, rows);
        reader.ticks.add(tick, ids);
        return tick;
    }

    private long afterClockStep(long time) {
        runningMinute = -1;
        long free = time;
        while (database.number("SELECT count(*) FROM tick WHERE time = ?", free) > 0) {
            free++;
        }
        if (free < reader.rolledUntil()) {
            database.run("DELETE FROM minute WHERE start >= ?", Schema.minuteOf(free));
            database.run("DELETE FROM minute_tick WHERE time >= ?", Schema.minuteOf(free));
        }
        return free;
    }

    private void rollUpBefore(long end) {
        for (long start = nextMinute(end); start < end; start = nextMinute(end)) {
            addMinute(start, start == runningMinute ? running : readBack(start));
        }
    }

    private long nextMinute(long ifNone) {
        return Schema.minuteOf(
                database.number("SELECT ifnull(min(time), ?) FROM tick WHERE time >= ?", ifNone, reader.rolledUntil()));
    }

    /** For a minute that a restart or a step of the clock has cut in two. */
    private Map<Integer, Rollup> readBack(long start) {
        var rollups = new TreeMap<Integer, Rollup>();
        reader.scanAll(start, start + Schema.MINUTE - 1, row -> addTo(rollups, row));
        return rollups;
    }

    private static void addTo(Map<Integer, Rollup> rollups, SampleRow row) {
        rollups.computeIfAbsent(row.pool(), _ -> new Rollup()).add(row.stretch());
    }

    private void addMinute(long start, Map<Integer, Rollup> rollups) {
        var ids = new BitSet();
        var rows = new ArrayList<@Nullable Object[]>();
        rollups.forEach((pool, rollup) -> {
            ids.set(pool);
            rows.add(new SampleRow(pool, Statuses.NONE, rollup.stretch()).cells(true));
        });
        database.runBatch(INSERT_MINUTE, rows);
        reader.minutes.add(start, ids);
    }
}
