package dev.poolscope.recording.store;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Numbers a recording's pools, and notes which are replicas of a service's. Each deploy brings new ones, so those of
 * which nothing is left are deleted, and their numbers used again.
 */
final class PoolNumbers {
    private static final String ENDED = """
        SELECT pool.id, source, name FROM replica JOIN pool ON pool.id = replica.pool
        WHERE NOT EXISTS (SELECT 1 FROM minute WHERE minute.pool = pool.id)
          AND pool.id NOT IN (SELECT pool FROM sample WHERE time >= ?
            UNION SELECT pool FROM journal_pool UNION SELECT pool FROM capture
            UNION SELECT ifnull(pool, 0) FROM finding UNION SELECT ifnull(pool, 0) FROM symptom
            UNION SELECT service FROM replica WHERE pool <> service)\
        """;

    private final Database database;
    private final Map<PoolId, Integer> ids = new HashMap<>();
    private final BitSet used = new BitSet();
    private final BitSet linked = new BitSet();

    PoolNumbers(Database database) {
        this.database = database;
    }

    int idOf(PoolId pool) {
        return ids.computeIfAbsent(pool, this::register);
    }

    int idOf(PoolInfo pool) {
        int id = idOf(pool.id());
        PoolId servicePool = pool.origin().servicePool();
        Integer service = ids.get(servicePool);
        // A replica that is recorded without its service stands alone.
        if (service != null && (service == id || linked.get(service))) {
            link(id, service);
        }
        return id;
    }

    private int register(PoolId pool) {
        int id = (int) database.number("SELECT id FROM pool WHERE source = ? AND name = ?", pool.source(), pool.name());
        if (id == 0) {
            if (used.isEmpty()) {
                database.each("SELECT id FROM pool WHERE id BETWEEN 1 AND 1 << 24", row -> used.set(row.getInt(1)));
            }
            id = used.nextClearBit(1);
            used.set(id);
            database.run(
                    "INSERT INTO pool VALUES (?, ?, ?, ?)", id, pool.source(), pool.name(), Checksums.of(id, pool));
        }
        return id;
    }

    private void link(int pool, int service) {
        if (!linked.get(pool)) {
            linked.set(pool);
            database.run(
                    "INSERT OR IGNORE INTO replica VALUES (?, ?, ?)",
                    pool,
                    service,
                    Checksums.ofReplica(pool, service));
        }
    }

    void forgetEnded(SampleReader samples) {
        var ended = new HashMap<Integer, PoolId>();
        database.each(
                ENDED,
                row -> ended.put(row.getInt(1), new PoolId(row.getString(2), row.getString(3))),
                samples.rolledUntil());
        ended.forEach((id, pool) -> {
            samples.statuses.forget(id, pool);
            database.run("DELETE FROM replica WHERE pool = ?", id);
            database.run("DELETE FROM pool WHERE id = ?", id);
            ids.remove(pool);
            used.clear(id);
            linked.clear(id);
        });
    }
}
