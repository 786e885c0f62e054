package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.pool.Metric;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerState;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The pool has room to grow, but its server has no slot for it. */
final class ServerFullRule extends Rule {
    ServerFullRule() {
        super(FindingKind.SERVER_FULL, Scope.TROUBLED_POOL, Input.CONNECT_CAUSE);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        Fault fault = pool.reading().fault();
        boolean serverIsFull = pool.sessions().freeSlots().orElse(1) == 0
                || pool.server()
                        .map(ServerState::fault)
                        .filter(ServerFullRule::isFull)
                        .isPresent();
        if (fault != null ? !isFull(fault) : !(serverIsFull && CannotConnectRule.failsToGrow(pool))) {
            return Optional.empty();
        }
        String summary = Double.isNaN(pool.now(Metric.TOTAL))
                ? "The server has no free slot, so the pool cannot start."
                : "The server has no free slot, so the pool is stuck at " + Wording.open(pool) + ".";
        Draft draft = incident(pool, summary).fact("Cause", fault == null ? "" : fault.message());
        draft.remedy(pool.server().isPresent(), new Remedy.OpenBudget("Open the budget"));
        return advise(draft, pool.server().orElse(null), pool.sessions().user());
    }

    /** {@code user} is spelled as the server does. */
    static Optional<Finding> advise(Draft draft, @Nullable ServerState server, @Nullable String user) {
        if (server != null) {
            describe(server, user, draft);
            draft.dueToServer(
                    FindingKind.SERVER_FULL, server.freeSlots(null, null).orElse(0) == 0 ? "" : String.valueOf(user));
        }
        return draft.advise(
                BiggerPool.MAKES_IT_WORSE,
                "Shrink the pools that hold idle sessions, end sessions that nobody needs, or raise the"
                        + " server's limit.");
    }

    private static boolean isFull(Fault fault) {
        return fault.kind() == Fault.Kind.SERVER_FULL;
    }

    private static void describe(ServerState server, @Nullable String user, Draft draft) {
        ServerLimits limits = server.limits();
        if (limits != null) {
            draft.fact(
                    "Server",
                    "%s of %d usable (%s)"
                            .formatted(
                                    Words.count(server.sessions().size(), "session"),
                                    limits.usable(),
                                    limits.explanation()));
            Integer own = user == null ? null : limits.perUser().get(user);
            draft.fact("Login", own == null ? "" : user + " may hold " + Words.count(own, "session"));
        }
        List<Map.Entry<String, Long>> holders = server.sessions().stream()
                .collect(Collectors.groupingBy(
                        session -> session.user() + ", " + session.application(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        draft.list("Slots held by", holders, holder -> holder.getKey() + ": " + holder.getValue());
    }
}
