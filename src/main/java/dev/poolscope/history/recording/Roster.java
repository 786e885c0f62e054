package dev.poolscope.history.recording;

import java.util.BitSet;
import java.util.function.ObjLongConsumer;

/**
 * Which pools have a row at each tick, or in each minute. A row whose key is damaged is not found by any query, so
 * what a query gives is held against this.
 */
final class Roster {
    /** Sums rows up in their order, to be compared. */
    static final class Tally {
        private long hash;

        void add(long time, long pool) {
            hash = (Long.rotateLeft(hash, 23) ^ ((time << 20) + pool)) * 0x9E3779B97F4A7C15L;
        }
    }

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

    /** Its order and completeness are what SQLite's own check can vouch for. */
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
        require(from, to, 0, Integer.MAX_VALUE, read);
    }

    /** Refuses the file unless these are the pool's rows in the range. */
    void requireOf(int pool, long from, long to, Tally read) {
        require(from, to, pool, pool, read);
    }

    private void require(long from, long to, int firstPool, int lastPool, Tally read) {
        var expected = new Tally();
        each(from, to, (pools, time) -> {
            for (int pool = pools.nextSetBit(firstPool);
                    pool >= 0 && pool <= lastPool;
                    pool = pools.nextSetBit(pool + 1)) {
                expected.add(time, pool);
            }
        });
        if (expected.hash != read.hash) {
            throw database.damaged();
        }
    }

    private void each(long from, long to, ObjLongConsumer<BitSet> receiver) {
        database.each(
                select,
                row -> {
                    long time = row.getLong(1);
                    byte[] bits = row.getBytes(2);
                    if (bits == null || row.getLong(3) != Checksums.of(time, bits)) {
                        throw database.damaged();
                    } else if (time >= from && time <= to) {
                        receiver.accept(BitSet.valueOf(bits), time);
                    }
                },
                from,
                to);
    }
}
