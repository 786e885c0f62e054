package dev.poolscope.ui.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Target;
import dev.poolscope.app.Workbench;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.sessions.SessionSource;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.util.Moments;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ServerScreenTest extends WindowTest {
    private final TestPostgres postgres = TestPostgres.shared();
    private final Login login = postgres.newDatabase();

    private Connection client(String application) throws SQLException {
        return TestPostgres.connect(login.withProperties(Map.of("ApplicationName", application)));
    }

    @Test
    @Tag("smoke")
    void hostAndPortLeadToTheServerWhereARootBlockerIsKilledAfterAYes() throws Exception {
        TestPostgres.execute(login, "create table stock as select 1 as n");
        try (Connection holder = client("nightly-job");
                Connection blocked = client("checkout");
                Connection _ = TestPostgres.connect(postgres.admin())) {
            holder.createStatement().execute("begin; update stock set n = 2");
            var waiter = new FutureTask<>(() -> blocked.createStatement().executeUpdate("update stock set n = n + 3"));
            Threads.daemon("waiter").newThread(waiter).start();

            open(options -> Workbench.open(Workspace.EMPTY, options.every(Duration.ofMillis(200))));
            click("Connect a database");
            fill("Host", "127.0.0.1");
            fill("Port", String.valueOf(postgres.port()));
            fill("Database or service", JdbcUrl.parse(login.url()).database());
            fill("User", login.user());
            fill("Password", login.password().reveal());
            screenshot("connect-fields");
            click("Connect");
            see("GRANT pg_monitor TO " + login.user());
            see("nightly-job");
            assertThat(workbench().workspace().current().pools()).isEmpty();
            screenshot("server-hidden");

            click("Statements");
            see("update stock set n = n + ?");
            click("Blocking");
            see("blocks 1");
            choose("checkout", "Lock: transactionid");
            click("Go to blocker");
            see("update stock set n = 2");
            screenshot("server-blocking");
            click("Kill session");
            find("Kill");
            assertThat(waiter).isNotDone();
            click("Kill");
            assertThat(waiter.get(40, TimeUnit.SECONDS)).isEqualTo(1);
            assertThat(holder.isValid(10)).isFalse();
            see("Could not tell: none of the sessions in view waits");
        }
    }

    @Test
    void cancelQueryStopsTheStatementAndKeepsItsSession() throws Exception {
        try (Connection reports = client("reports")) {
            var query = new FutureTask<>(() -> reports.createStatement().execute("select pg_sleep(600)"));
            Threads.daemon("report").newThread(query).start();
            open(options ->
                    new Target(CliRun.urlOf(login), null).openWithoutPool(options.every(Duration.ofMillis(200))));
            click("Sessions");
            see("pg_sleep(600)");
            click("select pg_sleep(600)");
            click("Cancel query");
            find("Stop the query");
            assertThat(query).isNotDone();
            click("Stop the query");

            assertThatThrownBy(() -> query.get(40, TimeUnit.SECONDS)).hasMessageContaining("canceling statement");
            assertThat(reports.isValid(10)).isTrue();
        }
    }

    @Test
    void aUrlOpensOnTheServerWhoseSessionsNarrowToAClientAndExport() throws Exception {
        try (Connection _ = client("reports");
                Connection _ = client("billing")) {
            String url = CliRun.urlOf(login).replace("jdbc:postgresql:", "postgres:");
            open(options -> new Target(url, null).openWithoutPool(options.every(Duration.ofMillis(200))));
            choose("billing", "billing (" + login.user() + "@127.0.0.1)");
            click("Sessions");
            Soon.asserted(() ->
                    assertThat(visibleText()).contains("Belongs to", "billing").doesNotContain("reports"));
            click("Show all");
            see("reports");

            Path file = folder.resolve("sessions.csv");
            run("Server sessions as CSV…");
            click("Everything");
            fill("File", file.toString());
            click("#confirm");
            see("Wrote");
            assertThat(Files.readString(file)).contains(login.user() + ",billing,,,idle,1,");

            run("Server sessions as CSV…");
            click("Everything");
            var times = new ArrayList<Long>();
            SessionSource sessions = workbench().sessions();
            sessions.scan(sessions.servers().getFirst(), 0, Long.MAX_VALUE, sample -> times.add(sample.time()));
            see(Moments.format(times.getFirst()) + " to ");
        }
    }
}
