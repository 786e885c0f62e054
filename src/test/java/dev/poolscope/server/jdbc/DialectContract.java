package dev.poolscope.server.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every dialect must do against a live server. It needs one table of its own, which it drops again. */
abstract class DialectContract {
    private static final String TABLE = "poolscope_contract";

    final Connector connector = new Connector();
    private final List<Connection> opened = new ArrayList<>();
    Login login;
    Dialect dialect;
    ServerLink link;

    /** A login that may create a table, see sessions and end them. */
    abstract Login login();

    /** The same, for a driver that is used directly. */
    Login plainLogin() {
        return login;
    }

    /** A statement that runs until it is cancelled. */
    abstract String endlessQuery();

    abstract String currentSchemaQuery();

    @BeforeEach
    void createTable() {
        login = login();
        dialect = Dialect.forUrl(login.url());
        link = new ServerLink("main", () -> login, connector);
        TestPostgres.execute(
                plainLogin(), "create table " + TABLE + " (n integer)", "insert into " + TABLE + " values (0)");
    }

    @AfterEach
    void dropTable() throws SQLException {
        if (link != null) {
            for (Connection connection : opened) {
                connection.abort(Runnable::run);
                connection.close();
            }
            link.close();
            TestPostgres.execute(plainLogin(), "drop table " + TABLE);
        }
    }

    @Test
    void aConnectionIsFoundAmongTheSessionsUnderItsTag() throws SQLException {
        SessionKey key = keyOf(open());

        ServerSession session = awaitSession(key, found -> found.state() == ServerSession.State.IDLE);

        assertThat(key.birth()).isNotZero();
        assertThat(session.user()).isEqualToIgnoringCase(login.user());
        assertThat(session.application()).isEqualTo(isTagged() ? "poolscope:contract" : null);
    }

    boolean isTagged() {
        return true;
    }

    @Test
    void twoLinksToOneServerAgreeOnItsIdentity() {
        try (var other = new ServerLink("other", () -> login, connector)) {
            ServerState state = other.read();
            assertThat(state.fault()).isNull();
            assertThat(state.identity()).isEqualTo(link.read().identity()).isNotEqualTo("other");
            assertThat(state.product()).matches("\\w+ \\d.*");
        }
    }

    @Test
    void aWaiterNamesItsBlockerAndGoesOnOnceThatIsKilled() throws Exception {
        Connection holder = open();
        Connection waiter = open();
        SessionKey holderKey = keyOf(holder);
        SessionKey waiterKey = keyOf(waiter);
        holder.setAutoCommit(false);
        Sql.execute(holder, "update " + TABLE + " set n = n + 10");
        FutureTask<Boolean> update = inBackground(waiter, "update " + TABLE + " set n = n + 1");

        ServerSession blocked =
                awaitSession(waiterKey, session -> !session.blockers().isEmpty());
        assertThat(blocked.blockers()).containsExactly(holderKey.id());
        assertThat(blocked.waitEvent()).startsWith("Lock: ");
        awaitSession(holderKey, session -> session.state() == ServerSession.State.IDLE_IN_TRANSACTION);

        assertThat(link.kill(holderKey)).isTrue();
        assertThat(update.get(60, TimeUnit.SECONDS)).isTrue();
        assertThat(TestPostgres.queryLong(plainLogin(), "select n from " + TABLE))
                .isEqualTo(1);
    }

    @Test
    void cancelEndsTheStatementAndKeepsTheSession() throws Exception {
        Connection connection = open();
        SessionKey key = keyOf(connection);
        FutureTask<Boolean> query = inBackground(connection, endlessQuery());
        awaitSession(
                key,
                session -> session.state() == ServerSession.State.ACTIVE
                        && endlessQuery().equals(session.sql()));

        assertThat(link.cancel(key)).isTrue();

        assertThatThrownBy(() -> query.get(60, TimeUnit.SECONDS)).hasCauseInstanceOf(SQLException.class);
        assertThat(keyOf(connection)).isEqualTo(key);
    }

    @Test
    void aKillAimedAtAnEarlierSessionWithThatIdHitsNobody() throws SQLException {
        Connection connection = open();
        SessionKey key = keyOf(connection);

        assertThat(link.kill(new SessionKey(key.id(), key.instance(), key.birth() + 1)))
                .isFalse();

        assertThat(keyOf(connection)).isEqualTo(key);
    }

    @Test
    void closingRollsOpenWorkBack() throws SQLException {
        try (Connection connection = connector.open(login, "contract")) {
            connection.setAutoCommit(false);
            Sql.execute(connection, "update " + TABLE + " set n = 5");
        }
        assertThat(TestPostgres.queryLong(plainLogin(), "select n from " + TABLE))
                .isZero();
    }

    @Test
    void aListedSchemaCanBeChosenAndAMissingOneIsRefused() throws SQLException {
        Connection connection = open();
        SessionKey key = keyOf(connection);
        String schema = link.schemas().getLast();
        connection.setAutoCommit(false);

        dialect.useSchema(connection, schema);

        assertThat(connection.getAutoCommit()).isFalse();
        awaitSession(key, session -> session.state() == ServerSession.State.IDLE);
        connection.rollback();
        assertThat(Sql.<String>one(connection, currentSchemaQuery(), row -> row.getString(1)))
                .isEqualTo(schema);
        assertThatThrownBy(() -> dialect.useSchema(open(), "no\"such; schema"))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(dialect.classify(e, login).kind()).isEqualTo(Fault.Kind.BAD_ADDRESS));
    }

    @Test
    void aWrongPasswordIsABadLoginThatDoesNotShowIt() throws SQLException {
        var wrong = new Login(login.url(), login.user(), new Secret("not-the-password"));

        assertThatThrownBy(() -> connector.open(wrong, "contract")).isInstanceOfSatisfying(TargetException.class, e -> {
            assertThat(e.fault().kind()).isEqualTo(Fault.Kind.BAD_LOGIN);
            assertThat(e.getMessage()).doesNotContain("not-the-password").hasLineCount(1);
        });
        // A good login also resets Oracle's count of failures.
        assertThat(open().isValid(10)).isTrue();
    }

    Connection open() {
        Connection connection = connector.open(login, "contract");
        opened.add(connection);
        return connection;
    }

    SessionKey keyOf(Connection connection) throws SQLException {
        return Objects.requireNonNull(dialect.identify(connection)).key();
    }

    private ServerSession awaitSession(SessionKey key, Predicate<ServerSession> condition) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .until(
                        () -> new SessionClaim(key, 0)
                                .findIn(link.read().sessions())
                                .filter(condition),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static FutureTask<Boolean> inBackground(Connection connection, String sql) {
        var task = new FutureTask<>(() -> {
            Sql.execute(connection, sql);
            return true;
        });
        Threads.daemon("contract").newThread(task).start();
        return task;
    }
}
