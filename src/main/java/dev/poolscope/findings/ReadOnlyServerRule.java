package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Finding.Severity;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The pool writes to a standby, as after a failover that left its connections where they were. */
final class ReadOnlyServerRule extends Rule {
    /** A pool that asks for a standby, or for read-only connections, is where it means to be. */
    private static final Pattern FOR_READS =
            Pattern.compile("(?i)[?&](?:readOnly=true|targetServerType=(?:prefer)?(?:secondary|slave))");

    private static final String LIFETIME = "their lifetime ends";

    ReadOnlyServerRule() {
        super(FindingKind.READ_ONLY_SERVER, Scope.ANY_POOL, Input.COUNTS, Input.SESSIONS);
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        if (pool.server().filter(ServerState::standby).isEmpty()) {
            return Optional.empty();
        }
        PoolSettings settings = pool.info().settings();
        // Without auto-commit, a pool rolls back after reads too.
        boolean rollbackTells = pool.info().knows(Setting.AUTO_COMMIT)
                && Boolean.parseBoolean(settings.text(Setting.AUTO_COMMIT))
                && !Boolean.parseBoolean(settings.text(Setting.READ_ONLY))
                && !FOR_READS.matcher(String.valueOf(pool.info().url())).find();
        List<ServerSession> own =
                pool.sessions().likely().isEmpty() && pool.info().user() != null
                        ? pool.sessions().possible()
                        : pool.sessions().likely();
        Set<SessionKey> keys = own.stream().map(ServerSession::key).collect(Collectors.toSet());
        SessionLog.Refusal refusal = pool.sessionLog().refusals().stream()
                .filter(one -> keys.contains(one.session().key()) && (one.isWrite() || rollbackTells))
                .findFirst()
                .orElse(null);
        if (refusal == null) {
            return Optional.empty();
        }
        boolean proven = pool.sessions().areProven(List.of(refusal.session()));
        String summary = "The pool is " + (proven ? "" : "likely ") + "connected to a read-only standby, where "
                + (refusal.isWrite()
                        ? "its writes fail."
                        : "its transactions are rolled back, as they are when a write fails.");
        List<ConnectionView> idle = pool.sessions().viewsOf(own).stream()
                .filter(view -> !view.inUse() && !view.isLikely())
                .toList();
        return advise(
                incident(pool, summary)
                        .remedy(
                                pool.observation().closable() && !idle.isEmpty(),
                                new Remedy.CloseConnections(Remedy.Closing.USELESS, Holders.refs(idle))),
                refusal,
                pool.info().keyOf(Setting.MAX_LIFETIME, LIFETIME));
    }

    static Optional<Finding> advise(Draft draft, SessionLog.Refusal refusal) {
        return advise(draft, refusal, LIFETIME);
    }

    private static Optional<Finding> advise(Draft draft, SessionLog.Refusal refusal, String lifetime) {
        return draft.severity(Severity.SERIOUS)
                .dueToServer(FindingKind.READ_ONLY_SERVER, "")
                .lastStatement(refusal.session())
                .advise(
                        BiggerPool.DOES_NOT_HELP,
                        "Replace the connections once the URL leads to the primary; a pool keeps them until " + lifetime
                                + ","
                                + " since they still pass its check. On PostgreSQL, list both hosts with targetServerType=primary.");
    }
}
