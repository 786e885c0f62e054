package dev.poolscope.findings;

import dev.poolscope.pool.PoolId;
import dev.poolscope.server.SessionKey;
import org.jspecify.annotations.Nullable;

/** Something that two findings can have in common, and which then makes them one incident. */
public sealed interface Link {
    /** A session that is stuck or holds a lock. It links only to a lock wait, since a pooler passes sessions around. */
    record Session(String server, SessionKey key) implements Link {}

    /** The same fault in the same method on one server. A helper method runs many statements, so a slow one has its own. */
    record Code(
            FindingKind kind,
            String method,
            @Nullable String server,
            @Nullable String sql) implements Link {}

    /** A condition of a server that all its pools feel. {@code detail} is empty, or tells two of a kind apart. */
    record Server(FindingKind kind, String server, String detail) implements Link {}

    /** The pooler's pool through which the finding's pool goes. Sharing one does not make two causes one incident. */
    record Behind(PoolId pooler) implements Link {}

    /** One fault of a pool, or of a service's pool, that two rules see. */
    record Pool(FindingKind kind, PoolId pool) implements Link {}
}
