package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.SessionKey;
import dev.poolscope.server.jdbc.Sql;
import java.sql.SQLException;
import java.time.Duration;

/**
 * One run of a server, from its start, as a connection finds it. Session ids start again with each run and are not reused
 * within one, so the run stands for the birth of all its sessions.
 *
 * @param address the host name and port that the server gives itself
 * @param started in epoch seconds
 * @param startedNanos by this JVM's {@link System#nanoTime}, to within a second
 * @param proxied whether a proxy gave the connection an id that is not its session's
 */
record ServerRun(String address, long started, long startedNanos, long ownId, boolean proxied) {
    static final String ADDRESS = "concat(@@hostname, ':', @@port)";

    private static final long ROUNDING_NANOS = Duration.ofSeconds(1).toNanos();

    /** Both times count from the statement's start, so their difference never changes. Any login may read them. */
    static ServerRun of(MySqlConnection connection) throws SQLException {
        return Sql.one(
                connection,
                "select " + ADDRESS + ", unix_timestamp(), variable_value, connection_id() from "
                        + connection.statusTable() + " where variable_name = 'Uptime'",
                row -> new ServerRun(
                        row.getString(1),
                        row.getLong(2) - row.getLong(3),
                        System.nanoTime() - Duration.ofSeconds(row.getLong(3)).toNanos(),
                        row.getLong(4),
                        // The greeting holds only the id's low half.
                        (int) row.getLong(4) != (int) connection.getThreadId()));
    }

    /** The address is in it, since a failover may lead to a server that started in the same second. */
    long birth() {
        return (address.hashCode() & 0xF_FFFFL) << Integer.SIZE | started;
    }

    SessionKey keyOf(long id) {
        return new SessionKey(id, 0, birth());
    }

    /** Whether a connection that was opened at that time can belong to this run. */
    boolean includes(long openedNanos) {
        return openedNanos - startedNanos > -ROUNDING_NANOS;
    }
}
