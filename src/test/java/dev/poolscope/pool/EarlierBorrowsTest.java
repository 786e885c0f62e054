package dev.poolscope.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.SessionKey;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlierBorrowsTest {
    /** The borrow has been watched for 1 s; its session is 10 s in its state, and 60 s in its transaction. */
    @ParameterizedTest
    @CsvSource({
        "HIKARI, true, IDLE_IN_TRANSACTION, PROVEN, true, 60000",
        "HIKARI, true, ACTIVE, PROVEN, true, 60000",
        "HIKARI, true, ACTIVE, LIKELY, true, 1000",
        "HIKARI, true, ACTIVE, PROVEN, false, 1000",
        "HIKARI, false, ACTIVE, PROVEN, true, 10000",
        "HIKARI, false, IDLE_IN_TRANSACTION, PROVEN, true, 7000",
        "TOMCAT, true, ACTIVE, PROVEN, true, 10000",
        "TOMCAT, true, IDLE_IN_TRANSACTION, PROVEN, true, 1000"
    })
    void onlyWhatIsProvenDatesABorrow(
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

        assertThat(EarlierBorrows.dated(pool, List.of(new ConnectionView(connection, session, certainty))))
                .extracting(view -> view.connection().heldMs())
                .containsExactly(expected);
    }
}
