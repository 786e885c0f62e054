package dev.poolscope.cli;

import dev.poolscope.monitor.PoolRegistry;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.util.BadInputException;
import java.util.Optional;

/** The ids that {@code connections} prints and {@code close} takes. A replica's end in its name, as in 7-e13wu1oh@pod-1. */
final class BorrowIds {
    private BorrowIds() {}

    static String of(BorrowRef borrow, Origin origin) {
        return borrow.id() + (origin.isReplica() ? "@" + origin.instance() : "");
    }

    /** The replica's name in the id, if it has one. */
    static Optional<String> instanceIn(String id) {
        int at = id.indexOf('@');
        return at < 0 ? Optional.empty() : Optional.of(id.substring(at + 1).strip());
    }

    /** Empty if the service's pool has no such replica now. */
    static Optional<BorrowRef> parse(PoolRegistry registry, PoolId pool, String id) {
        Origin origin = registry.info(pool).map(PoolInfo::origin).orElseGet(() -> Origin.of(pool));
        String instance = instanceIn(id).orElse(null);
        if (origin.servicePool() == null || (instance == null && origin.isReplica())) {
            return Optional.of(BorrowRef.parse(pool, id));
        } else if (instance == null) {
            throw new BadInputException("'" + id + "' names no replica of " + pool
                    + "; give a whole id from the connections command, with its @.");
        } else if (origin.isReplica() && !instance.equals(origin.instance())) {
            throw new BadInputException("'" + id + "' is no connection of " + pool + ".");
        }
        BorrowRef named = BorrowRef.parse(pool, id.substring(0, id.indexOf('@')));
        return registry.members(pool).stream()
                .filter(replica -> registry.info(replica)
                        .filter(info -> instance.equals(info.origin().instance()))
                        .isPresent())
                .findFirst()
                .map(replica -> new BorrowRef(replica, named.connection(), named.borrow()));
    }
}
