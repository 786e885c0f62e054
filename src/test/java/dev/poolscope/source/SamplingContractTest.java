package dev.poolscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.BorrowSample.Transaction;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.server.Login;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPgBouncer;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hosted pools and the agent give the same samples. The agent attaches once the trouble has begun. */
@Tag("slow")
class SamplingContractTest {
    private static final int SIZE = 11;
    private static final ApplicationCode CODE =
            new ApplicationCode(List.of("com.example.store", HostedStore.class.getName()));

    private final Login database = TestPostgres.shared().newDatabase();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Consumer<String> send;
    private PoolSource source;

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hosted", "jpa", "8", "17", "25"})
    void splitsConnectionTimeByCodeAndActivity(String subject) throws Exception {
        start(subject);
        for (int i = 1; i <= 4; i++) {
            send.accept("POST /checkout?product=" + i);
        }
        send.accept("POST /deposit?product=1");
        send.accept("POST /deposit?product=2");
        send.accept("GET /report?millis=120000");
        // A background task, which runs on a virtual thread where Java has them.
        send.accept("POST /reindex?tasks=1&millis=120000");
        Soon.until(() -> sessions("wait_event = 'PgSleep'") == 2
                && sessions("state = 'idle in transaction' AND state_change < now() - interval '2 s'") == 4);

        eightBorrowsShareTheTime();
        // Only a framework's thread-locals prove who holds a connection outside the driver.
        Certainty outsideDriver = subject.matches("\\d+") ? Certainty.LIKELY : Certainty.PROVEN;
        assertThat(borrowed())
                .extracting(connection -> method(connection.holder().stack()) + " " + connection.holderCertainty())
                .filteredOn(holder -> holder.startsWith("charge"))
                .hasSize(6)
                .containsOnly("charge " + outsideDriver);
        aLeakIsBlamedOnItsBorrowSite();
        repeatedStatementsAreCounted();
    }

    private void eightBorrowsShareTheTime() {
        collect(1);
        List<BorrowSample> samples = collect(240);

        assertThat(samples.stream().map(sample -> method(sample.stack())).distinct())
                .isSubsetOf("charge", "column", "run", "salesReport", "reindexOne");
        assertThat(share(samples, sample -> method(sample.stack()).equals("charge")))
                .isCloseTo(0.75, within(0.1));
        assertThat(share(samples, sample -> !sample.inDriver() && sample.transaction() == Transaction.OPEN))
                .isCloseTo(0.5, within(0.1));
        assertThat(share(samples, BorrowSample::inDriver)).isCloseTo(0.25, within(0.1));
        samples.stream().filter(BorrowSample::inDriver).forEach(sample -> {
            assertThat(sample.sql()).contains("pg_sleep");
            assertThat(sample.executions()).isEqualTo(1);
            assertThat(sample.holderCertainty()).isEqualTo(Certainty.PROVEN);
            assertThat(sample.stack()).anyMatch(frame -> frame.matches(".*\\.(salesReport|reindexOne)\\(.*"));
        });
        // Readers tell what a holder waits on by the start of its frames, so these have no module in front.
        assertThat(samples)
                .flatMap(BorrowSample::stack)
                .anyMatch(frame -> frame.startsWith("java."))
                .noneMatch(frame -> frame.startsWith("java.base/"));
        double weight = samples.stream().mapToDouble(BorrowSample::weightMs).sum();
        assertThat(weight / (samples.getLast().time() - samples.getFirst().time()))
                .isBetween(6.0, 10.0);
    }

    private void aLeakIsBlamedOnItsBorrowSite() {
        send.accept("POST /export");
        Soon.until(() -> collect(1).stream()
                .anyMatch(sample ->
                        sample.abandoned() && sample.stack().stream().anyMatch(frame -> frame.contains(".export("))));
    }

    private void repeatedStatementsAreCounted() {
        // A borrow lasts half a second, in which the looks alone would meet about six executions.
        Soon.asserted(() -> {
            if (borrowed().size() < SIZE - 1) {
                send.accept("GET /suppliers?size=100");
            }
            assertThat(collect(1)).anySatisfy(sample -> {
                assertThat(sample.sql()).contains("supplier");
                assertThat(sample.executions()).isBetween(50, 100);
            });
        });
    }

    private void start(String subject) throws IOException {
        if (subject.equals("hosted")) {
            var store = new HostedStore(database, SIZE);
            opened.push(store);
            send = store::send;
            source = store.engine;
            return;
        }
        Login login = database;
        if (subject.equals("17")) {
            TestPgBouncer bouncer = TestPgBouncer.start(database, "session", "default_pool_size = 20");
            opened.push(bouncer);
            login = bouncer.login();
        }
        Map<String, ?> pool = Map.of("maximumPoolSize", SIZE);
        TestStore store = subject.equals("jpa")
                ? TestStore.jpa(login, pool)
                : TestStore.jdbc(login, Integer.parseInt(subject), pool);
        opened.push(store);
        store.paymentDelay(Duration.ofMinutes(5));
        store.supplierDelay(Duration.ofMillis(5));
        send = request -> opened.push(store.traffic(1, 1, _ -> request));
        source = SourceType.create("app", store.target(), Map.of(), () -> null, null);
        opened.push(source);
    }

    private List<BorrowSample> collect(int atLeast) {
        var samples = new ArrayList<BorrowSample>();
        Soon.until(() -> {
            source.poll();
            samples.addAll(source.capability(TestStore.POOL, BorrowSampling.class)
                    .orThrow()
                    .drainSamples());
            return samples.size() >= atLeast;
        });
        return samples;
    }

    private List<PooledConnection> borrowed() {
        return source.capability(TestStore.POOL, ConnectionListing.class).orThrow().connections(true).stream()
                .filter(PooledConnection::inUse)
                .toList();
    }

    private long sessions(String condition) {
        return TestPostgres.queryLong(
                database, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND " + condition);
    }

    private static String method(List<String> stack) {
        return CODE.firstFrame(stack).map(ApplicationCode::method).orElse("").replaceFirst(".*\\.", "");
    }

    private static double share(List<BorrowSample> samples, Predicate<BorrowSample> which) {
        return samples.stream()
                        .filter(which)
                        .mapToDouble(BorrowSample::weightMs)
                        .sum()
                / samples.stream().mapToDouble(BorrowSample::weightMs).sum();
    }
}
