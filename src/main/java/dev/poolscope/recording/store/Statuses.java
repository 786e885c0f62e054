package dev.poolscope.recording.store;

import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolState;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.util.Keys;
import java.util.HashMap;
import java.util.Map;

/** The service, instance, server and state that samples refer to. Each combination is stored once. */
final class Statuses {
    /** What the samples of format 2 have. */
    static final int NONE = 0;

    private final Database database;
    private final Map<PoolStatus, Integer> ids = new HashMap<>();
    private final Map<Integer, PoolStatus> read = new HashMap<>();

    Statuses(Database database) {
        this.database = database;
    }

    int idOf(PoolStatus status, int pool) {
        return ids.computeIfAbsent(status, _ -> register(status, pool));
    }

    /** Deletes those of a pool that has no sample left. */
    void forget(int id, PoolId pool) {
        database.run("DELETE FROM status WHERE pool = ?", id);
        ids.keySet().removeIf(status -> status.pool().equals(pool));
    }

    private int register(PoolStatus status, int pool) {
        return (int) database.number(
                "INSERT INTO status VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
                pool,
                status.service(),
                status.instance(),
                status.server(),
                Keys.of(status.state()),
                Checksums.of(status));
    }

    PoolStatus get(int id, PoolId pool) {
        return id == NONE ? PoolStatus.unknown(pool) : read.computeIfAbsent(id, _ -> load(id, pool));
    }

    private PoolStatus load(int id, PoolId pool) {
        return database
                .list(
                        "SELECT service, instance, server, state, checksum FROM status WHERE id = ?",
                        row -> {
                            var status = new PoolStatus(
                                    pool,
                                    row.getString(1),
                                    row.getString(2),
                                    row.getString(3),
                                    database.constant(PoolState.class, row.getString(4)));
                            if (Checksums.of(status) != row.getLong(5)) {
                                throw database.damaged();
                            }
                            return status;
                        },
                        id)
                .stream()
                .findFirst()
                .orElseThrow(database::damaged);
    }
}
