package dev.poolscope.source.hosted;

import static dev.poolscope.testing.Workbenches.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.Setting;
import dev.poolscope.server.Login;
import dev.poolscope.server.jdbc.Connector;
import dev.poolscope.testing.OneLogin;
import dev.poolscope.testing.TestPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The router under a client that we did not write, on 84 real schemas. */
class RouterTest {
    private static final int SCHEMAS = 84;
    private static final String INSERT = "INSERT INTO notes VALUES (?, ?)";

    private static Login login;
    private static Engine engine;
    private static Router router;

    private static String key(int number) {
        return "tenant_" + number;
    }

    private static PoolDefinition tenant(int number) {
        return pool(key(number), 4, "minimumIdle", "0").withSchema(key(number));
    }

    @BeforeAll
    static void start() {
        login = TestPostgres.shared().newDatabase();
        TestPostgres.execute(
                login,
                IntStream.range(0, SCHEMAS)
                        .mapToObj(
                                n -> "CREATE SCHEMA %1$s; CREATE UNLOGGED TABLE %1$s.notes (meant_for text, test text);"
                                        .formatted(key(n)))
                        .collect(Collectors.joining()));
        engine = new Engine(new Connector(), new OneLogin(login));
        router = engine.router();
        engine.defineAll(
                IntStream.range(0, SCHEMAS).mapToObj(RouterTest::tenant).toList());
        IntStream.range(0, SCHEMAS).parallel().forEach(n -> engine.start(key(n)));
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static long rows(String condition) {
        return TestPostgres.queryLong(
                login,
                IntStream.range(0, SCHEMAS)
                        .mapToObj(n -> "SELECT '%1$s' AS found_in, * FROM %1$s.notes".formatted(key(n)))
                        .collect(Collectors.joining(
                                " UNION ALL ", "SELECT count(*) FROM (", ") notes WHERE " + condition)));
    }

    private static List<DataSource> clients() {
        return List.of(router, new LazyConnectionDataSourceProxy(router), new TransactionAwareDataSourceProxy(router));
    }

    @Test
    void everyRowLandsInItsSchemaWhilePoolsAreSwapped() throws Exception {
        var written = new AtomicLong();
        var swapping = new AtomicBoolean(true);
        var random = new Random(84);
        List<Future<?>> writers = new ArrayList<>();
        try (var threads = Executors.newCachedThreadPool()) {
            for (DataSource client : clients()) {
                writers.add(threads.submit(() -> {
                    for (int n = 0; n < SCHEMAS || swapping.get(); n++) {
                        writeNested(client, key(n % SCHEMAS), key((n + 1) % SCHEMAS));
                        written.addAndGet(2);
                    }
                }));
            }
            try {
                for (int swap = 0; swap < 60; swap++) {
                    // Near the writers, so that the swaps hit pools in use.
                    PoolDefinition next = tenant((int) (written.get() / 6 + random.nextInt(2)) % SCHEMAS);
                    engine.define(next.withSettings(next.settings().with(Setting.MAX_LIFETIME, (20 + swap) + "min")));
                }
            } finally {
                swapping.set(false);
            }
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        assertThat(rows("test = 'swap' AND found_in = meant_for")).isEqualTo(written.get());
        assertThat(rows("found_in <> meant_for")).isZero();
    }

    private static void withKey(String key, Runnable work) {
        router.call(key, () -> {
            work.run();
            return null;
        });
    }

    private static void writeNested(DataSource client, String outerKey, String innerKey) {
        var jdbc = new JdbcTemplate(client);
        var manager = new DataSourceTransactionManager(client);
        var inner = new TransactionTemplate(manager);
        inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        withKey(
                outerKey,
                () -> new TransactionTemplate(manager).executeWithoutResult(_ -> {
                    withKey(innerKey, () -> inner.executeWithoutResult(_ -> jdbc.update(INSERT, innerKey, "swap")));
                    jdbc.update(INSERT, outerKey, "swap");
                }));
    }

    @Test
    void changingTheKeyUnderATransactionIsAnError() {
        for (DataSource client : clients()) {
            var jdbc = new JdbcTemplate(client);
            var transaction = new TransactionTemplate(new DataSourceTransactionManager(client));
            long errors = router.counts().errors();
            assertThatThrownBy(() -> withKey(
                            key(1),
                            () -> transaction.executeWithoutResult(_ -> {
                                jdbc.update(INSERT, key(1), "changed");
                                withKey(key(2), () -> jdbc.update(INSERT, key(2), "changed"));
                            })))
                    .hasStackTraceContaining(
                            "The routing key is now 'tenant_2', but this connection belongs to 'tenant_1'");
            assertThat(router.counts().errors()).isGreaterThan(errors);
        }
        assertThat(rows("test = 'changed'")).isZero();
    }

    @Test
    void aStatementPreparedUnderOneKeyDoesNotRunUnderAnother() throws Exception {
        try (Connection connection = router.forKey(key(1)).getConnection();
                PreparedStatement statement = connection.prepareStatement("SELECT 1")) {
            assertThatThrownBy(() -> router.call(key(2), statement::execute))
                    .hasMessageContaining("belongs to 'tenant_1'");
            assertThat(statement.getConnection()).isSameAs(connection);
        }
    }

    @Test
    void theKeyReachesNeitherTheNextTaskNorAChildThread() throws Exception {
        Future<Connection> child = router.call(key(1), () -> {
            var borrow = new FutureTask<Connection>(router::getConnection);
            Thread.ofVirtual().start(borrow).join();
            return borrow;
        });
        assertThatThrownBy(child::get).hasMessageContaining("No routing key is bound");
        assertThatThrownBy(router::getConnection).hasMessageContaining("No routing key is bound");
    }

    @Test
    void theDefaultPoolServesAMissingKeyButNeverAnUnknownOne() {
        router.setDefaultPool(key(3));
        try {
            long fallbacks = router.counts().fallbacks();
            assertThat(new JdbcTemplate(router).queryForObject("SELECT current_schema()", String.class))
                    .isEqualTo(key(3));
            assertThatThrownBy(router.forKey("nobody")::getConnection)
                    .hasMessage("No pool has the routing key 'nobody'.");
            assertThat(router.counts().fallbacks()).isEqualTo(fallbacks + 1);
        } finally {
            router.setDefaultPool(null);
        }
    }
}
