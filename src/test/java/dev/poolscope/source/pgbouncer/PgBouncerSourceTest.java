package dev.poolscope.source.pgbouncer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.Sample;
import dev.poolscope.server.Login;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.Resizing;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PgBouncerSourceTest {
    private final Login upstream = TestPostgres.shared().newDatabase();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final TestPgBouncer bouncer = keep(TestPgBouncer.start(upstream, "transaction", "default_pool_size = 1"));
    private final PgBouncerSource source = source(upstream.password());
    private final String pool = bouncer.database() + "/" + upstream.user();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        return resource;
    }

    private PgBouncerSource source(@Nullable Secret password) {
        String address = "pgbouncer://" + upstream.user() + "@127.0.0.1:" + bouncer.port();
        return keep(new PgBouncerSource("bouncer", address, Map.of(), () -> password, null));
    }

    private Connection client() throws SQLException {
        return keep(TestPostgres.connect(bouncer.login().withProperties(Map.of("prepareThreshold", "0"))));
    }

    private static long query(Connection client, String sql) {
        try (Statement statement = client.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static CompletableFuture<Long> later(Connection client, String sql) {
        return CompletableFuture.supplyAsync(() -> query(client, sql), Thread::startVirtualThread);
    }

    private Sample sample() {
        return source.poll().getFirst().sample();
    }

    private <T extends PoolFeature> T feature(Class<T> type) {
        source.poll();
        return source.capability(pool, type).orThrow();
    }

    private void editIni(String from, String to) throws IOException {
        Files.writeString(bouncer.ini(), Files.readString(bouncer.ini()).replace(from, to));
        TestPostgres.execute(bouncer.console(), "RELOAD");
    }

    @Test
    void tiesClientsToSessionsAndServesAWaiterByGrowing() throws SQLException {
        assertThat(source.poll().getFirst().phase()).isEqualTo(PoolReading.Phase.STOPPED);
        Connection holder = client();
        Connection waiter = client();
        holder.setAutoCommit(false);
        long pid = query(holder, "select pg_backend_pid()");
        long port = query(holder, "select inet_client_port()");
        CompletableFuture<Long> waiting = later(waiter, "select 1");
        await().until(() -> sample().get(Metric.WAITING) == 1);

        assertThat(sample().toString())
                .contains("active=1.0 idle=0.0 waiting=1.0 total=1.0 max_size=1.0")
                .doesNotContain("timeouts");
        ConnectionListing listing = feature(ConnectionListing.class);
        assertThat(listing.waiters(false)).hasSize(1);
        assertThat(listing.connections(false)).singleElement().satisfies(connection -> {
            assertThat(connection.claim()).isEqualTo(new SessionClaim(new SessionKey(pid, 0, 0), (int) port));
            assertThat(connection.holder()).isNotNull();
            assertThat(connection.ageMs()).isBetween(0.0, 60_000.0);
        });
        assertThat(source.capability(pool, ConnectionClosing.class).whyNot().isEmpty())
                .isEqualTo(bouncer.isAtLeast(24));

        Resizing resizing = feature(Resizing.class);
        assertThat(String.join(" ", resizing.sideEffects(3, 0))).contains("global", "RELOAD", "default_pool_size = 3");
        resizing.resize(3, 0);
        assertThat(waiting).succeedsWithin(Duration.ofSeconds(30));
        assertThat(resizing.size().maximum()).isEqualTo(3);
    }

    @Test
    void shrinksUnderAStandingQueueAndFailsNoClient() throws SQLException {
        query(client(), "select 1");
        Resizing resizing = feature(Resizing.class);
        resizing.resize(3, 0);
        var stop = new AtomicBoolean();
        var callers = new ArrayList<CompletableFuture<Void>>();
        for (int caller = 0; caller < 6; caller++) {
            Connection client = client();
            callers.add(CompletableFuture.runAsync(
                    () -> {
                        while (!stop.get()) {
                            query(client, "select 1 from pg_sleep(0.05)");
                        }
                    },
                    Thread::startVirtualThread));
        }
        Soon.until(() -> sample().get(Metric.ACTIVE) == 3);

        resizing.resize(1, 0);
        Soon.until(() -> resizing.size().total() == 1);
        stop.set(true);
        assertThat(callers).allSatisfy(caller -> assertThat(caller).succeedsWithin(Duration.ofSeconds(30)));
    }

    @Test
    void keepsWaitingOutOfUsageTime() throws SQLException {
        List<Connection> clients = List.of(client(), client(), client(), client());
        query(clients.getFirst(), "select 1");
        source.poll();
        long start = System.nanoTime();
        clients.stream()
                .map(client -> later(client, "select 1 from pg_sleep(0.1)"))
                .toList()
                .forEach(CompletableFuture::join);
        double elapsedMs = (System.nanoTime() - start) / 1e6;
        Sample sample = sample();

        assertThat(sample.get(Metric.BORROWS)).isEqualTo(4);
        // One server connection served all four in turn, so their usage fits into the time that passed.
        assertThat(sample.get(Metric.USAGE_MEAN)).isBetween(99.0, elapsedMs / 4);
        assertThat(sample.get(Metric.ACQUIRE_MEAN)).isPositive();
    }

    @Test
    void aTransactionThatSpansSamplesIsReturnedWhenItEnds() throws SQLException {
        Connection client = client();
        query(client, "select 1");
        source.poll();
        long start = System.nanoTime();
        client.setAutoCommit(false);
        query(client, "select 1 from pg_sleep(0.1)");
        Sample open = sample();
        client.commit();
        double elapsedMs = (System.nanoTime() - start) / 1e6;
        Sample ended = sample();

        assertThat(open.toString()).contains("borrows=1.0", "returns=0.0").doesNotContain("usage_mean");
        assertThat(ended.toString()).contains("borrows=0.0", "returns=1.0");
        assertThat(ended.get(Metric.USAGE_MEAN)).isBetween(99.0, elapsedMs);
    }

    @Test
    void anOwnSizeIsLeftToTheIniAndTheDefaultIsPutBack() throws Exception {
        editIni("dbname=", "pool_size=1 dbname=");
        query(client(), "select 1");

        assertThatThrownBy(() -> feature(Resizing.class).resize(4, 0)).hasMessageContaining("pool_size=4");
        assertThat(source.capability(pool, Resizing.class).whyNot()).isEmpty();
        source.poll();
        assertThat(source.capability(pool, Resizing.class).whyNot())
                .as("the default is 1 again")
                .isEmpty();

        editIni("pool_size=1 ", "pool_size=7 ");
        assertThat(sample().get(Metric.MAX_SIZE)).isEqualTo(7);
        assertThat(source.capability(pool, Resizing.class).whyNot().orElseThrow())
                .contains("[databases]");
    }

    @Test
    void pausesResumesReconnectsAndKills() throws SQLException {
        Connection client = client();
        long pid = query(client, "select pg_backend_pid()");
        assertThat(feature(PoolCommands.class).run("reconnect").verified()).isTrue();
        await().until(() -> query(client, "select pg_backend_pid()") != pid);

        assertThat(feature(PoolCommands.class).run("pause").verified()).isTrue();
        CompletableFuture<Long> held = later(client, "select 1");
        await().until(() -> sample().get(Metric.WAITING) == 1);
        assertThat(feature(PoolCommands.class).commands())
                .extracting(PoolCommands.Command::id)
                .contains("resume");
        assertThat(feature(PoolCommands.class).run("resume").verified()).isTrue();
        assertThat(held).succeedsWithin(Duration.ofSeconds(30));

        assertThat(feature(PoolCommands.class).run("kill").verified()).isTrue();
        assertThatThrownBy(() -> query(client, "select 1")).hasCauseInstanceOf(SQLException.class);
        PoolReading killed = source.poll().getFirst();
        assertThat(killed.info().details()).containsEntry("Paused", "yes");
        assertThat(killed.sample().has(Metric.BORROWS)).isFalse();
    }

    @Test
    void theWorstCaseCountsEveryUserInEveryDatabase() throws IOException {
        Files.writeString(
                bouncer.ini().resolveSibling("users.txt"),
                "\"a\" \"x\"\n\"b\" \"x\"\n\"c\" \"x\"\n",
                StandardOpenOption.APPEND);
        String server = " = host=127.0.0.1 port=" + TestPostgres.shared().port() + "\n";
        editIni("[pgbouncer]", "two-db" + server + "three" + server + "[pgbouncer]\nreserve_pool_size = 5");
        editIni("default_pool_size = 1", "default_pool_size = 295");
        source.poll();
        assertThat(source.pooler().orElseThrow().upstreams()).singleElement().satisfies(server400 -> {
            assertThat(server400.ceiling()).isEqualTo(2_700);
            assertThat(server400.explanation()).isEqualTo("3 databases × 3 users × (295 + 5 reserve) = 2,700");
        });
        assertThat(source.capability("two-db/*", PoolCommands.class)
                        .orThrow()
                        .run("pause")
                        .verified())
                .isTrue();

        editIni("[pgbouncer]", "[pgbouncer]\nmax_db_connections = 100");
        source.poll();
        assertThat(source.pooler().orElseThrow().upstreams().getFirst().ceiling())
                .isEqualTo(300);
    }

    @Test
    void saysWhyItCannotLogInOrChange() throws IOException {
        editIni("admin_users", "auth_type = md5\nstats_users");
        assertThatThrownBy(source(new Secret("hunter2"))::poll)
                .hasMessageContaining("refused the login")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(source(null)::poll).hasMessageContaining("set POOLSCOPE_PASSWORD");
        String name = source.poll().getFirst().id().name();
        assertThat(source.capability(name, Resizing.class).whyNot().orElseThrow())
                .contains("admin_users");

        String postgres = "pgbouncer://" + upstream.user() + "@127.0.0.1:"
                + TestPostgres.shared().port();
        assertThatThrownBy(keep(new PgBouncerSource("pg", postgres, Map.of(), upstream::password, null))::poll)
                .isInstanceOf(TargetException.class)
                .hasMessageContaining("not a PgBouncer");
        assertThatThrownBy(() -> new PgBouncerSource("x", "pgbouncer://127.0.0.1:1", Map.of(), () -> null, null))
                .isInstanceOf(BadInputException.class);
    }
}
