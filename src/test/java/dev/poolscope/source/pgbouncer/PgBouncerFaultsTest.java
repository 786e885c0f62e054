package dev.poolscope.source.pgbouncer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.Login;
import dev.poolscope.server.Pooler;
import dev.poolscope.server.Vendor;
import dev.poolscope.testing.CliRun;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PgBouncerFaultsTest {
    private final Login upstream = TestPostgres.shared().newDatabase();
    private TestPgBouncer bouncer = TestPgBouncer.start(upstream, "transaction");

    @AfterEach
    void stop() {
        bouncer.close();
    }

    private String target() {
        return "pgbouncer://" + upstream.user() + "@127.0.0.1:" + bouncer.port();
    }

    private void editIni(String from, String to) throws IOException {
        Files.writeString(bouncer.ini(), Files.readString(bouncer.ini()).replace(from, to));
        TestPostgres.execute(bouncer.console(), "RELOAD");
    }

    private CliRun run(String... arguments) {
        return CliRun.of(Map.of("POOLSCOPE_PASSWORD", upstream.password().reveal()), arguments);
    }

    private CliRun budget(String query) {
        return run(
                "budget",
                target() + query,
                "--server",
                CliRun.urlOf(TestPostgres.shared().admin()));
    }

    private Pooler pooler() {
        try (var source = new PgBouncerSource("bouncer", target(), Map.of(), upstream::password, null)) {
            source.poll();
            return source.pooler().orElseThrow();
        }
    }

    private void switchToVersion24() {
        TestPgBouncer newer = TestPgBouncer.startVersion24(upstream, "transaction");
        bouncer.close();
        bouncer = newer;
    }

    @Test
    void anEntryWithItsOwnAuthUserIsBoundedOnlyByItsCap() throws IOException {
        assertThat(budget("").exit()).isZero();

        editIni("dbname=", "auth_user=" + upstream.user() + " dbname=");
        CliRun open = budget("");
        assertThat(open.exit()).as(open.toString()).isEqualTo(4);
        assertThat(open.out() + open.err()).contains("auth_user");

        editIni("dbname=", "max_db_connections=5000 dbname=");
        assertThat(budget("").exit()).isEqualTo(1);
        assertThat(pooler().upstreams().getFirst().ceiling()).isEqualTo(5_000);
    }

    @Test
    void withoutItsIniNoBoundCanBeShown(@TempDir Path folder) throws IOException {
        Path copy = Files.move(bouncer.ini(), folder.resolve("copy.ini"));

        assertThat(budget("").exit()).isEqualTo(4);
        assertThat(budget("?ini=" + copy).exit()).isZero();
        Files.writeString(copy, Files.readString(copy).replace("listen_port = ", "listen_port = 1"));
        assertThat(budget("?ini=" + copy).exit()).as("another PgBouncer's file").isEqualTo(4);
    }

    @Test
    void aFallbackEntryHasNoBound() throws IOException {
        editIni(
                "[pgbouncer]",
                "* = host=127.0.0.1 port=" + TestPostgres.shared().port() + "\n[pgbouncer]");

        assertThat(budget("").exit()).isEqualTo(4);
    }

    @Test
    void itsPoolsCountAgainstTheLimitsOfRoleAndDatabase() {
        assertThat(pooler().upstreams()).singleElement().satisfies(server -> {
            assertThat(server.byUser()).isEqualTo(Map.of(upstream.user(), 20));
            assertThat(server.byDatabase()).isEqualTo(Map.of(bouncer.database(), 20));
        });
    }

    @Test
    void aUsersOwnSizeIsNotTakenForTheNextUsers() throws IOException {
        switchToVersion24();
        Files.writeString(
                bouncer.ini().resolveSibling("users.txt"), "\"a\" \"x\"\n\"b\" \"x\"\n", StandardOpenOption.APPEND);
        editIni("[pgbouncer]", "[users]\na = pool_size=2\n[pgbouncer]");

        assertThat(pooler().upstreams().getFirst().byUser()).isEqualTo(Map.of("a", 2, "b", 20));
    }

    @Test
    void readsTheClientCapsAndCallsTheirRefusalFull() throws Exception {
        switchToVersion24();
        editIni("dbname=", "max_db_client_connections=1 dbname=");
        editIni("[pgbouncer]", "[users]\n" + upstream.user() + " = max_user_client_connections=7\n[pgbouncer]");

        try (Connection _ = TestPostgres.connect(bouncer.login())) {
            assertThat(pooler().clientCaps())
                    .contains(new Pooler.ClientCap(
                            Pooler.ClientCap.Kind.MAX_DB_CLIENT_CONNECTIONS, bouncer.database(), null, 1, 1))
                    .anyMatch(cap -> upstream.user().equals(cap.user()) && cap.limit() == 7);
            assertThatThrownBy(() -> TestPostgres.connect(bouncer.login()))
                    .matches(refused ->
                            DriverError.of(Vendor.POSTGRESQL, refused).cause().kind() == Fault.Kind.SERVER_FULL);
        }
    }

    @Test
    void closeDisconnectsOneClientAndEndsItsStatement() throws SQLException {
        switchToVersion24();
        String server = CliRun.urlOf(TestPostgres.shared().admin());
        String sleeping = "select count(*) from pg_stat_activity where wait_event = 'PgSleep' and usename = '"
                + upstream.user() + "'";
        try (Connection stuck = TestPostgres.connect(bouncer.login());
                Connection bystander = TestPostgres.connect(bouncer.login());
                Statement statement = bystander.createStatement()) {
            CompletableFuture<Void> cutOff = CompletableFuture.runAsync(
                    () -> assertThatThrownBy(() -> stuck.createStatement().execute("select pg_sleep(120)"))
                            .isInstanceOf(SQLException.class),
                    Thread::startVirtualThread);
            Soon.until(() -> TestPostgres.queryLong(TestPostgres.shared().admin(), sleeping) == 1);

            CliRun closed = run("close", target(), "--server", server, "--held-over", "1ms", "--yes");

            assertThat(closed.out()).as(closed.err()).contains("1 closed, 1 verified");
            cutOff.join();
            assertThat(TestPostgres.queryLong(TestPostgres.shared().admin(), sleeping))
                    .isZero();
            assertThat(statement.execute("select 1")).isTrue();
        }
    }

    /** Stands in for PgCat, whose console differs from PgBouncer's in its answer to SHOW VERSION. */
    @Test
    void anotherPoolersConsoleIsRefused() throws IOException {
        try (var front = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(() -> {
                while (!front.isClosed()) {
                    try (Socket client = front.accept();
                            var real = new Socket(InetAddress.getLoopbackAddress(), bouncer.port())) {
                        Thread.startVirtualThread(() -> renaming(real, client));
                        renaming(client, real);
                    } catch (IOException closed) {
                        // The test is over.
                    }
                }
            });
            CliRun budget = run(
                    "budget", "pgbouncer://" + upstream.user() + "@127.0.0.1:" + front.getLocalPort(), "--limit", "50");

            assertThat(budget.exit()).isNotZero();
            assertThat(budget.out() + budget.err()).contains("is PgCat", "not a PgBouncer");
        }
    }

    private static void renaming(Socket from, Socket to) {
        var buffer = new byte[65_536];
        try {
            for (int read; (read = from.getInputStream().read(buffer)) > 0; ) {
                String text = new String(buffer, 0, read, StandardCharsets.ISO_8859_1);
                to.getOutputStream()
                        .write(text.replace("PgBouncer 1", "PgCat 0.0.1").getBytes(StandardCharsets.ISO_8859_1));
            }
        } catch (IOException closed) {
            // One side has hung up.
        }
    }
}
