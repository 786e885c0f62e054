package dev.poolscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.Login;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolSource;
import dev.poolscope.source.SourceType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each store starts, shows its pool to an attach, and has the faults that it claims, as the server sees them. */
@Tag("slow")
class TestStoreTest {
    private static final Map<String, Integer> POOL = Map.of("maximumPoolSize", 4);

    private final Login login = TestPostgres.shared().newDatabase();

    @Test
    void springBootWithJpa() throws Exception {
        try (TestStore store = TestStore.jpa(login, POOL)) {
            exercise(store);
        }
    }

    @ParameterizedTest(name = "Java {0}")
    @ValueSource(ints = {8, 17, 25})
    void plainJdbc(int java) throws Exception {
        try (TestStore store = TestStore.jdbc(login, java, POOL)) {
            exercise(store);
        }
    }

    private void exercise(TestStore store) throws Exception {
        readsAndWrites(store);
        try (PoolSource source = SourceType.create("app", store.target(), Map.of(), () -> null, null)) {
            PoolReading pool = source.poll().getFirst();
            assertThat(pool.id().name()).isEqualTo(TestStore.POOL);
            assertThat(pool.sample().get(Metric.MAX_SIZE)).isEqualTo(4);
            ConnectionListing listing =
                    source.capability(TestStore.POOL, ConnectionListing.class).orThrow();

            holdsAConnectionWhileCharging(store, listing, "POST /checkout?product=1", 1);
            holdsAConnectionWhileCharging(store, listing, "POST /deposit?product=1", 0);

            store.call("POST /export");
            store.call("POST /audit");
            Soon.until(() -> borrowed(listing).size() == 1 && sessions("true") == 5);
            store.call("POST /reindex?tasks=40&millis=1000");
            Soon.until(() -> listing.waiters(false).size() > 20 && sessions("wait_event = 'PgSleep'") == 3);
            store.call("POST /clean-up");
            Soon.until(() -> borrowed(listing).isEmpty() && sessions("true") <= 4);
        }
        try (var _ = store.traffic(2, 2, _ -> "POST /stocktake?product=1&millis=600000")) {
            Soon.until(() -> sessions("wait_event_type = 'Lock'") == 1);
        }
    }

    private void readsAndWrites(TestStore store) throws Exception {
        assertThat(store.call("GET /product?id=7")).isEqualTo("Product 7");
        assertThat(store.call("GET /order?id=" + store.call("POST /checkout?product=7")))
                .isEqualTo("paid");
        assertThat(store.call("POST /restock?product=7")).isEqualTo("1");
        assertThat(store.traffic(3, 20, n -> "POST /order?product=" + (n + 1))
                        .await()
                        .succeeded())
                .isEqualTo(20);
        assertThat(store.call("GET /report?millis=1")).isEqualTo("21");
        assertThat(TestPostgres.queryLong(login, "select count(distinct order_id) from order_line"))
                .isEqualTo(21);
        store.supplierDelay(Duration.ofMillis(50));
        try (var _ = store.traffic(1, 1000, _ -> "GET /suppliers?size=2")) {
            Soon.until(() -> sessions("wait_event = 'PgSleep' and query ~ 'from supplier .*id ?= ?[$]1'") == 1);
        }
        assertThat(store.call("GET /suppliers?size=2")).isEqualTo("Supplier 1,Supplier 2");
    }

    private void holdsAConnectionWhileCharging(
            TestStore store, ConnectionListing listing, String request, int transactions) {
        store.paymentDelay(Duration.ofMinutes(1));
        try (Traffic traffic = store.traffic(1, 1, _ -> request)) {
            Soon.asserted(() -> assertThat(borrowed(listing))
                    .singleElement()
                    .satisfies(held -> assertThat(held.holder().stack())
                            .anyMatch(frame -> frame.contains("PaymentGateway.charge"))));
            assertThat(sessions("state = 'idle in transaction'")).isEqualTo(transactions);
            store.paymentDelay(Duration.ZERO);
            assertThat(traffic.await().succeeded()).isEqualTo(1);
        }
        Soon.until(() -> borrowed(listing).isEmpty());
    }

    private static List<PooledConnection> borrowed(ConnectionListing listing) {
        return listing.connections(true).stream()
                .filter(PooledConnection::inUse)
                .toList();
    }

    private long sessions(String condition) {
        return TestPostgres.queryLong(
                login,
                "select count(*) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend' and "
                        + condition);
    }
}
