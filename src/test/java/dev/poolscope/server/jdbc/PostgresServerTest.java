package dev.poolscope.server.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.poolscope.server.Login;
import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to PostgreSQL: grants, limits, PgBouncer, and a server that is full, frozen or stopped. */
class PostgresServerTest {
    private final Connector connector = new Connector();

    @Test
    void behindPgBouncerNoSessionIsClaimedAndNoSchemaIsSet() throws SQLException {
        Login direct = TestPostgres.shared().newDatabase();
        try (var bouncer = TestPgBouncer.start(direct, "transaction");
                Connection pooled = connector.open(bouncer.login(), "pooled");
                var link = new ServerLink("main", bouncer::login, connector)) {
            Dialect dialect = Dialect.forUrl(direct.url());

            assertThat(dialect.identify(pooled).key()).isEqualTo(SessionClaim.NO_SESSION);
            assertThatThrownBy(() -> dialect.useSchema(pooled, "public")).hasMessageContaining("PgBouncer");
            assertThat(Objects.requireNonNull(link.read().limits()).explanation())
                    .contains("pooler");
            assertThat(faultOf(new Login(bouncer.login().url(), direct.user(), new Secret("wrong")))
                            .kind())
                    .isEqualTo(Fault.Kind.BAD_LOGIN);
        }
    }

    @Test
    void eachMissingGrantIsNamed() throws SQLException {
        TestPostgres postgres = TestPostgres.shared();
        Login monitor = postgres.newDatabase();
        Login other = postgres.newDatabase();
        try (Connection victim = connector.open(other, "victim");
                var link = new ServerLink("main", () -> monitor, connector)) {
            SessionKey key = Objects.requireNonNull(Dialect.forUrl(other.url()).identify(victim))
                    .key();

            ServerState state = link.read();
            assertThat(state.missingGrant()).isEqualTo("GRANT pg_monitor TO " + monitor.user());
            assertThat(state.sessions())
                    .filteredOn(session -> session.key().id() == key.id())
                    .singleElement()
                    .satisfies(session -> assertThat(session.state()).isEqualTo(ServerSession.State.HIDDEN));
            assertThatThrownBy(() -> link.kill(key)).hasMessageContaining("GRANT pg_monitor");

            TestPostgres.execute(postgres.admin(), "grant pg_monitor to " + monitor.user());
            assertThatThrownBy(() -> link.kill(key)).hasMessageContaining("GRANT pg_signal_backend");
            assertThat(victim.isValid(10)).isTrue();

            TestPostgres.execute(postgres.admin(), "grant pg_signal_backend to " + monitor.user());
            assertThat(link.kill(key)).isTrue();
        }
    }

    @Test
    void aFullFrozenOrStoppedServerIsToldApartAndTheLinkRecovers() throws SQLException {
        try (var postgres = TestPostgres.startPrivate(5)) {
            Login login = postgres.newDatabase();
            try (var link = new ServerLink("main", () -> login, connector)) {
                assertThat(Objects.requireNonNull(link.read().limits()).usable())
                        .isEqualTo(2);
                try (Connection last = connector.open(login, "last")) {
                    assertThat(last.getNetworkTimeout()).isZero();
                    assertThat(faultOf(login).kind()).isEqualTo(Fault.Kind.SERVER_FULL);
                    assertThat(link.read().freeSlots(login.user(), login.user()))
                            .hasValue(0);
                }

                postgres.freeze();
                assertThat(link.read().fault()).extracting(Fault::kind).isEqualTo(Fault.Kind.NOT_ANSWERING);
                assertThat(faultOf(login.withProperties(Map.of("socketTimeout", "1", "sslmode", "disable")))
                                .kind())
                        .isEqualTo(Fault.Kind.NOT_ANSWERING);
                postgres.thaw();

                postgres.stop();
                assertThat(link.read().fault())
                        .extracting(Fault::message)
                        .asString()
                        .startsWith("Nothing is listening");
                postgres.start();
                assertThat(link.read().fault()).isNull();

                postgres.stop();
                postgres.start();
                assertThat(link.read().fault())
                        .as("a restart between two reads")
                        .isNull();
            }
        }
    }

    @Test
    void theUsableSessionsAreThoseThatAnOrdinaryLoginGets() throws SQLException {
        try (var postgres = TestPostgres.startPrivate(8)) {
            Login login = postgres.newDatabase();
            boolean hasReserve = TestPostgres.queryLong(postgres.admin(), "show server_version_num") >= 160_000;
            TestPostgres.execute(
                    postgres.admin(),
                    "alter system set "
                            + (hasReserve ? "reserved_connections = 2" : "superuser_reserved_connections = 5"));
            postgres.stop();
            postgres.start();
            try (var link = new ServerLink("main", () -> login, connector)) {
                assertThat(link.read().freeSlots(null, null)).hasValue(2);
                try (Connection _ = connector.open(login, "a");
                        Connection _ = connector.open(login, "b")) {
                    assertThat(faultOf(login).kind()).isEqualTo(Fault.Kind.SERVER_FULL);
                }
            }
        }
    }

    @Test
    void anUnknownDatabaseOrMissingPasswordSaysSo() {
        Login login = TestPostgres.shared().admin();

        assertThat(faultOf(new Login(login.url() + "_gone", login.user(), login.password()))
                        .message())
                .contains("postgres_gone", "does not exist");
        assertThat(faultOf(new Login(login.url(), login.user(), null)).message())
                .contains("needs a password");
        assertThat(faultOf(login.withProperties(Map.of("sslmode", "require"))).message())
                .contains("TLS");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://app:hunter2@db/shop",
                "jdbc:sqlserver://db;password=hunter2",
                "jdbc:postgresql://app:hunter2@db/shop",
                "jdbc:postgresql://db:99999/shop?password=hunter2",
                "jdbc:postgresql://db:5432",
                "jdbc:postgresql://db/shop?x=100%",
                "jdbc:h2:",
                "jdbc:h2:mem:;init=select 1",
                "jdbc:h2:mem:;MODE=x\\;call 1",
                ""
            })
    void aBadUrlGetsOneSentenceThatDoesNotQuoteIt(String url) {
        assertThat(catchThrowableOfType(BadInputException.class, () -> Dialect.forUrl(url))
                        .getMessage())
                .hasLineCount(1)
                .doesNotContain("hunter2");
    }

    private Fault faultOf(Login login) {
        return catchThrowableOfType(TargetException.class, () -> connector.open(login, "x"))
                .fault();
    }
}
