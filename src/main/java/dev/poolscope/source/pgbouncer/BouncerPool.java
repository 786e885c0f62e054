package dev.poolscope.source.pgbouncer;

/**
 * The server connections of one database entry and user.
 *
 * @param userRow the user's own limits, which versions from 1.23 have
 * @param counts its row of SHOW POOLS; empty for an entry that nobody has used yet
 */
record BouncerPool(Entry entry, String user, Row userRow, Row counts) {
    static final String ANY_USER = "*";

    /** Column prefix for a size that may be the user's own or a repeat of the previous user's. */
    static final String PERHAPS = "perhaps_";

    String name() {
        return entry.name() + "/" + user;
    }

    boolean exists() {
        return !counts.columns().isEmpty();
    }

    /** The pool size, or the larger candidate if it is uncertain; 0 for no limit. */
    int size() {
        int own = userRow.count(PERHAPS + "pool_size", entry.poolSize());
        return userRow.count("pool_size", Math.min(own, entry.poolSize()) == 0 ? 0 : Math.max(own, entry.poolSize()));
    }

    boolean isSizeCertain() {
        return userRow.count(PERHAPS + "pool_size", entry.poolSize()) == entry.poolSize();
    }

    int reserve() {
        return userRow.count(
                "reserve_pool_size", Math.max(userRow.count(PERHAPS + "reserve_pool_size"), entry.reserve()));
    }

    String mode() {
        return counts.text("pool_mode");
    }

    int active() {
        return counts.count("sv_active");
    }

    /** A connection in sv_used is idle too; it is only due for a check. */
    int idle() {
        return counts.count("sv_idle") + counts.count("sv_used");
    }

    int waiting() {
        return counts.count("cl_waiting");
    }

    /** The clients that do not wait. */
    int served() {
        return counts.count("cl_active");
    }

    int clients() {
        return served() + waiting();
    }

    int total() {
        return counts.columns().keySet().stream()
                .filter(column -> column.startsWith("sv_"))
                .mapToInt(counts::count)
                .sum();
    }

    boolean owns(Row socket) {
        return socket.text("database").equals(entry.name())
                && (socket.text("user").equals(user) || !entry.forcedUser().isEmpty());
    }
}
