package dev.poolscope.pool;

import dev.poolscope.server.ServerSession;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The server that a pool's URL or sessions lead to, which need not be the one that was named for it.
 *
 * @param server null if it is none of the monitored ones, or nobody can tell which
 * @param open the connections that it holds, or held when it last answered
 * @param logins those that its sessions may have, as the server spells them; empty if its sessions were not found
 * @param sameAs the pool of another source that is this very pool
 * @param doubt a sentence on why the server that was named for it is wrong, or not shown to be right
 * @param mayUse for a pool that is not shown to be on a server, the other monitored ones that nothing rules out
 * @param pooler the PgBouncer source whose console shows its connections as clients, whatever its URL says
 */
public record Placement(
        @Nullable String server,
        int open,
        Set<SessionLogin> logins,
        @Nullable PoolId sameAs,
        @Nullable String doubt,
        Set<String> mayUse,
        @Nullable String pooler) {

    public Placement(
            @Nullable String server,
            int open,
            Set<SessionLogin> logins,
            @Nullable PoolId sameAs,
            @Nullable String doubt,
            Set<String> mayUse) {
        this(server, open, logins, sameAs, doubt, mayUse, null);
    }

    /** A user and a database; null is unknown. */
    public record SessionLogin(
            @Nullable String user, @Nullable String database) {
        public static SessionLogin of(ServerSession session) {
            return new SessionLogin(session.user(), session.database());
        }

        /** Whether it is known to have each part that {@code owner} names. */
        public boolean isUnder(SessionLogin owner) {
            return (owner.user == null || owner.user.equals(user))
                    && (owner.database == null || owner.database.equals(database));
        }

        /** Whether no part of it is known to differ from {@code owner}'s. */
        public boolean mayBeUnder(SessionLogin owner) {
            return isUnder(
                    new SessionLogin(user == null ? null : owner.user, database == null ? null : owner.database));
        }
    }

    public static Placement on(@Nullable String server, int open, Set<SessionLogin> logins) {
        return new Placement(server, open, logins, null, null, Set.of());
    }

    public static Placement inDoubt(@Nullable String server, int open, String doubt) {
        return new Placement(server, open, Set.of(), null, doubt, Set.of());
    }

    public Placement withLogins(Set<SessionLogin> other) {
        return new Placement(server, open, other, sameAs, doubt, mayUse, pooler);
    }

    /** Whether the user named its server, and that server's sessions do not confirm it. */
    public boolean isInDoubt() {
        return server != null && doubt != null;
    }

    /** Whether it has a server, and nothing speaks against that. */
    public boolean isSettled() {
        return server != null && doubt == null;
    }
}
