package dev.poolscope.server.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.poolscope.app.Workbench;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.load.Loads;
import dev.poolscope.load.Tally;
import dev.poolscope.load.Workload;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Login;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMySql;
import dev.poolscope.testing.TestMySql.Kind;
import dev.poolscope.testing.Workbenches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Hosted pools and the commands, on both servers. */
@Tag("slow")
class MySqlPoolsTest {
    private static final PoolId ORDERS = PoolId.hosted("orders");

    @TempDir
    Path folder;

    private static Login withTable(TestMySql server, Login login) {
        String in = login.user() + ".";
        server.execute(
                "create table " + in + "t (n int primary key, `update` varchar(20))",
                "insert into " + in + "t values (1, 'a\\\\')",
                "create table " + in + "untransactional (n int) engine = MyISAM",
                "create function " + in
                        + "bump() returns int deterministic begin insert into untransactional values (1); return 1; end",
                "create view " + in + "bumping as select " + in + "bump() as n");
        return login;
    }

    @ParameterizedTest
    @EnumSource
    void aForceCloseIsVerifiedEvenWithNoGrant(Kind kind) throws SQLException {
        TestMySql server = TestMySql.shared(kind);
        Login login = withTable(server, server.newDatabase());
        try (Workbench workbench = Workbenches.started(login, Workbenches.pool("orders", 2))) {
            Connection leaked =
                    workbench.registry().hosting().dataSource("orders").getConnection();
            BorrowSampling sampling = workbench
                    .registry()
                    .capability(ORDERS, BorrowSampling.class)
                    .orThrow();
            leaked.setAutoCommit(false);
            for (int i = 0; i < 3; i++) {
                Sql.execute(leaked, "update t set `update` = \"b\"");
            }
            Soon.asserted(() -> assertThat(sampling.drainSamples()).anySatisfy(sample -> {
                assertThat(sample.transaction()).isEqualTo(BorrowSample.Transaction.OPEN);
                assertThat(sample.sql()).isEqualTo("update t set `update` = 'b'");
                assertThat(sample.executions()).isEqualTo(3);
            }));
            ConnectionView view = workbench.registry().inspect(ORDERS, false).views().stream()
                    .filter(ConnectionView::inUse)
                    .findFirst()
                    .orElseThrow();

            Outcome outcome = Workbenches.apply(workbench, new Change.ForceClose(List.of(view.ref())));

            assertThat(outcome.isDone()).as(outcome.result()).isTrue();
            assertThat(server.queryLong("select count(*) from information_schema.processlist where id = "
                            + view.session().key().id()))
                    .isZero();
            assertThat(server.queryLong("select count(*) from " + login.user() + ".t where `update` = 'b' for update"))
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theServerItselfRefusesWritesAndDdlUntilALoadMayWrite(Kind kind) throws SQLException {
        TestMySql server = TestMySql.shared(kind);
        Login login = withTable(server, server.newDatabase());
        try (Workbench workbench = Workbenches.started(login, Workbenches.pool("orders", 1))) {
            var pool = workbench.registry().hosting().dataSource("orders");
            Tally read = Loads.once(Workload.readOnly(Loads.script("""
                    BEGIN ISOLATION LEVEL READ COMMITTED;
                    SELECT `update` AS text FROM t \\gset
                    SELECT count(*) AS found FROM t WHERE `update` = ':text' AND '#' <> "--" \\gset
                    END;
                    \\set checked 1 / :found
                    """)), pool);
            assertThat(read.causes()).isEmpty();

            try (Connection guarded = pool.getConnection()) {
                for (String sql : List.of(
                        "drop table t",
                        "truncate table t",
                        "create table u (n int)",
                        "alter table t add m int",
                        "delete from t",
                        "insert into untransactional values (1)",
                        "select * from bumping")) {
                    SQLException refusal = catchThrowableOfType(SQLException.class, () -> Sql.execute(guarded, sql));
                    assertThat((Throwable) refusal).as(sql).isNotNull();
                    assertThat(DriverError.of(Vendor.MYSQL, refusal).cause())
                            .as(sql)
                            .isEqualTo(ErrorCause.WRITE_WHILE_READ_ONLY);
                }
            }

            assertThat(Loads.once(Workload.writing(Loads.script("INSERT INTO t VALUES (2, '');")), pool)
                            .causes())
                    .isEmpty();
            assertThat(server.queryLong("select count(*) from " + login.user() + ".t"))
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatAReadOnlySessionWouldLetThroughIsRefusedBeforeItRuns(Kind kind) {
        TestMySql server = TestMySql.shared(kind);
        try (Workbench workbench =
                Workbenches.started(withTable(server, server.newDatabase()), Workbenches.pool("orders", 1))) {
            Map.of(
                            "SELECT get_lock('a', 0)", "get_lock()",
                            "SELECT `BUMP` ()", "bump(), which is stored code",
                            "SELECT * FROM bumping", "bump(), which is stored code",
                            "SELECT 1 /*! INTO @a */", "/*! comment",
                            "SELECT 1 /* /* */ INTO @a -- */", "INTO",
                            "SELECT 1 --1 INTO @a", "INTO",
                            "SELECT 1 # '\n INTO @a -- '", "INTO",
                            "SET LOCAL tx_read_only = 0", "SET would stay",
                            "SELECT n FROM t LOCK IN SHARE MODE", "locks rows")
                    .forEach((sql, reason) -> assertThat(Loads.once(
                                            Workload.readOnly(Loads.script(sql + "\n;")),
                                            workbench.registry().hosting().dataSource("orders"))
                                    .causes())
                            .as(sql)
                            .singleElement()
                            .satisfies(cause ->
                                    assertThat(cause.failure().message()).contains(reason, "read-only")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void loadAndTpcbRunFromTheCommandLine(Kind kind) {
        TestMySql server = TestMySql.shared(kind);
        String url = CliRun.urlOf(server.admin());

        for (CliRun run : List.of(
                CliRun.of(
                        "load",
                        url,
                        "-b",
                        "short",
                        "-b",
                        "catalog",
                        "--duration",
                        "1s",
                        "--warmup",
                        "0",
                        "--size",
                        "2"),
                CliRun.of(
                        "load",
                        url,
                        "-b",
                        "tpcb",
                        "-s",
                        "1",
                        "--duration",
                        "1s",
                        "--warmup",
                        "0",
                        "--size",
                        "2",
                        "--yes"))) {
            assertThat(run.exit()).as(run.out() + run.err()).isZero();
        }
        assertThat(server.queryLong(
                        "select count(*) from information_schema.schemata where schema_name like 'poolscope_tpcb%'"))
                .isZero();
    }

    @ParameterizedTest
    @EnumSource
    void theSizeSearchMeasuresSizes(Kind kind) {
        CliRun run = CliRun.of(
                "tune",
                CliRun.urlOf(TestMySql.shared(kind).admin()),
                "-b",
                "short",
                "-c",
                "4",
                "--max-size",
                "4",
                "--time",
                "10s",
                "--json");

        assertThat(run.json().path("points").valueStream())
                .hasSizeGreaterThan(1)
                .allSatisfy(point -> {
                    assertThat(point.path("transactions").asLong()).isPositive();
                    assertThat(point.path("failures").asLong()).isZero();
                });
    }

    @ParameterizedTest
    @EnumSource
    void anImportedPoolIsBudgetedAndItsLifetimeChecked(Kind kind) throws IOException {
        try (TestMySql server = TestMySql.startPrivate(kind, "--max-connections=30", "--wait-timeout=60")) {
            Login blind = server.newDatabase();
            Login monitor = server.newMonitor();

            assertThat(run("budget", blind, 5).out()).contains(": could not tell.", "GRANT PROCESS");
            assertThat(run("budget", blind, 40).out()).contains(": over budget.");
            assertThat(run("budget", monitor, 5).out()).contains(": fits.", "admits 30");
            assertThat(run("watch", monitor, 5, "--duration", "6s").out()).contains("maxLifetime");
        }
    }

    private CliRun run(String command, Login login, int size, String... more) throws IOException {
        Path own = Files.createTempDirectory(folder, "app");
        Path workspace = own.resolve("workspace.yml");
        Path file = Files.writeString(
                own.resolve("application.properties"), """
                spring.datasource.url=%s?serverTimezone=UTC&characterEncoding=utf8&autoReconnect=true
                spring.datasource.username=%s
                spring.datasource.password=${DB_PASSWORD}
                spring.datasource.hikari.maximum-pool-size=%d
                """.formatted(login.url(), login.user(), size));
        Map<String, String> env = Map.of("DB_PASSWORD", login.password().reveal());
        CliRun imported = CliRun.of(env, "import", file.toString(), "-o", workspace.toString());
        assertThat(imported.exit()).as(imported.err()).isZero();
        return CliRun.of(
                env,
                Stream.concat(Stream.of(command, workspace.toString()), Stream.of(more))
                        .toArray(String[]::new));
    }
}
