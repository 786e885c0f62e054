package dev.poolscope.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.Vendor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlierBorrowsTest {
    /** The borrow has been watched for 1 s; its session is 10 s in its state, and 60 s in its transaction. */
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, HIKARI, true, IDLE_IN_TRANSACTION, PROVEN, true, 60000",
        "POSTGRESQL, HIKARI, true, ACTIVE, PROVEN, true, 60000",
        "POSTGRESQL, HIKARI, true, ACTIVE, LIKELY, true, 1000",
        "POSTGRESQL, HIKARI, true, ACTIVE, PROVEN, false, 1000",
        "POSTGRESQL, HIKARI, false, ACTIVE, PROVEN, true, 10000",
        "POSTGRESQL, HIKARI, false, IDLE_IN_TRANSACTION, PROVEN, true, 7000",
        "POSTGRESQL, TOMCAT, true, ACTIVE, PROVEN, true, 10000",
        "POSTGRESQL, TOMCAT, true, IDLE_IN_TRANSACTION, PROVEN, true, 1000",
        "MYSQL, HIKARI, false, IDLE, PROVEN, true, 7000",
        "ORACLE, HIKARI, false, IDLE, PROVEN, true, 1000",
        "ORACLE, HIKARI, false, IDLE_IN_TRANSACTION, PROVEN, true, 1000",
        "ORACLE, HIKARI, false, ACTIVE, PROVEN, true, 10000",
        "H2, HIKARI, false, IDLE, PROVEN, true, 1000"
    })
    void onlyWhatIsProvenDatesABorrow(
            Vendor vendor,
            PoolLibrary library,
            String autoCommit,
            ServerSession.State state,
            Certainty certainty,
            boolean earlier,
            double expected) {
        var id = new PoolId("app", "orders");
        PoolInfo pool = new PoolInfo(
                        id,
                        SourceKind.AGENT,
                        null,
                        null,
                        null,
                        PoolSettings.DEFAULTS.with(Setting.AUTO_COMMIT, autoCommit),
                        Map.of(),
                        Map.of())
                .withLibrary(library);
        var connection = new PooledConnection(
                new BorrowRef(id, "1", 1), true, Double.NaN, 1_000, earlier, false, null, List.of(), null);
        var session = new ServerSession(
                new SessionKey(7, 0, 1), "app", "shop", "", null, 0, state, null, null, List.of(), 10_000, 60_000);

        assertThat(EarlierBorrows.dated(pool, vendor, List.of(new ConnectionView(connection, session, certainty))))
                .extracting(view -> view.connection().heldMs())
                .containsExactly(expected);
    }
}
