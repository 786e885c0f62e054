package dev.poolscope.budget;

import static dev.poolscope.budget.Fleets.URL;
import static dev.poolscope.budget.Fleets.attached;
import static dev.poolscope.budget.Fleets.budget;
import static dev.poolscope.budget.Fleets.fleet;
import static dev.poolscope.budget.Fleets.hosted;
import static dev.poolscope.budget.Fleets.server;
import static dev.poolscope.budget.Fleets.sessions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionTag;
import dev.poolscope.sizing.SizeLimit;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Verdict.Answer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private static final PoolSettings TEN = PoolSettings.DEFAULTS;

    @Test
    void eightyFourPoolsOfTenAreAddedUp() {
        List<PoolReading> pools = IntStream.range(0, 84)
                .mapToObj(n -> hosted("s" + n, TEN.withSize(10, 2), "main", URL, "app"))
                .toList();

        ServerBudget budget = Budget.of(fleet(server(497), pools)).getFirst();

        assertThat(budget.floor()).isEqualTo(168);
        assertThat(budget.summary())
                .isEqualTo("The pools may open 840 sessions, and the server admits 497: 343 too many.");
    }

    @Test
    void aDeployDoublesThreeReplicas() {
        List<PoolReading> pools = IntStream.range(0, 3)
                .boxed()
                .flatMap(n -> Stream.of(attached("web" + n, "web", 7, 0), attached("jobs" + n, "jobs", 10, 0)))
                .toList();
        FleetSnapshot fleet = fleet(server(81), pools);

        assertThat(Budget.of(fleet))
                .extracting(ServerBudget::ceiling, budget -> budget.verdict().answer())
                .containsExactly(tuple(51L, Answer.FINE));
        assertThat(Budget.of(fleet, new WhatIf(0, 3, 0)))
                .extracting(ServerBudget::ceiling, budget -> budget.verdict().answer())
                .containsExactly(tuple(102L, Answer.PROBLEM));
        assertThat(Budget.of(fleet, new WhatIf(2, 0, 0)).getFirst().ceiling()).isEqualTo(34);
    }

    @Test
    void twoNamesForOneServerShareItsLimit() {
        var fleet = new FleetSnapshot(
                0,
                List.of(
                        hosted("a", 60),
                        hosted("b", TEN.withSize(60, 0), "alias", "jdbc:postgresql://10.0.0.5/shop", "app")),
                List.of(server(97), server("alias", 97, Map.of(), List.of())),
                List.of());

        assertThat(Budget.of(fleet))
                .extracting(ServerBudget::ceiling, budget -> budget.verdict().answer())
                .containsExactly(tuple(120L, Answer.PROBLEM));
    }

    @Test
    void serversOutOfReachAreMatchedByAddressAndHeldToATypedLimit() {
        var down = new Fault(Fault.Kind.UNREACHABLE, "Down.");
        var fleet = new FleetSnapshot(
                0,
                List.of(
                        hosted("a", TEN, "one", "jdbc:postgresql://localhost/x", "app"),
                        hosted("b", TEN, "two", "jdbc:postgresql://127.0.0.1:5432/y", "app")),
                List.of(ServerState.failed("one", "one", down), ServerState.failed("two", "two", down)),
                List.of());

        assertThat(Budget.of(fleet))
                .extracting(ServerBudget::ceiling, budget -> budget.verdict().answer())
                .containsExactly(tuple(20L, Answer.COULD_NOT_TELL));
        assertThat(Budget.of(fleet, new WhatIf(0, 0, 20)).getFirst().verdict().answer())
                .isEqualTo(Answer.FINE);
        assertThat(Budget.of(fleet, new WhatIf(0, 0, 19)).getFirst().verdict().answer())
                .isEqualTo(Answer.PROBLEM);
    }

    @Test
    void onlySessionsOfNoKnownPoolAreTakenOffTheLimit() {
        List<ServerSession> sessions = Stream.of(
                        sessions(1, "dba", SessionTag.MONITOR),
                        sessions(4, "app", SessionTag.of("a")),
                        sessions(9, "web", "JDBC"))
                .flatMap(List::stream)
                .toList();

        ServerBudget budget =
                budget(server("main", 24, Map.of(), sessions), hosted("a", 10), attached("web", null, 10, 6));

        assertThat(budget.unclaimed()).hasValue(3);
        assertThat(budget.summary())
                .isEqualTo("The pools may open 20 sessions, Poolscope and others hold 4, and the server admits"
                        + " 24: 0 to spare.");
    }

    @Test
    void aUsersLimitCountsOnlyThatUsersPools() {
        ServerState server = server("main", 97, Map.of("app", 15), List.of());

        assertThat(budget(server, hosted("a", 10), hosted("b", 10)).usable()).hasValue(15);
        ServerBudget mixed = budget(server, hosted("a", 16), hosted("b", TEN, "main", URL, "other"));
        assertThat(mixed.usable()).hasValue(97);
        assertThat(mixed.summary()).endsWith("16 sessions, and user app admits 15: 1 too many.");
    }

    @Test
    void anUnknownMaximumOrSilentSourceIsNotTakenForZero() {
        assertThat(budget(server(97), hosted("a", 10), attached("web", null, Double.NaN, 0))
                        .verdict()
                        .answer())
                .isEqualTo(Answer.COULD_NOT_TELL);

        var silent = new SourceStatus(
                "checkout", SourceKind.METRICS, 0, new Fault(Fault.Kind.UNREACHABLE, "Down."), "main", null, List.of());
        var fleet = new FleetSnapshot(0, List.of(hosted("a", 10)), List.of(server(97)), List.of(silent));
        assertThat(Budget.of(fleet).getFirst().summary()).endsWith("checkout: Down.");
    }

    @Test
    void twoDatabasesOnOneMySqlHostAreOneBudget() {
        var fleet = new FleetSnapshot(
                0,
                List.of(
                        hosted("a", TEN, null, "jdbc:mysql://db/shop", "app"),
                        hosted("b", TEN, null, "jdbc:mysql://db:3306/stock?useSSL=true", "app")),
                List.of(),
                List.of());

        assertThat(Budget.of(fleet, new WhatIf(0, 0, 15)))
                .extracting(ServerBudget::ceiling, ServerBudget::fits)
                .containsExactly(tuple(20L, false));
    }

    @Test
    void aPoolWhoseLoginIsUnknownMayBeUnderAnyRolesLimit() {
        ServerBudget budget = budget(server("main", 97, Map.of("app", 12), List.of()), attached("web", null, 40, 0));

        assertThat(budget.fits()).isNull();
        assertThat(budget.summary()).contains("User app admits 12");
        assertThat(Fit.of(budget, Usage.NONE, Fit.Rules.DEFAULT).changes()).isEmpty();
    }

    @Test
    void theLimitOfARoleNamesItsPools() {
        ServerBudget budget = Fleets.budget(
                server("main", 100, Map.of("reports", 8), List.of()),
                hosted("orders", 20),
                hosted("monthly", TEN, "main", URL, "reports"));

        assertThat(budget.summary()).isEqualTo("monthly may open 10 sessions, and user reports admits 8: 2 too many.");
    }

    @Test
    void poolsBehindPgBouncerAreHeldToItsClientCaps() {
        var caps = List.of(
                new Pooler.ClientCap(Pooler.ClientCap.Kind.MAX_USER_CLIENT_CONNECTIONS, null, "app", 8, 1),
                new Pooler.ClientCap(Pooler.ClientCap.Kind.MAX_DB_CLIENT_CONNECTIONS, "stock", null, 1, 0));
        var fleet = new FleetSnapshot(
                0,
                List.of(hosted("a", TEN, null, "jdbc:postgresql://bouncer:6432/shop", "app")),
                List.of(),
                List.of(new SourceStatus(
                        "pgb",
                        SourceKind.PGBOUNCER,
                        1,
                        null,
                        null,
                        new Pooler("bouncer", 6432, 100, 1, caps, List.of()),
                        List.of())));

        assertThat(Budget.of(fleet).getFirst().summary()).endsWith("user app admits 8: 3 too many.");
    }

    @Test
    void pgBouncerCountsAgainstTheServerAndItsClientsAgainstPgBouncer() {
        var pooler = new Pooler(
                "bouncer",
                6432,
                100,
                5,
                List.of(),
                List.of(new Pooler.Upstream(URL, 2_700, 0, 0, "3 × 3 × 300", Map.of(), Map.of(), null)));
        var fleet = new FleetSnapshot(
                0,
                List.of(
                        hosted("behind", TEN.withSize(50, 0), null, "jdbc:postgresql://bouncer:6432/shop", "app"),
                        hosted("direct", 10)),
                List.of(server(400)),
                List.of(new SourceStatus("pgb", SourceKind.PGBOUNCER, 1, null, null, pooler, List.of())));

        assertThat(Budget.of(fleet))
                .extracting(
                        ServerBudget::name,
                        ServerBudget::ceiling,
                        budget -> budget.usable().orElseThrow(),
                        budget -> budget.verdict().answer())
                .containsExactly(tuple("main", 2_710L, 400, Answer.PROBLEM), tuple("pgb", 50L, 100, Answer.FINE));
        assertThat(Budget.of(fleet).getLast().summary()).contains("and PgBouncer admits 100");
        assertThat(SizeLimit.of(fleet.pools().getFirst().id(), fleet).subject()).isEqualTo("PgBouncer");
        assertThat(SizeLimit.of(fleet.pools().getLast().id(), fleet).subject()).isEqualTo("the server");
    }
}
