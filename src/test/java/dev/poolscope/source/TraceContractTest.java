package dev.poolscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.app.Workbench;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.TracePart;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestStore;
import dev.poolscope.testing.Traffic;
import dev.poolscope.testing.Workbenches;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hosted pools and the agent give the same trace. */
class TraceContractTest {
    private record Borrow(int waited, int held) {}

    @Test
    void hosted() throws SQLException {
        try (Workbench workbench = Workbenches.started(
                TestPostgres.shared().newDatabase(), Workbenches.pool("a", 1, "connectionTimeout", "250ms"))) {
            DataSource pool = workbench.registry().hosting().dataSource("a");
            BorrowTracing tracing = workbench
                    .registry()
                    .capability(PoolId.hosted("a"), BorrowTracing.class)
                    .orThrow();
            try (Connection _ = pool.getConnection()) {
                assertThatThrownBy(pool::getConnection).isInstanceOf(SQLException.class);
            }
            Soon.asserted(() -> assertOneTimedOutWhileOneHeld(tracing));

            Soon.until(() -> {
                for (int i = 0; i < 20_000; i++) {
                    pool.getConnection().close();
                }
                return tracing.trace().stream().anyMatch(TracePart::isThinned);
            });
            assertThat(tracing.trace()).allMatch(part -> part.size() <= 5_000 && part.keptMicros() <= part.micros());
        }
    }

    @Test
    @Tag("slow")
    void agentOnJava8() throws Exception {
        try (TestStore store = TestStore.jdbc(
                        TestPostgres.shared().newDatabase(),
                        8,
                        Map.of("maximumPoolSize", 1, "connectionTimeout", 250));
                PoolSource source = SourceType.create("app", store.target(), Map.of(), () -> null, null)) {
            source.poll();
            try (Traffic traffic = store.traffic(2, 2, _ -> "GET /report?millis=3000")) {
                traffic.await();
            }
            Soon.asserted(() -> {
                source.poll();
                assertOneTimedOutWhileOneHeld(
                        source.capability(TestStore.POOL, BorrowTracing.class).orThrow());
            });
        }
    }

    private static void assertOneTimedOutWhileOneHeld(BorrowTracing tracing) {
        List<Borrow> borrows = tracing.trace().stream()
                .flatMap(
                        part -> IntStream.range(0, part.size()).mapToObj(i -> new Borrow(part.waited(i), part.held(i))))
                .toList();
        assertThat(borrows).hasSize(2);
        assertThat(borrows.getFirst().held).isEqualTo(TracePart.TIMED_OUT);
        assertThat(borrows.getFirst().waited).isBetween(240_000, 60_000_000);
        assertThat(borrows.getLast().held).isBetween(240_000, 60_000_000);
    }
}
