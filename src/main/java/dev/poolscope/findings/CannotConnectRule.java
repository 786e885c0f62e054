package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolLibrary;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Fault;
import dev.poolscope.util.HowTo;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pool fails to open connections, for any reason but a full server. */
final class CannotConnectRule extends Rule {
    CannotConnectRule() {
        super(FindingKind.CANNOT_CONNECT, Scope.TROUBLED_POOL);
    }

    /** Callers go without although the pool has room, and it does not grow. */
    static boolean failsToGrow(PoolCase pool) {
        Recent recent = pool.recent();
        double first = recent.samples().getFirst().get(Metric.TOTAL);
        boolean suffering = recent.failures() > 0
                || recent.always(sample -> sample.get(Metric.WAITING) > 0
                        && (sample.get(Metric.TOTAL) == 0 || sample.get(Metric.TOTAL) == first));
        return suffering
                && pool.now(Metric.TOTAL) <= first
                && recent.always(
                        sample -> pool.info().isUnlimited() || sample.get(Metric.TOTAL) < sample.get(Metric.MAX_SIZE));
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        Fault fault = pool.reading().fault();
        if (!earlier.isEmpty() || (fault == null && !failsToGrow(pool))) {
            return Optional.empty();
        }
        Fault ofServer = pool.server().map(ServerState::fault).orElse(null);
        Fault cause = fault != null ? fault : ofServer;
        String summary = fault != null
                ? "The pool cannot open connections"
                        + (pool.now(Metric.TOTAL) < pool.now(Metric.MAX_SIZE)
                                ? ", and has %d of its %d.".formatted(pool.total(), pool.maximum())
                                : ".")
                : "Callers wait although the pool has only " + Wording.open(pool) + ", and it opens no more.";
        boolean empty = !(pool.now(Metric.TOTAL) > 0);
        return incident(pool, summary)
                .seriousIf(empty || pool.recent().isStarving())
                .fact("Cause", fault == null ? "" : fault.message())
                .fact("Monitor connection", ofServer == null ? "" : ofServer.message())
                .advise(BiggerPool.DOES_NOT_HELP, advice(pool, cause));
    }

    private static String advice(PoolCase pool, @Nullable Fault cause) {
        if (pool.info().isPooler()) {
            return "Resume the database if it is paused; otherwise check max_db_connections, max_user_connections and"
                    + " PgBouncer's log.";
        } else if (cause == null) {
            return "The application's log has the driver's error"
                    + (pool.info().library() == PoolLibrary.HIKARI ? ", as the cause of its timeouts." : ".")
                    + (pool.server().isPresent()
                            ? ""
                            : " To see whether the server is full, " + HowTo.NAME_SERVER.on(pool.surface()) + ".");
        }
        return switch (cause.kind()) {
            case BAD_LOGIN ->
                "Correct the password or unlock the account; connections that are still open will not be replaced"
                        + " until then.";
            case DENIED -> "Grant the login the right that it lacks.";
            case BAD_ADDRESS -> "Correct the URL or the database's name.";
            case UNREACHABLE, NOT_ANSWERING ->
                "Check that the server runs and can be reached; the pool refills by itself once it can.";
            case SERVER_FULL, OTHER -> "Remove the cause; the pool refills by itself.";
        };
    }
}
