package dev.poolscope.server.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.change.Change;
import dev.poolscope.change.Outcome;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.pool.PoolId;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.testing.ChildJvm;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMySql;
import dev.poolscope.testing.TestMySql.Kind;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.SqlForm;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent in an application on each driver, old and current, with one host and with failover. */
@Tag("slow")
class MySqlDriversTest {
    private static final PoolId SHOP = new PoolId("app", "shop");

    @ParameterizedTest
    @CsvSource({
        "MYSQL, mysql-connector-j-26, jdbc:mysql://HOST",
        "MYSQL, mysql-connector-j-26, 'jdbc:mysql:loadbalance://address=(host=127.0.0.1)(port=PORT)'",
        "MARIADB, mysql-connector-j-8, jdbc:mysql://HOST",
        "MYSQL, mysql-connector-j-8, 'jdbc:mysql://HOST,HOST'",
        "MARIADB, mariadb-java-client-3.5, jdbc:mariadb://HOST",
        "MARIADB, mariadb-java-client-3.1, jdbc:mariadb:sequential://HOST"
    })
    void itsConnectionsAreProvenSampledAndForceClosed(Kind kind, String driver, String address) throws IOException {
        TestMySql server = TestMySql.shared(kind);
        Login login = server.newDatabase();
        server.execute(
                "create table " + login.user() + ".t (n int primary key, note text)",
                "insert into " + login.user() + ".t values (1, '')");
        String url = address.replace("HOST", "127.0.0.1:PORT").replace("PORT", "" + server.port()) + "/" + login.user();
        ChildJvm shop = start(driver, new Login(url, login.user(), login.password()));
        WorkbenchOptions options = Workbenches.options();
        Workspace workspace = Workspace.EMPTY
                .withServer(options.secrets().adopt(Workbenches.server(server.newMonitor())))
                .withSource(new SourceSpec("app", "pid:" + shop.process.pid(), Workbenches.SERVER, Map.of()));
        try (Workbench workbench = Workbench.open(workspace, options)) {
            workbench.connect();
            Soon.until(() -> workbench.registry().info(SHOP).isPresent());
            assertThat(JdbcUrl.parse(workbench
                                    .registry()
                                    .info(SHOP)
                                    .orElseThrow()
                                    .url())
                            .database())
                    .isEqualTo(login.user());
            shop.ask("lock");
            ConnectionView holder = await(workbench, view -> view.sessionIs(State.IDLE_IN_TRANSACTION));
            shop.ask("lock");
            ConnectionView waiter = await(workbench, ConnectionView::isBlocked);
            assertThat(waiter.session().blockers())
                    .containsExactly(holder.session().key().id());

            BorrowSampling sampling =
                    workbench.registry().capability(SHOP, BorrowSampling.class).orThrow();
            var samples = new ArrayList<BorrowSample>();
            Soon.asserted(() -> {
                samples.addAll(sampling.drainSamples());
                assertThat(samples)
                        .anyMatch(sample -> sample.ref().equals(holder.ref())
                                && !sample.inDriver()
                                && sample.transaction() == BorrowSample.Transaction.OPEN);
                assertThat(samples)
                        .anyMatch(sample -> sample.ref().equals(waiter.ref())
                                && sample.inDriver()
                                && "update t set note = ? where `n` = ? and ? <> ?".equals(sample.sql()));
            });
            assertThat(SqlForm.NORMALIZED.apply(waiter.session().sql()))
                    .isEqualTo("update t set note = ? where `n` = ? and ? <> ?");

            Outcome outcome = Workbenches.apply(workbench, new Change.ForceClose(List.of(waiter.ref(), holder.ref())));
            assertThat(outcome.isDone()).as(outcome.result()).isTrue();
            assertThat(server.queryLong(
                            "select count(*) from " + login.user() + ".t where note = '' for update nowait"))
                    .isOne();
        } finally {
            shop.kill();
        }
    }

    private static ConnectionView await(Workbench workbench, Predicate<ConnectionView> condition) {
        var found = new ArrayList<ConnectionView>();
        Soon.until(() -> found.addAll(workbench.registry().inspect(SHOP, false).views().stream()
                .filter(view -> view.provenSession().isPresent() && condition.test(view))
                .toList()));
        return found.getFirst();
    }

    private static ChildJvm start(String driver, Login login) throws IOException {
        String classPath;
        try (Stream<Path> copied = Files.list(Path.of("target", "test-application-jars"))) {
            classPath = Stream.concat(
                            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                    .map(Path::of),
                            copied)
                    .filter(entry -> entry.getFileName()
                            .toString()
                            .matches("test-classes|(HikariCP-7|slf4j-api|" + driver + ").*"))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
        var builder = new ProcessBuilder(
                TestShop.ownJava().toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classPath,
                MySqlShop.class.getName());
        builder.environment().put("SHOP_URL", CliRun.urlOf(login));
        var shop = new ChildJvm(builder);
        shop.nextAnswer();
        return shop;
    }
}
