package dev.poolscope.budget;

import static dev.poolscope.budget.Fleets.URL;
import static dev.poolscope.budget.Fleets.attached;
import static dev.poolscope.budget.Fleets.budget;
import static dev.poolscope.budget.Fleets.fleet;
import static dev.poolscope.budget.Fleets.hosted;
import static dev.poolscope.budget.Fleets.server;
import static dev.poolscope.budget.UnseenDemandTest.demandOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.server.ServerState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FitTest {
    private static final Fit.Rules NO_SPARE = new Fit.Rules(Set.of(), 1, 0);

    @Test
    void aStarvedPoolGrowsOutOfWhatIdleOnesGiveUp() {
        ServerBudget budget = budget(server(24), hosted("busy", 10), hosted("quiet", 10), hosted("idle", 10));

        Map<String, Integer> sizes = sizes(Fit.of(
                budget,
                usage(Map.of(
                        "busy",
                        new Demand(12, 10, true),
                        "quiet",
                        new Demand(1, 3, false),
                        "idle",
                        new Demand(0, 0, false))),
                NO_SPARE));

        assertThat(sizes).containsEntry("busy", 20).containsEntry("quiet", 3).containsEntry("idle", 1);
    }

    @Test
    void withoutDemandTheLargerPoolNeverEndsSmaller() {
        ServerBudget budget = budget(server(3), hosted("a", 10), hosted("b", 20));

        assertThat(sizes(Fit.of(budget, usage(Map.of()), NO_SPARE)))
                .containsEntry("a", 1)
                .containsEntry("b", 2);
    }

    @Test
    void poolsThatFitAndAreNotStarvedAreLeftAlone() {
        Fit fit = Fit.of(
                budget(server(97), hosted("a", 10), hosted("b", 10)),
                usage(Map.of("a", new Demand(9, 10, false))),
                Fit.Rules.DEFAULT);

        assertThat(fit.changes()).isEmpty();
    }

    @Test
    void withNoDemandKnownTheSplitIsEqualAndSaysSo() {
        Fit fit = Fit.of(budget(server(12), hosted("a", 10), hosted("b", 10), hosted("c", 10)), Usage.NONE, NO_SPARE);

        assertThat(sizes(fit).values()).containsOnly(4);
        assertThat(fit.summary()).contains("No demand is known for 3 pools");
    }

    @Test
    void pinsAndFloorsThatCannotFitChangeNothing() {
        ServerBudget budget = budget(
                server(14),
                hosted("pinned", 10),
                hosted("floored", PoolSettings.DEFAULTS.withSize(10, 5), "main", URL, "app"));

        Fit fit = Fit.of(budget, Usage.NONE, new Fit.Rules(Set.of(PoolId.hosted("pinned")), 1, 0));

        assertThat(fit.changes()).isEmpty();
        assertThat(fit.problem())
                .startsWith(
                        "Pinned pools, floors and connections in use need 15 sessions, and the server has room for 14");
        assertThat(Fit.of(budget(server(1), hosted("a", 5), hosted("b", 5)), Usage.NONE, NO_SPARE)
                        .problem())
                .startsWith("One connection for each pool already makes 2");
    }

    @Test
    void besideAPoolOfUnknownSizeTheTotalDoesNotGrow() {
        ServerBudget budget =
                budget(server(97), hosted("busy", 10), hosted("idle", 10), attached("web", null, Double.NaN, 0));

        Fit fit = Fit.of(
                budget, usage(Map.of("busy", new Demand(30, 10, true), "idle", new Demand(0, 0, false))), NO_SPARE);

        assertThat(sizes(fit)).containsEntry("busy", 19).containsEntry("idle", 1);
    }

    @Test
    void aFitThatLeavesPoolsShortSaysSo() {
        PoolReading[] pools = {hosted("a", 10), hosted("b", 10)};
        Usage busy = usage(Map.of("a", new Demand(4, 8, false), "b", new Demand(0.1, 1, false)));

        assertThat(Fit.of(budget(server(12), pools), busy, NO_SPARE).isTight()).isFalse();
        assertThat(Fit.of(budget(server(4), pools), busy, NO_SPARE).summary()).contains("1 pool", "Callers may queue");
        assertThat(Fit.of(budget(server(2), pools), Usage.NONE, NO_SPARE).summary())
                .contains("2 pools", "Callers may queue");
    }

    @Test
    void noPoolIsCutBelowWhatIsInUse() {
        PoolReading leaking = new PoolReading(
                hosted("leaking", 10).info(),
                PoolReading.Phase.RUNNING,
                Sample.at(0).set(Metric.ACTIVE, 7).build(),
                null);

        assertThat(sizes(Fit.of(budget(server(9), leaking, hosted("b", 10)), Usage.NONE, NO_SPARE)))
                .containsEntry("leaking", 7)
                .containsEntry("b", 2);
        assertThat(Fit.of(budget(server(7), leaking, hosted("b", 10)), Usage.NONE, NO_SPARE)
                        .problem())
                .contains("in use need 8");
    }

    @Test
    void nothingGrowsIntoALimitThatIsOnlyTyped() {
        ServerBudget budget = Budget.of(fleet(server(12), List.of(hosted("busy", 10))), new WhatIf(0, 0, 497))
                .getFirst();

        assertThat(Fit.of(budget, usage(Map.of("busy", new Demand(30, 10, true))), NO_SPARE)
                        .changes())
                .isEmpty();
    }

    @Test
    void eachReplicaIsPaidFor() {
        FleetSnapshot fleet = fleet(server(81), List.of(attached("web0", "web", 20, 0)));

        assertThat(sizes(Fit.of(Budget.of(fleet, new WhatIf(3, 3, 0)).getFirst(), Usage.NONE, NO_SPARE)))
                .containsEntry("web", 13);
    }

    @Property(tries = 200, seed = "84")
    void aFitKeepsEveryLimitPinAndFloor(@ForAll long seed) {
        var random = new Random(seed);
        var pools = new ArrayList<PoolReading>();
        var demands = new HashMap<String, Demand>();
        var pinned = new HashSet<PoolId>();
        for (int n = random.nextInt(1, 30); n > 0; n--) {
            int maximum = random.nextInt(1, 30);
            pools.add(hosted(
                    "p" + n,
                    PoolSettings.DEFAULTS.withSize(maximum, random.nextInt(maximum + 1) / 3),
                    "main",
                    URL,
                    random.nextBoolean() ? "app" : "batch"));
            demands.put("p" + n, new Demand(random.nextDouble(40), random.nextInt(maximum + 1), random.nextBoolean()));
            if (random.nextInt(8) == 0) {
                pinned.add(PoolId.hosted("p" + n));
            }
        }
        ServerState server =
                server("main", random.nextInt(20, 600), Map.of("batch", random.nextInt(10, 200)), List.of());
        var whatIf = new WhatIf(random.nextInt(3), 0, 0);

        Fit fit =
                Fit.of(Budget.of(fleet(server, pools), whatIf).getFirst(), usage(demands), new Fit.Rules(pinned, 1, 5));

        List<PoolReading> resized = fit.sizes().stream()
                .map(size -> hosted(
                        size.line().name(),
                        PoolSettings.DEFAULTS.withSize(size.after(), 0),
                        "main",
                        URL,
                        Objects.requireNonNull(
                                size.line().logins().iterator().next().user())))
                .toList();
        assertThat(Budget.of(fleet(server, resized), whatIf).getFirst().fits()).isEqualTo(fit.problem() == null);
        assertThat(fit.sizes())
                .allMatch(size -> size.after() >= Math.max(1, size.line().minimumIdle()));
        assertThat(fit.changes())
                .noneMatch(size -> pinned.contains(size.line().pools().getFirst()));
    }

    @Test
    void demandCountsCallersWhoTimedOut() {
        Sample overloaded = full().set(Metric.BORROWS, 40)
                .set(Metric.RETURNS, 40)
                .set(Metric.TIMEOUTS, 20)
                .set(Metric.USAGE_MEAN, 100)
                .build();

        assertThat(demandOf(List.of(overloaded))).hasValue(new Demand(6, 4, true));
        Sample enlarged = full().set(Metric.MAX_SIZE, 12)
                .set(Metric.ACTIVE, 6)
                .set(Metric.WAITING, 0)
                .build();
        assertThat(demandOf(List.of(overloaded, enlarged))).hasValue(new Demand(6, 6, false));
    }

    @Test
    void momentsOfWaitingAreNotStarvation() {
        Sample queued = full().set(Metric.WAITING, 2).build();
        Sample calm = full().set(Metric.WAITING, 0).set(Metric.PEAK_WAITING, 5).build();
        Sample timedOut = full().set(Metric.WAITING, 2).set(Metric.TIMEOUTS, 1).build();

        assertThat(demandOf(List.of(queued, calm, queued)).map(Demand::starved)).hasValue(false);
        assertThat(demandOf(List.of(queued, calm, queued, queued)).map(Demand::starved))
                .hasValue(true);
        assertThat(demandOf(List.of(timedOut, calm, calm)).map(Demand::starved)).hasValue(true);
    }

    @Test
    void aPoolThatIsFullOfLeaksIsNotStarved() {
        Sample leaked = full().set(Metric.BORROWS, 0)
                .set(Metric.RETURNS, 0)
                .set(Metric.TIMEOUTS, 20)
                .build();

        assertThat(demandOf(List.of(leaked))).hasValue(new Demand(4, 4, false));
    }

    @Test
    void thePeakAddsPoolsUpOnlyWithinOneSample() {
        var history = new History();
        int[][] active = {{5, 1}, {1, 6}};
        for (int tick = 0; tick < 2; tick++) {
            history.append(
                    PoolId.hosted("a"),
                    Sample.at(1_000L * (tick + 1))
                            .set(Metric.ACTIVE, active[0][tick])
                            .build());
            history.append(
                    PoolId.hosted("b"),
                    Sample.at(1_000L * (tick + 1))
                            .set(Metric.ACTIVE, active[1][tick])
                            .build());
        }

        assertThat(Usage.of(budget(server(97), hosted("a", 10), hosted("b", 10)), history, 0, 3_000)
                        .peak())
                .hasValue(7);
    }

    private static Sample.Builder full() {
        return Sample.at(0)
                .set(Metric.ACTIVE, 4)
                .set(Metric.MAX_SIZE, 4)
                .set(Metric.WAITING, 30)
                .set(Metric.INTERVAL, 1_000);
    }

    private static Usage usage(Map<String, Demand> byName) {
        return new Usage(
                byName.entrySet().stream()
                        .collect(Collectors.toMap(entry -> PoolId.hosted(entry.getKey()), Map.Entry::getValue)),
                OptionalInt.empty());
    }

    private static Map<String, Integer> sizes(Fit fit) {
        return fit.sizes().stream().collect(Collectors.toMap(size -> size.line().name(), Fit.Size::after));
    }
}
