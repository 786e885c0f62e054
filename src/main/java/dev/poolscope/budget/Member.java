package dev.poolscope.budget;

import dev.poolscope.pool.Placement;
import dev.poolscope.pool.Placement.SessionLogin;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SessionMatcher;
import java.util.List;
import java.util.Set;

/** A pool as it counts against a server, with the maximum that it has or is to get. */
record Member(PoolReading reading, Placement placement, int maximum) {

    /** A PgBouncer knows its clients by the names that they give, which need not be the server's. */
    Member asClient() {
        SessionMatcher.Pool stated = stated();
        return new Member(
                reading, placement.withLogins(Set.of(new SessionLogin(stated.user(), stated.database()))), maximum);
    }
    /** The logins that its sessions may have: those found on the server, or else the pool's own. */
    Set<SessionLogin> logins(SessionMatcher matcher) {
        if (reading.info().deployment().library() == PoolLibrary.PGBOUNCER) {
            // It logs in as its clients do.
            return Set.of(new SessionLogin(null, stated().database()));
        } else if (!placement.logins().isEmpty()) {
            return placement.logins();
        }
        SessionMatcher.Pool stated = stated();
        return Set.of(new SessionLogin(matcher.userOf(stated), stated.database()));
    }

    SessionMatcher.Pool stated() {
        return SessionMatcher.Pool.of(reading.info(), placement.open(), List.of());
    }
}
