package dev.poolscope.ui.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.server.Login;
import dev.poolscope.testing.TestMySql;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.util.Threads;
import dev.poolscope.workspace.Workspace;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MariaDbScreenTest extends WindowTest {
    private final TestMySql server = TestMySql.shared(TestMySql.Kind.MARIADB);

    private static FutureTask<Boolean> inBackground(Connection connection, String sql) {
        var task = new FutureTask<>(() -> connection.createStatement().execute(sql));
        Threads.daemon("waiter").newThread(task).start();
        return task;
    }

    @Test
    void theFormLeadsToTheBlockingTreeWhereTheHolderIsKilled() throws Exception {
        Login app = server.plain(server.newDatabase());
        Login monitor = server.newMonitor();
        TestPostgres.execute(app, "create table stock as select 1 as n", "create table prices as select 1 as n");
        try (Connection holder = TestPostgres.connect(app);
                Connection blocked = TestPostgres.connect(app);
                Connection altering = TestPostgres.connect(app)) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("update stock, prices set stock.n = 2");
            FutureTask<Boolean> update = inBackground(blocked, "update `stock` set n = n + 3");
            FutureTask<Boolean> alter = inBackground(altering, "alter table prices add m int");

            open(options -> Workbench.open(Workspace.EMPTY, options.every(Duration.ofMillis(200))));
            click("Connect a database");
            click("MySQL");
            fill("Host", "127.0.0.1");
            fill("Port", String.valueOf(server.port()));
            fill("User", monitor.user());
            fill("Password", monitor.password().reveal());
            screenshot("mariadb-connect");
            click("Connect");
            see("MariaDB 1");
            click("Statements");
            see("update `stock` set n = n + ?");
            screenshot("mariadb-statements");
            click("Blocking");
            choose("an unknown holder", "metadata_lock_info");
            screenshot("mariadb-blocking");
            choose("update `stock` set n = n + 3", "Lock: row");
            click("Go to blocker");
            click("Kill session");
            click("Kill");

            assertThat(update.get(40, TimeUnit.SECONDS)).isFalse();
            assertThat(alter.get(40, TimeUnit.SECONDS)).isFalse();
            assertThat(holder.isValid(10)).isFalse();
        }
    }
}
