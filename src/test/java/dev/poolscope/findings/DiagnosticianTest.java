package dev.poolscope.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.Setting;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.util.Surface;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DiagnosticianTest {
    private static final Observation NUMBERS_ONLY =
            new Observation(null, "Numbers only.", true, false, null, "No file.");

    private final History history = new History();
    private final Diagnostician diagnostician = new Diagnostician(history, Surface.COMMAND_LINE);
    private final List<PoolId> lookedAt = new ArrayList<>();
    private FindingPolicy policy = FindingPolicy.DEFAULT;
    private Map<Metric, Double> further = Map.of();
    private @Nullable ServerState server;
    private @Nullable String url;
    private PoolSettings settings = PoolSettings.DEFAULTS;
    private long now = 1_700_000_000_000L;

    private PoolReading pool(String name, int size, int active, int waiting) {
        var info = new PoolInfo(
                new PoolId("app", name), SourceKind.METRICS, null, url, null, settings, Map.of(), Map.of());
        Sample.Builder sample = Sample.at(now)
                .set(Metric.ACTIVE, active)
                .set(Metric.IDLE, size - active)
                .set(Metric.WAITING, waiting)
                .set(Metric.TOTAL, size)
                .set(Metric.MAX_SIZE, size)
                .set(Metric.MIN_IDLE, size)
                .set(Metric.BORROWS, 100)
                .set(Metric.RETURNS, 100)
                .set(Metric.TIMEOUTS, 0)
                .set(Metric.INTERVAL, 1_000);
        further.forEach(sample::set);
        return new PoolReading(info, PoolReading.Phase.RUNNING, sample.build(), null);
    }

    private Diagnosis tick(List<PoolReading> pools) {
        var snapshot = new FleetSnapshot(now, pools, List.of(), List.of());
        pools.forEach(pool -> history.append(pool.id(), pool.sample()));
        lookedAt.clear();
        for (Diagnostician.Look look : diagnostician.choose(snapshot, now, policy)) {
            lookedAt.add(look.pool().id());
            diagnostician.examine(look.pool(), NUMBERS_ONLY, server, now, policy);
        }
        Diagnosis diagnosis = diagnostician.conclude(snapshot, now, policy);
        now += 1_000;
        return diagnosis;
    }

    /** A second for each character: callers queue at '#'. In the result a finding stands at '#'. */
    private String play(String queue) {
        return queue.chars()
                .mapToObj(second -> tick(List.of(pool("a", 5, 5, second == '#' ? 9 : 0)))
                                .findings()
                                .isEmpty()
                        ? "."
                        : "#")
                .collect(Collectors.joining());
    }

    @Test
    void briefQueuesRaiseNothing() {
        assertThat(play("....#....##.....#..#....##......")).doesNotContain("#");
    }

    @Test
    void aFindingStandsThroughLullsAndThenClears() {
        assertThat(play("....########..####...#####...............")).matches("\\.+#+\\.+");
    }

    @Test
    void aFindingThatComesInBurstsStandsThroughItsPauses() {
        assertThat(play(("########" + ".".repeat(22)).repeat(6) + ".".repeat(60)))
                .matches("\\.+#+\\.+#+\\.+");
    }

    @Test
    void aSourceThatMissesEveryOtherTickIsStillJudged() {
        Diagnosis last = Diagnosis.EMPTY;
        for (int second = 0; second < 12; second++) {
            PoolReading pool = pool("a", 5, 5, 9);
            last = tick(List.of(
                    second % 2 == 0
                            ? pool
                            : new PoolReading(
                                    pool.info(),
                                    PoolReading.Phase.STALE,
                                    Sample.at(now).build(),
                                    null)));
        }
        assertThat(last.findings()).extracting(Finding::kind).containsExactly(FindingKind.TOO_SMALL);
    }

    /** What stands after a full pool of 5 has had 9 waiting for some seconds, with these further numbers. */
    private List<String> after(int seconds, Map<Metric, Double> numbers) {
        further = numbers;
        return IntStream.range(0, seconds)
                .mapToObj(_ -> tick(List.of(pool("a", 5, 5, 9))))
                .toList()
                .getLast()
                .findings()
                .stream()
                .map(finding -> finding.kind().key() + ": " + finding.summary())
                .toList();
    }

    @Test
    void aStuckPoolIsCalledALeakOnlyOnceEveryOtherCauseIsRuledOut() {
        List<ServerSession> idle = IntStream.range(0, 5)
                .mapToObj(id -> new ServerSession(
                        new SessionKey(id, 0, 1),
                        "app",
                        "shop",
                        "",
                        null,
                        0,
                        ServerSession.State.IDLE,
                        null,
                        null,
                        List.of(),
                        60_000,
                        Double.NaN))
                .toList();
        var idleServer = new ServerState("main", "id", "PostgreSQL", null, idle, null, null, null);
        Map<Metric, Double> timingOut = Map.of(Metric.RETURNS, 0.0, Metric.TIMEOUTS, 1.0);

        server = idleServer;
        assertThat(after(8, Map.of(Metric.RETURNS, 0.0)))
                .singleElement()
                .asString()
                .startsWith("exhausted")
                .endsWith("a leak, or a pool deadlock.");
        server = null;
        assertThat(after(14, timingOut))
                .singleElement()
                .asString()
                .startsWith("exhausted")
                .endsWith("a leak, a lock or a long statement.");
        server = idleServer;
        assertThat(after(5, timingOut)).singleElement().asString().startsWith("leak");
    }

    @Test
    void timeoutsMeanTooSmallOnlyWhileNoBorrowLastsAsLongAsOne() {
        assertThat(after(8, Map.of(Metric.TIMEOUTS, 3.0, Metric.ACQUIRE_MAX, 500.0, Metric.USAGE_MAX, 60.0)))
                .singleElement()
                .asString()
                .startsWith("too-small");
        assertThat(after(8, Map.of(Metric.TIMEOUTS, 3.0, Metric.ACQUIRE_MAX, 500.0, Metric.USAGE_MAX, 510.0)))
                .singleElement()
                .asString()
                .startsWith("exhausted")
                .contains("too small, or in a deadlock");
    }

    @Test
    void meansRuleADeadlockOutWhereAllBorrowsOfAnIntervalAreShorterThanAWait() {
        assertThat(after(8, Map.of(Metric.TIMEOUTS, 3.0, Metric.ACQUIRE_MEAN, 25_000.0, Metric.USAGE_MEAN, 50.0)))
                .singleElement()
                .asString()
                .startsWith("too-small");
    }

    @Test
    void aNoteOnEveryPoolIsConfirmedInFullAndHoldsUpNoSuspect() {
        url = "jdbc:postgresql://db/shop";
        settings = PoolSettings.DEFAULTS.with(Setting.CONNECTION_TEST_QUERY, "select 1");
        IntFunction<Diagnosis> withQueueAt = suspect -> tick(IntStream.range(0, 400)
                .mapToObj(index -> pool("p" + index, 5, 5, index == suspect ? 9 : 0))
                .toList());

        Diagnosis complete = Stream.generate(() -> withQueueAt.apply(-1))
                .limit(20)
                .filter(diagnosis -> diagnosis.poolsPending() == 0)
                .findFirst()
                .orElseThrow();
        assertThat(complete.findings()).hasSize(400);
        assertThat(Stream.generate(() -> withQueueAt.apply(399))
                        .limit(7)
                        .toList()
                        .getLast()
                        .findings()
                        .getFirst()
                        .id())
                .isEqualTo("too-small:app/p399");
    }

    @Test
    void aSourceThatCountsNoTimeoutsCannotRuleADeadlockOut() {
        assertThat(after(8, Map.of(Metric.TIMEOUTS, Double.NaN)))
                .singleElement()
                .asString()
                .startsWith("exhausted");
    }

    @Test
    void theEvidenceOfABurstIsNotThatOfItsLull() {
        play("######");
        assertThat(IntStream.range(0, 2)
                        .mapToObj(_ -> tick(List.of(pool("a", 5, 0, 0))))
                        .toList()
                        .getLast()
                        .findings()
                        .getFirst()
                        .evidence()
                        .getFirst()
                        .text())
                .contains("active 5", "waiting 9");
    }

    @Test
    void aMutedFindingIsKeptApart() {
        policy = FindingPolicy.parse(Map.of(), List.of("too-small:app/a"));
        assertThat(play("########")).doesNotContain("#");
        assertThat(tick(List.of(pool("a", 5, 5, 9))).muted())
                .extracting(Finding::kind)
                .containsExactly(FindingKind.TOO_SMALL);
    }

    @Test
    void aPoolIsOversizedOnlyAfterALongQuietStretch() {
        policy = FindingPolicy.parse(Map.of("oversizedAfter", "20s"), List.of());
        further = Map.of(Metric.PEAK_ACTIVE, 3.0);
        Supplier<Diagnosis> second = () -> tick(List.of(pool("big", 50, 3, 0), pool("default", 10, 1, 0)));
        List<Diagnosis> seconds = Stream.generate(second).limit(30).toList();

        assertThat(seconds.get(15).findings()).isEmpty();
        assertThat(seconds.get(15).notChecked()).anyMatch(gap -> gap.kind() == FindingKind.OVERSIZED);
        assertThat(seconds.getLast().findings())
                .extracting(Finding::remedy)
                .containsExactly(new Remedy.Resize("Resize to 6", new PoolId("app", "big"), 6));
    }

    @Test
    void aCalmPoolIsLeftAloneUntilItChanges() {
        int looks = 0;
        for (int second = 0; second < 100; second++) {
            tick(List.of(pool("a", 5, second % 3, 0)));
            looks += lookedAt.size();
        }
        assertThat(looks).isEqualTo(1);
        tick(List.of(pool("a", 6, 1, 0)));
        assertThat(lookedAt).hasSize(1);
    }

    @Test
    void amongAThousandPoolsTheSuspectIsSeenAtOnceAndTheRestInTurn() {
        further = Map.of(Metric.USAGE_MEAN, 50.0);
        var everSeen = new HashSet<PoolId>();
        for (int second = 0; second < 45; second++) {
            Diagnosis diagnosis = tick(IntStream.range(0, 1_000)
                    .mapToObj(index -> pool("p" + index, 5, 5, index == 777 ? 9 : 0))
                    .toList());
            everSeen.addAll(lookedAt);
            assertThat(lookedAt).hasSizeLessThanOrEqualTo(second < 14 ? 130 : 4);
            if (second >= 4) {
                assertThat(diagnosis.findings()).extracting(Finding::subject).containsExactly("app/p777");
            }
        }
        assertThat(everSeen).hasSize(1_000);
    }
}
