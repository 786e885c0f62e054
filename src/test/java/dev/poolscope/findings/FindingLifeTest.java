package dev.poolscope.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Origin;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolReading.Phase;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.testing.FindingLog;
import dev.poolscope.util.Surface;
import dev.poolscope.util.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** When findings end, and what their remedies may do, on a clock of the test's own. */
class FindingLifeTest {
    private static final PoolId POOL = new PoolId("app", "orders");

    private final History history = new History();
    private final Diagnostician diagnostician = new Diagnostician(history, Surface.COMMAND_LINE);
    private long now = 1_700_000_000_000L;
    private int total = 5;
    private int replicas = 1;
    private @Nullable ServerState server;
    private Observation.@Nullable Listing listing;

    private PoolReading reading(PoolId id, Phase phase, int waiting) {
        var info = new PoolInfo(
                id,
                SourceKind.AGENT,
                server == null ? null : "main",
                null,
                "app",
                PoolSettings.DEFAULTS,
                Map.of(),
                Map.of());
        if (replicas > 1) {
            info = info.withOrigin(new Origin("shop", id.source(), new PoolId("shop", "orders")));
        }
        Sample.Builder sample = Sample.at(now);
        if (phase == Phase.RUNNING) {
            sample.set(Metric.ACTIVE, waiting > 0 ? total : 0)
                    .set(Metric.WAITING, waiting)
                    .set(Metric.TOTAL, total)
                    .set(Metric.MAX_SIZE, 5)
                    .set(Metric.RETURNS, 100)
                    .set(Metric.TIMEOUTS, 0)
                    .set(Metric.INTERVAL, 1_000);
        }
        return new PoolReading(info, phase, sample.build(), null);
    }

    private Diagnosis run(int seconds, Phase phase, int waiting) {
        Diagnosis last = Diagnosis.EMPTY;
        for (int second = 0; second < seconds; second++) {
            now += 1_000;
            var pools = new ArrayList<>(List.of(reading(POOL, phase, waiting)));
            IntStream.range(1, replicas)
                    .forEach(index -> pools.add(reading(new PoolId("app" + index, "orders"), phase, waiting)));
            var snapshot = new FleetSnapshot(now, pools, List.of(), List.of());
            pools.forEach(pool -> history.append(pool.id(), pool.sample()));
            for (var look : diagnostician.choose(snapshot, now, FindingPolicy.DEFAULT)) {
                var observation = new Observation(listing, "Not listed.", true, true, null, "No file.");
                diagnostician.examine(look.pool(), observation, server, now, FindingPolicy.DEFAULT);
            }
            last = diagnostician.conclude(snapshot, now, FindingPolicy.DEFAULT);
        }
        return last;
    }

    private void onOracle(int usable, Map<String, Integer> perUser, State... states) {
        List<ServerSession> sessions = IntStream.range(0, states.length)
                .mapToObj(id -> new ServerSession(
                        new SessionKey(id, 0, 1),
                        "APP",
                        "PDB1",
                        "",
                        null,
                        0,
                        states[id],
                        null,
                        null,
                        List.of(),
                        5,
                        Double.NaN))
                .toList();
        var limits = new ServerLimits(usable, "sessions", perUser, Map.of());
        server = new ServerState("main", "id", "Oracle 19.0", limits, sessions, null, null, null);
    }

    @Test
    void aFindingThatStandsThroughItsPausesEndsWhenTheLastCallerLeft() {
        run(8, Phase.RUNNING, 9);
        run(90, Phase.RUNNING, 0);
        run(8, Phase.RUNNING, 9);
        long lastWaiter = now;

        Diagnosis later = run(60, Phase.RUNNING, 0);

        assertThat(later.lastSeen().get("too-small:app/orders")).isBetween(lastWaiter - 2_000, lastWaiter);
        assertThat(later.assessments().get(POOL).finding()).isNull();
    }

    @Test
    void aSuspicionIsDroppedOnceAFindingExplainsItsPool() {
        Diagnosis queued = run(8, Phase.RUNNING, 9);
        var own = new Verdict.Gap(POOL.toString(), "Callers wait, and no cause was found.");
        var other = new Verdict.Gap("app/reports", own.reason());

        assertThat(queued.with(queued.findings(), List.of(own, other)).basis().suspicions())
                .containsExactly(other);
        assertThat(queued.with(List.of(), List.of(own)).basis().suspicions()).containsExactly(own);
    }

    @Test
    void noRemedyOutlivesItsProcess() {
        assertThat(run(8, Phase.RUNNING, 9).findings().getFirst().remedy()).isInstanceOf(Remedy.Resize.class);

        assertThat(run(1, Phase.STALE, 0).findings().getFirst().remedy()).isNull();
        Diagnosis later = run(10, Phase.STALE, 0);
        assertThat(later.findings()).isEmpty();
        assertThat(later.verdict().isFine()).isFalse();
    }

    @Test
    void theSizeOfferedFitsTheServerWhenEveryReplicaTakesIt() {
        replicas = 4;
        onOracle(29, Map.of(), IntStream.range(0, 20).mapToObj(_ -> State.IDLE).toArray(State[]::new));

        assertThat(run(8, Phase.RUNNING, 9).findings())
                .hasSize(1)
                .allSatisfy(finding -> assertThat(finding.replicas()).hasSize(4))
                .allSatisfy(finding -> assertThat(finding.remedy())
                        .isInstanceOfSatisfying(
                                Remedy.ResizeReplicas.class,
                                resize -> assertThat(resize.replicas().size() * resize.maximum())
                                        .isBetween(21, 29)));
    }

    @Test
    void anOracleLoginAtItsLimitIsNamedWhateverItsCase() {
        total = 2;
        onOracle(100, Map.of("APP", 2), State.ACTIVE, State.ACTIVE);

        Finding finding = run(8, Phase.RUNNING, 9).findings().getFirst();

        assertThat(finding.kind()).isEqualTo(FindingKind.SERVER_FULL);
        assertThat(FindingLog.text(finding)).contains("APP may hold 2 sessions");
    }

    @Test
    void aKilledOrSnipedSessionIsADeadConnection() {
        total = 2;
        onOracle(100, Map.of(), State.IDLE, State.ENDING);
        listing = new Observation.Listing(
                IntStream.range(0, 2)
                        .mapToObj(id -> new PooledConnection(
                                new BorrowRef(POOL, "c" + id, 0),
                                false,
                                60_000,
                                Double.NaN,
                                false,
                                false,
                                null,
                                List.of(),
                                new SessionClaim(new SessionKey(id, 0, 1), 0)))
                        .toList(),
                List.of());

        assertThat(run(8, Phase.RUNNING, 0).findings())
                .extracting(Finding::summary)
                .containsExactly("The pool counts 2 connections, but the server has a session for only 1.");
    }
}
