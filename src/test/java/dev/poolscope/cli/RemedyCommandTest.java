package dev.poolscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.findings.Finding;
import dev.poolscope.findings.FindingKind;
import dev.poolscope.findings.Remedy;
import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RemedyCommandTest {
    private static final PoolId POOL = new PoolId("shop", "orders");
    private static final ServerSession BLOCKER = session(7, List.of());

    private static ServerSession session(long id, List<Long> blockers) {
        return new ServerSession(
                new SessionKey(id, 0, 1),
                "app",
                "shop",
                "",
                null,
                0,
                ServerSession.State.ACTIVE,
                null,
                null,
                blockers,
                0,
                0);
    }

    private static Optional<String> commandWith(ServerSession other) {
        var info = new PoolInfo(
                POOL,
                SourceKind.JMX,
                "main",
                "jdbc:postgresql://db/shop",
                "app",
                PoolSettings.DEFAULTS,
                Map.of(),
                Map.of());
        var pool = new PoolReading(info, PoolReading.Phase.RUNNING, Sample.at(0).build(), null);
        var server = new ServerState("main", "main", "PostgreSQL 15", null, List.of(BLOCKER, other), null, null, null);
        var target = new TargetOptions();
        target.target = "shop.yml";
        target.route = new RouteOptions();
        var lock = new Finding(
                FindingKind.LOCK_WAIT,
                POOL,
                "main",
                "",
                Finding.Severity.SERIOUS,
                0,
                "",
                List.of(),
                Finding.BiggerPool.DOES_NOT_HELP,
                "",
                new Remedy.EndSession("Kill", "main", BLOCKER.key()));
        return new RemedyCommand(target, new FleetSnapshot(0, List.of(pool), List.of(server), List.of())).of(lock);
    }

    @Test
    void aNameFromTheApplicationStaysTextInAShell() {
        assertThat(RemedyCommand.quoted("a b;$HOME`c`")).isEqualTo("'a b;$HOME`c`'");
        assertThat(RemedyCommand.quoted("it's")).isEqualTo("'it'\\''s'");
    }

    @Test
    void aSessionIsOfferedToBeKilledOnlyWhileItBlocks() {
        assertThat(commandWith(session(8, List.of(7L)))).hasValue("poolscope close shop.yml --pool orders --session 7");
        assertThat(commandWith(session(8, List.of()))).isEmpty();
    }

    @Test
    void theHeadingSaysWhatTheCommandDoes() {
        assertThat(RemedyCommand.heading(new Remedy.CancelQueries(List.of())))
                .contains("force-close", "not just cancel");
        assertThat(RemedyCommand.heading(new Remedy.EndSession("Kill", "main", BLOCKER.key())))
                .contains("kill");
    }
}
