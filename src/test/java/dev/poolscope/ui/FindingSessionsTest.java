package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Target;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.server.Login;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Map;
import javafx.scene.control.TextField;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** From a database login alone to the sessions of an application's pool. */
@Tag("slow")
class FindingSessionsTest extends WindowTest {
    private final TestPostgres postgres = TestPostgres.shared();
    private final Login login = postgres.newDatabase();

    @Test
    void aUsersOwnLimitShowsWhileTheServerHasRoom() throws Exception {
        TestPostgres.execute(postgres.admin(), "alter role " + login.user() + " connection limit 1");
        String url = CliRun.urlOf(postgres.admin());
        try (Connection _ = DriverManager.getConnection(
                login.url(), login.user(), login.password().reveal())) {
            assertThat(CliRun.of("sessions", url).out()).contains("User " + login.user() + ": 1 of its 1.");
            assertThat(CliRun.of("sessions", url, "--json").json().at("/servers/0/limits"))
                    .anyMatch(use -> use.path("name").asString().equals(login.user())
                            && use.path("limit").asInt() == 1);

            open(options -> new Target(url, null).open(options));
            click("Server");
            see(": 1 of 1");
            screenshot("own-limit");
        }
    }

    @Test
    void aFarPoolBehindItsOwnHostsPgBouncerLeadsToThatConsole() throws Exception {
        try (TestSshd sshd = TestSshd.start();
                TestPgBouncer bouncer = TestPgBouncer.start(login, "transaction");
                TestStore store = TestStore.jdbc(
                        new Login(bouncer.login().url() + "?prepareThreshold=0", login.user(), login.password()),
                        17,
                        Map.of("maximumPoolSize", 2));
                Traffic _ = store.traffic(1, 1, _ -> "POST /stocktake?product=1&millis=200000")) {
            var context = open(new Target(CliRun.urlOf(postgres.admin(login)), null)
                    .open(WorkbenchOptions.of(new Secrets(sshd.env(), Prompt.NONE))));
            click("Server");
            click("Attach to an application…");
            fill("Target or filter", "ssh://app/" + store.pid());
            click("#confirm");
            untilNoSheet();
            see("goes through PgBouncer");
            choose("Connections", "A pooler hides which session");
            screenshot("behind-pgbouncer");

            click("Attach to its PgBouncer…");
            var via = (TextField) find("Via ssh bastion");
            assertThat(fromFx(() -> via.getText())).isEqualTo("ssh://app");
            fill("User", login.user());
            fill("Password", login.password().reveal());
            screenshot("its-pgbouncer");
            click("#confirm");
            untilNoSheet();

            onFx(() -> context.showPool(context.snapshot().pools().stream()
                    .map(PoolReading::id)
                    .filter(id -> id.name().equals(TestStore.POOL))
                    .findFirst()
                    .orElseThrow()));
            see("Behind PgBouncer, a connection has a session only");
            see("idle in transaction");
            assertThat(visibleText()).doesNotContain("A pooler hides");
        }
    }
}
