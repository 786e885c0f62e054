package dev.poolscope.server.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.poolscope.demo.Programs;
import dev.poolscope.server.DriverError;
import dev.poolscope.server.ErrorCause;
import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerSession.State;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.source.host.SshTunnel;
import dev.poolscope.testing.LoopbackProxy;
import dev.poolscope.testing.Prerequisites;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMySql;
import dev.poolscope.testing.TestMySql.Kind;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.util.Fault;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the contract suite leaves out, on both servers. */
@Tag("slow")
class MySqlServerTest {
    private final Connector connector = new Connector();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private ServerLink link(Login login) {
        return keep(new ServerLink("main", () -> login, connector));
    }

    private Connection open(Login login, String... statements) throws SQLException {
        Connection connection = connector.open(login, "test");
        keep(() -> connection.abort(Runnable::run));
        for (String sql : statements) {
            Sql.execute(connection, sql);
        }
        return connection;
    }

    private static SessionKey keyOf(Connection connection) throws SQLException {
        return new MySqlDialect().identify(connection).key();
    }

    /** Gives how the statement failed, or null. */
    private static CompletableFuture<SQLException> inBackground(Connection connection, String sql) {
        return CompletableFuture.supplyAsync(
                () -> catchThrowableOfType(SQLException.class, () -> Sql.execute(connection, sql)),
                Thread::startVirtualThread);
    }

    /** A new session, at work on this statement. */
    private SessionKey running(Login login, String sql) throws SQLException {
        Connection connection = open(login);
        SessionKey key = keyOf(connection);
        var _ = inBackground(connection, sql);
        return key;
    }

    private static ServerSession await(ServerLink link, SessionKey key, Predicate<ServerSession> condition) {
        var found = new ArrayList<ServerSession>();
        Soon.asserted(() -> {
            List<ServerSession> now = link.read().sessions().stream()
                    .filter(session -> session.key().equals(key))
                    .toList();
            assertThat(now).anyMatch(condition);
            found.addAll(now);
        });
        return found.getFirst();
    }

    private static ServerSession blocked(ServerLink link, SessionKey key) {
        return await(link, key, session -> !session.blockers().isEmpty());
    }

    private Fault refusal(Login login) {
        return catchThrowableOfType(TargetException.class, () -> open(login)).fault();
    }

    @ParameterizedTest
    @EnumSource
    void aQueueForOneRowNamesItsHolderAlone(Kind kind) throws SQLException {
        TestMySql server = TestMySql.shared(kind);
        Login app = server.newDatabase();
        ServerLink link = link(server.newMonitor());
        SessionKey holder = keyOf(open(
                app,
                "create table t (n int primary key)",
                "insert into t values (1)",
                "begin",
                "select n from t lock in share mode"));
        SessionKey first = running(app, "update t set n = 2 where n = 1 and \"it's\" <> ''");
        ServerSession waiter = blocked(link, first);
        SessionKey second = running(app, "update t set n = 3 where n = 1");

        assertThat(waiter.blockers()).containsExactly(holder.id());
        assertThat(SqlForm.NORMALIZED.apply(waiter.sql())).isEqualTo("update t set n = ? where n = ? and ? <> ?");
        assertThat(blocked(link, second).blockers()).containsExactly(holder.id());
        ServerSession idle = await(link, holder, session -> session.transactionMs() > 1_000);
        assertThat(idle.state()).isEqualTo(State.IDLE_IN_TRANSACTION);
        assertThat(idle.transactionMs()).isLessThan(100_000);
        assertThat(idle.clientHost()).isEqualTo("127.0.0.1");
        assertThat(idle.database()).isEqualTo(app.user());
    }

    /** The blockers of an ALTER behind an open transaction, and of a query behind the ALTER. */
    private void assertMetadataQueue(TestMySql server, boolean namesHolder, boolean namesAlter) throws SQLException {
        Login app = server.newDatabase();
        ServerLink link = link(server.newMonitor());
        Connection holding = open(app, "create table t (n int)");
        SessionKey holder = keyOf(holding);
        Sql.execute(holding, "begin");
        Sql.execute(holding, "select n from t");
        SessionKey alter = running(app, "alter table t add m int");
        ServerSession waiting = blocked(link, alter);

        assertThat(waiting.waitEvent()).isEqualTo("Lock: table metadata");
        assertThat(waiting.blockers()).containsExactly(namesHolder ? holder.id() : ServerSession.UNNAMED_BLOCKER);
        assertThat(blocked(link, running(app, "select n from t")).blockers())
                .containsExactly(namesAlter ? alter.id() : ServerSession.UNNAMED_BLOCKER);
        assertThat(await(link, holder, _ -> true).sql()).isEqualTo(namesAlter ? "select n from t" : null);
    }

    @Test
    void mySqlNamesTheHoldersOfMetadataLocks() throws SQLException {
        assertMetadataQueue(TestMySql.shared(Kind.MYSQL), true, true);
    }

    @Test
    void mariaDbAsItComesShowsTheWaitAndBlamesNobody() throws SQLException {
        assertMetadataQueue(TestMySql.shared(Kind.MARIADB), false, false);
    }

    @Test
    void mariaDbNamesThemWithPerformanceSchema() throws SQLException {
        assertMetadataQueue(
                keep(TestMySql.startPrivate(
                        Kind.MARIADB,
                        "--performance-schema",
                        "--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON",
                        "--performance-schema-consumer-events-statements-current=ON")),
                true,
                true);
    }

    @Test
    void mariaDbNamesTheHolderWithItsPlugin() throws SQLException {
        Path plugins = Path.of(System.getenv().getOrDefault("MARIADB_PLUGINS", "/usr/lib/mysql/plugin"));
        Prerequisites.require(
                Files.exists(plugins.resolve("metadata_lock_info.so")), "metadata_lock_info is not in MARIADB_PLUGINS");
        TestMySql server = keep(TestMySql.startPrivate(Kind.MARIADB, "--plugin-dir=" + plugins));
        server.execute("install soname 'metadata_lock_info'");

        assertMetadataQueue(server, true, false);
    }

    @ParameterizedTest
    @EnumSource
    void withoutProcessItSeesAndEndsOnlyItsOwnAndTakesAGrantAtOnce(Kind kind) throws SQLException {
        TestMySql server = TestMySql.shared(kind);
        Login app = server.newDatabase();
        SessionKey own = keyOf(open(app));
        SessionKey other = keyOf(open(server.newDatabase()));
        ServerLink link = link(app);
        ServerState state = link.read();

        assertThat(state.sessions()).extracting(ServerSession::user).containsOnly(app.user());
        assertThat(await(link, own, session -> session.state() != State.ACTIVE).state())
                .isEqualTo(State.HIDDEN);
        assertThat(state.slotGaps().gaps()).hasSize(2);
        assertThatThrownBy(() -> link.kill(other)).hasMessageContainingAll("GRANT CONNECTION", app.user());
        assertThat(link.whyNotSignal(app.user())).isEmpty();
        assertThat(link.kill(own)).isTrue();

        server.execute(
                state.missingGrant(),
                state.signalGrant(),
                state.limits().unseen().getFirst().replaceFirst(".*(GRANT .*)\\.", "$1"));
        await(link, other, session -> session.state() == State.IDLE);
        assertThat(link.read().slotGaps().gaps()).isEmpty();
        assertThat(link.kill(other)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void theLimitsAreThoseThatTheServerEnforces(Kind kind) throws SQLException {
        TestMySql server = keep(
                TestMySql.startPrivate(kind, "--max-connections=12", "--max-user-connections=5", "--wait-timeout=600"));
        Login narrow = server.newDatabase();
        server.execute("alter user " + narrow.user() + " with max_user_connections 2");
        List<Login> logins = List.of(narrow, server.newDatabase(), server.newDatabase());
        ServerLink link = link(server.newMonitor());
        Soon.until(() -> link.read().sessions().size() == 1);

        var admitted = new ArrayList<Integer>();
        for (Login login : logins) {
            Soon.until(() -> link.read().sessions().stream().allMatch(session -> session.user() != null));
            int free = link.read().freeSlots(login.user(), null).orElseThrow();
            for (int i = 0; i < free; i++) {
                open(login);
            }
            admitted.add(free);
            assertThat(refusal(login).kind()).isEqualTo(Fault.Kind.SERVER_FULL);
            Soon.until(() -> link.read().sessions().size()
                    == 1 + admitted.stream().mapToInt(Integer::intValue).sum());
        }

        assertThat(admitted).containsExactly(2, 5, 4);
        assertThat(link.read().limits().idle().of(narrow.user(), null)).contains(Duration.ofMinutes(10));
        Connection admin = open(server.admin(), "set global read_only = 1");
        assertThat(link.read().freeSlots(null, null)).hasValue(0);
        Soon.until(() -> link.read().standby());
        assertThat(admin.isValid(10)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void afterARestartNothingHitsTheSessionThatHasTheOldId(Kind kind) throws SQLException {
        TestMySql server = keep(TestMySql.startPrivate(kind));
        ServerLink link = link(server.admin());
        for (int i = 0; i < 20; i++) {
            open(server.admin()).close();
        }
        var before = (MySqlConnection) open(server.admin());
        SessionKey old = keyOf(before);
        await(link, old, session -> session.stateMs() > 2_500);

        server.restart();
        link.read();
        Connection heir;
        do {
            heir = keep(TestPostgres.connect(server.plain(server.admin())));
        } while (heir.unwrap(org.mariadb.jdbc.Connection.class).getThreadId() < old.id());
        Connection busy = heir;
        var _ = inBackground(busy, "do sleep(300)");
        SessionKey now = new SessionKey(old.id(), 0, keyOf(open(server.admin())).birth());
        await(link, now, session -> "do sleep(300)".equals(session.sql()));

        assertThat(link.kill(old)).isFalse();
        assertThat(link.cancel(old)).isFalse();
        before.cancelCurrentQuery();
        ServerSession untouched =
                await(link, now, session -> session.stateMs() > 1_000 && "do sleep(300)".equals(session.sql()));
        assertThat(untouched.state()).isEqualTo(State.ACTIVE);
        assertThat(untouched.application()).isNull();
        assertThat(link.kill(now)).isTrue();
    }

    @Test
    void behindALoadBalancerACancelSparesTheOtherServersSession() throws Exception {
        TestMySql other = keep(TestMySql.startPrivate(Kind.MARIADB));
        TestMySql own = TestMySql.shared(Kind.MARIADB);
        other.execute("alter user admin@'127.0.0.1' identified by '"
                + own.admin().password().reveal() + "'");
        Login there = new Login(other.admin().url(), "admin", own.admin().password());
        LoopbackProxy balancer = keep(new LoopbackProxy(own.port()));
        for (int i = 0; i < 20; i++) {
            open(own.admin()).close();
        }
        var ours = (MySqlConnection) open(new Login(
                own.admin().url().replace(":" + own.port(), ":" + balancer.port()),
                own.admin().user(),
                own.admin().password()));
        Connection namesake = open(there);
        while (keyOf(namesake).id() < ours.getThreadId()) {
            namesake.close();
            namesake = open(there);
        }
        SessionKey key = keyOf(namesake);
        assertThat(key.id()).isEqualTo(ours.getThreadId());
        var _ = inBackground(namesake, "do sleep(300)");
        ServerLink link = link(there);
        await(link, key, session -> "do sleep(300)".equals(session.sql()));

        balancer.leadTo(other.port());
        ours.cancelCurrentQuery();

        assertThat(await(link, key, session -> session.stateMs() > 1_500).state())
                .isEqualTo(State.ACTIVE);
    }

    @Test
    void theSlotsThatUnseenSessionsHoldAreNotFree() throws SQLException {
        TestMySql server = keep(TestMySql.startPrivate(Kind.MARIADB, "--max-connections=12"));
        Login blind = server.newDatabase();
        for (int i = 0; i < 7; i++) {
            open(server.admin());
        }
        ServerLink link = link(blind);

        Soon.asserted(
                () -> assertThat(link.read().freeSlots(blind.user(), null)).hasValue(4));
    }

    @Test
    void aBastionCarriesTheLoginAndItsTls() throws IOException, SQLException {
        Login login = TestMySql.shared(Kind.MYSQL).newDatabase().withVia("ssh://app");
        TestSshd bastion = keep(TestSshd.start());
        TestSshd closed = keep(TestSshd.start("AllowTcpForwarding no"));

        try (Connection far = through(bastion).open(login, "far")) {
            assertThat(Sql.<String>one(far, "show status like 'Ssl_cipher'", row -> row.getString(2)))
                    .isNotEmpty();
        }
        assertThatThrownBy(() -> through(closed).open(login, "far")).hasMessageContaining("cannot reach");
    }

    private static Connector through(TestSshd sshd) {
        return new Connector(via -> new SshTunnel(via, new Secrets(sshd.env(), Prompt.NONE)));
    }

    @Test
    void cachingSha2WorksOverTlsAndNeverFetchesAKeyInTheClear() throws SQLException {
        TestMySql server = TestMySql.shared(Kind.MYSQL);
        Login login = server.newDatabase();
        assertThat(server.queryLong(
                        "select plugin = 'caching_sha2_password' from mysql.user where user = '" + login.user() + "'"))
                .isOne();

        assertThat(refusal(login.withProperties(Map.of("useSSL", "false"))).message())
                .contains("TLS", "serverRsaPublicKeyFile");
        assertThat(refusal(login.withProperties(Map.of("sslMode", "VERIFY_IDENTITY")))
                        .message())
                .contains("not trusted");
        assertThat(Sql.<String>one(open(login), "show status like 'Ssl_cipher'", row -> row.getString(2)))
                .isNotEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void refusalsAreNamed(Kind kind) throws IOException, SQLException {
        TestMySql server = TestMySql.shared(kind);
        Login login = server.newDatabase();
        String nobody = "127.0.0.1:" + Programs.freePort();

        assertThat(refusal(new Login(server.url("mysql"), login.user(), login.password()))
                        .kind())
                .isEqualTo(Fault.Kind.DENIED);
        assertThat(refusal(new Login(server.url("none"), "admin", server.admin().password()))
                        .message())
                .contains("Unknown database")
                .doesNotContain("conn=");
        assertThat(refusal(new Login("jdbc:mysql://" + nobody + "/a", "a", null))
                        .message())
                .startsWith("Nothing is listening");
        assertThat(open(new Login(
                                login.url().replace("//", "sequential://" + nobody + ","),
                                login.user(),
                                login.password()))
                        .isValid(10))
                .isTrue();
        if (kind == Kind.MARIADB) {
            assertThat(refusal(login.withProperties(Map.of("sslMode", "REQUIRED")))
                            .message())
                    .contains("TLS settings do not agree");
        }
        server.execute("alter user " + login.user() + " account lock");
        assertThat(refusal(login).message()).contains("refused user", "locked");
    }

    @ParameterizedTest
    @EnumSource
    void theDriversCancelStopsItsOwnStatement(Kind kind) throws Exception {
        Login login = TestMySql.shared(kind).newDatabase();
        var connection = (MySqlConnection) open(login, "create table t as select 1 as n");
        SessionKey key = keyOf(connection);
        CompletableFuture<SQLException> call = inBackground(connection, "select n from t where sleep(300)");
        await(link(login), key, session -> "Timeout: sleep".equals(session.waitEvent()));

        connection.cancelCurrentQuery();

        assertThat(call.get(40, TimeUnit.SECONDS).getErrorCode()).isEqualTo(1317);
        assertThat(keyOf(connection)).isEqualTo(key);
    }

    @ParameterizedTest
    @EnumSource
    void anAbortEndsARunningCallWithoutAnotherLogin(Kind kind) throws SQLException {
        TestMySql server = TestMySql.shared(kind);
        Login login = server.newDatabase();
        Connection connection = open(login);
        SessionKey key = keyOf(connection);
        CompletableFuture<SQLException> call = inBackground(connection, "do sleep(300)");
        ServerLink link = link(server.admin());
        await(link, key, session -> "Timeout: sleep".equals(session.waitEvent()));
        long lastId = keyOf(open(login)).id();

        connection.abort(Runnable::run);

        assertThat(DriverError.of(Vendor.MYSQL, call.join()).cause()).isEqualTo(ErrorCause.CONNECTION_LOST);
        assertThat(keyOf(open(login)).id()).isEqualTo(lastId + 1);
        link.kill(key);
    }
}
