package dev.poolscope.load;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.change.ChangeService;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.sizing.SizeGoal;
import dev.poolscope.sizing.SizePoint;
import dev.poolscope.sizing.SizeReport;
import dev.poolscope.sizing.SizeSearch;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.Workspace;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LoadServiceTest {
    private static final Login LOGIN = TestPostgres.shared().newDatabase();
    private static final Work SLEEPING = new Work.Scripts(Workload.readOnly(Loads.script("SELECT pg_sleep(0.02);")));
    private static final SizeSearch SEARCH = new SizeSearch(new SizeGoal.Throughput(0), 64, null);
    private static final PoolLoad.Listener DEAF = new PoolLoad.Listener() {};

    private static PoolLoad load(Workbench workbench, Work work) {
        return workbench.load().on(List.of(new Weighted<>("a", 1)), work, new Pace.Callers(1, Duration.ofMillis(5)));
    }

    private static long count(String what) {
        return TestPostgres.queryLong(LOGIN, "SELECT count(*) FROM " + what);
    }

    @Test
    void productionAsksAndReadOnlyRefusesAndStops() {
        try (Workbench workbench = Workbenches.started(LOGIN, pool("a", 1))) {
            Proposal<PoolLoad.Result> normal = load(workbench, SLEEPING).propose(Duration.ZERO, null, DEAF);
            assertThat(normal.consequences()).isEmpty();
            LoadService lab = workbench.load();
            CompletableFuture<Void> running = lab.start(normal, _ -> {});
            assertThatThrownBy(() -> lab.start(normal, _ -> {})).hasMessageContaining("stop it first");

            workbench.changes().applyEdit(new Change.SetMode(Mode.PRODUCTION));
            assertThat(load(workbench, SLEEPING)
                            .propose(Duration.ZERO, null, DEAF)
                            .consequences())
                    .singleElement()
                    .asString()
                    .contains("production");
            assertThat(workbench
                            .sizing()
                            .propose("a", SLEEPING, SEARCH, false, _ -> {})
                            .consequences())
                    .isNotEmpty();

            workbench.changes().applyEdit(new Change.SetMode(Mode.READ_ONLY));
            Soon.until(running::isDone);
            assertThatThrownBy(() -> load(workbench, SLEEPING).propose(Duration.ZERO, null, DEAF))
                    .hasMessage(ChangeService.READ_ONLY);
            assertThatThrownBy(() -> lab.start(normal, _ -> {})).hasMessage(ChangeService.READ_ONLY);
        }
    }

    @Test
    void aCancelledSearchLeavesThePoolAndTheServerAsTheyWere() {
        try (Workbench workbench = Workbenches.started(LOGIN, pool("a", 3))) {
            Workspace before = workbench.workspace().current();
            LoadService lab = workbench.load();
            var result = new AtomicReference<Optional<SizeReport>>();
            lab.start(
                            workbench.sizing().propose("a", SLEEPING, SEARCH, false, report -> {
                                if (!report.points().isEmpty()) {
                                    lab.stop();
                                }
                            }),
                            result::set)
                    .join();
            assertThat(result.get()).isEmpty();
            assertThat(workbench.workspace().current()).isEqualTo(before);
            Soon.until(() ->
                    count("pg_stat_activity WHERE application_name LIKE '%trial%' AND datname = current_database()")
                            == 0);
        }
    }

    @Test
    @Tag("slow")
    void aSearchStaysWithinHalfOfTheFreeSlotsOrAsks() {
        Login limited = TestPostgres.shared().newDatabase();
        TestPostgres.execute(TestPostgres.shared().admin(), "ALTER ROLE " + limited.user() + " CONNECTION LIMIT 5");
        try (Workbench workbench = Workbenches.open(limited, pool("a", 1))) {
            Soon.until(() -> workbench.load().target("a").allowance().equals(OptionalInt.of(2)));
            assertThat(workbench
                            .sizing()
                            .propose("a", SLEEPING, SEARCH, true, _ -> {})
                            .consequences())
                    .singleElement()
                    .asString()
                    .contains("4 free slots");
            Proposal<SizeReport> modest = workbench.sizing().propose("a", SLEEPING, SEARCH, false, _ -> {});
            assertThat(modest.consequences()).isEmpty();
            SizeReport report = modest.task().apply(new StopSignal());
            assertThat(report.points()).extracting(SizePoint::size).containsExactly(1, 2);
            assertThat(report.notes()).anyMatch(note -> note.contains("half of the server's free slots"));
        }
    }

    @Test
    @Tag("slow")
    void aSearchRecommendsNoSizeThatThePoolHasInUse() throws SQLException {
        try (Workbench workbench = Workbenches.started(LOGIN, pool("a", 3));
                Connection _ = workbench.registry().hosting().dataSource("a").getConnection()) {
            Soon.until(() -> Workbenches.latest(workbench, "a", Metric.ACTIVE) == 1);
            var work = new Work.Scripts(Workload.readOnly(Loads.script("\\sleep 60 ms")));
            var search = new SizeSearch(new SizeGoal.Throughput(1), 2, null);
            SizeReport report = workbench
                    .sizing()
                    .propose("a", work, search, false, _ -> {})
                    .task()
                    .apply(new StopSignal());
            assertThat(report.verdict().size()).isNull();
            assertThat(report.verdict().reason()).contains("1 connection in use now");
        }
    }

    @Test
    void aPoolThatDoesNotQueueRefusesAndThatIsNoError() {
        try (Workbench workbench = Workbenches.started(LOGIN, pool("a", 1, Setting.REFUSE_WHEN_FULL.key(), "true"));
                var run = LoadRun.start(
                        "test",
                        Workload.readOnly(Loads.script("\\sleep 1 s")),
                        workbench.registry().hosting().dataSource("a"),
                        new Pace.Callers(2, Duration.ZERO))) {
            Tally total = Loads.until(run, tally -> tally.refusals() > 0);
            assertThat(total.errors() + total.timeouts()).isZero();
        }
    }

    @Test
    void anErrorInTheWorkReachesWhoeverWaitsForIt() {
        try (Workbench workbench = Workbenches.open(LOGIN, pool("a", 1))) {
            var failing = new Proposal<Boolean>("Fail", "at once", List.of(), _ -> {
                throw new OutOfMemoryError();
            });
            assertThat(workbench.load().start(failing, _ -> {}))
                    .failsWithin(Duration.ofMinutes(1))
                    .withThrowableThat()
                    .withCauseInstanceOf(OutOfMemoryError.class);
        }
    }

    @Test
    void closingTheWorkbenchDropsTheTpcbSchema() {
        String schemas = "pg_namespace WHERE nspname LIKE 'poolscope_tpcb%'";
        try (Workbench workbench = Workbenches.open(LOGIN, pool("a", 1))) {
            Proposal<PoolLoad.Result> proposal =
                    load(workbench, new Work.Tpcb(1, false)).propose(Duration.ZERO, null, DEAF);
            assertThat(proposal.consequences()).singleElement().asString().contains("creates a schema");
            assertThat(count(schemas)).isZero();
            var _ = workbench.load().start(proposal, _ -> {});
            Soon.until(() -> workbench.load().perSecond() > 0);
            assertThat(count(schemas)).isOne();
        }
        assertThat(count(schemas)).isZero();
    }
}
