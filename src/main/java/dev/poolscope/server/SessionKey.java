package dev.poolscope.server;

/**
 * Identifies one server session. Pids and SIDs are reused, so the key includes when the session began.
 *
 * @param id PostgreSQL's pid, Oracle's SID or MySQL's connection id
 * @param instance the RAC instance; 0 elsewhere
 * @param birth PostgreSQL's backend_start in epoch microseconds, Oracle's SERIAL#, or a number for a MySQL server's
 *     run; 0 when hidden from the login
 */
public record SessionKey(long id, int instance, long birth) {
    @Override
    public String toString() {
        return instance == 0 ? ServerSession.label(id) : id + "," + birth + ",@" + instance;
    }
}
