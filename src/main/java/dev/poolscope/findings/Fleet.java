package dev.poolscope.findings;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.Surface;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the rules may know beyond the pool that they look at.
 *
 * @param log of that pool's server
 * @param borrower finds the borrowed connection behind a session of that server, in any pool, as of its last look
 */
record Fleet(
        FleetSnapshot snapshot,
        SessionLog log,
        Function<ServerSession, Optional<Borrower>> borrower,
        Surface surface) {}
