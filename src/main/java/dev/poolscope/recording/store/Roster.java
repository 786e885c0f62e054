package dev.poolscope.recording.store;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;

/**
 * Which pools have a row at each tick, or in each minute. A query silently skips a row whose key is damaged, so
 * its results are checked against this.
 */
final class Roster {
    /** A hash of the rows in their order. */
    static final class Tally {
        private long hash;

        void add(long time, long pool) {
            hash = fold(hash, time, pool);
        }
    }

    private record Range(long from, long to) {}

    private static final int MAX_REMEMBERED = 8;

    /** Each pool's tally by its id, since a table of all pools asks for the same ranges over and over. */
    private final Map<Range, long[]> remembered = new HashMap<>();

    private final Database database;
    private final String table;
    private final String insert;
    private final String select;

    Roster(Database database, String table) {
        this.database = database;
        this.table = table;
        insert = "INSERT INTO " + table + " VALUES (?, ?, ?)";
        // With one more at either end, since damage may have moved a time just out of the range.
        select = """
            SELECT time, pools, checksum FROM {table}
            WHERE time >= ifnull((SELECT max(time) FROM {table} WHERE time < ?1), ?1)
              AND time <= ifnull((SELECT min(time) FROM {table} WHERE time > ?2), ?2) ORDER BY time\
            """.replace("{table}", table);
    }

    void add(long time, BitSet pools) {
        byte[] bits = pools.toByteArray();
        database.run(insert, time, bits, Checksums.of(time, bits));
    }

    /** Has SQLite check that the table is complete and in order. */
    void requireIntact() {
        database.requireIntact("PRAGMA integrity_check(" + table + ")");
    }

    /** 0 if it is empty. */
    long first() {
        return checked(database.number("SELECT min(time) FROM " + table));
    }

    /** 0 if it is empty. */
    long last() {
        return checked(database.number("SELECT max(time) FROM " + table));
    }

    private long checked(long time) {
        each(time, time, (_, _) -> {});
        return time;
    }

    /** Refuses the file unless these are the rows of all pools in the range. */
    void requireAll(long from, long to, Tally read) {
        var expected = new Tally();
        each(from, to, (pools, time) -> {
            for (int pool = pools.nextSetBit(0); pool >= 0; pool = pools.nextSetBit(pool + 1)) {
                expected.add(time, pool);
            }
        });
        if (expected.hash != read.hash) {
            throw database.damaged();
        }
    }

    /** Refuses the file unless these are the pool's rows in the range. */
    void requireOf(int pool, long from, long to, Tally read) {
        var range = new Range(from, to);
        long[] known = remembered.get(range);
        if (known != null && tallyOf(pool, known) == read.hash) {
            return;
        }
        // A recorder may have added or dropped rows since.
        long[] fresh = talliesByPool(from, to);
        if (tallyOf(pool, fresh) != read.hash) {
            throw database.damaged();
        }
        if (remembered.size() == MAX_REMEMBERED) {
            remembered.clear();
        }
        remembered.put(range, fresh);
    }

    private static long tallyOf(int pool, long[] tallies) {
        return pool < tallies.length ? tallies[pool] : 0;
    }

    private long[] talliesByPool(long from, long to) {
        long[] tallies = new long[(int) database.number("SELECT max(id) FROM pool") + 1];
        each(from, to, (pools, time) -> {
            if (pools.length() > tallies.length) {
                throw database.damaged();
            }
            for (int pool = pools.nextSetBit(0); pool >= 0; pool = pools.nextSetBit(pool + 1)) {
                tallies[pool] = fold(tallies[pool], time, pool);
            }
        });
        return tallies;
    }

    private static long fold(long hash, long time, long pool) {
        return (Long.rotateLeft(hash, 23) ^ ((time << 20) + pool)) * 0x9E3779B97F4A7C15L;
    }

    private void each(long from, long to, ObjLongConsumer<BitSet> receiver) {
        database.each(
                select,
                row -> {
                    long time = row.getLong(1);
                    byte[] bits = Objects.requireNonNullElse(row.getBytes(2), new byte[0]);
                    if (row.getLong(3) != Checksums.of(time, bits)) {
                        throw database.damaged();
                    } else if (time >= from && time <= to) {
                        receiver.accept(BitSet.valueOf(bits), time);
                    }
                },
                from,
                to);
    }
}
