package dev.poolscope.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.poolscope.app.Demo;
import dev.poolscope.app.Workbench;
import dev.poolscope.monitor.ServicePool;
import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.Workbenches;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StorefrontTest {
    @Test
    void theReplicaWithTheSlowCarrierIsPointedOut() {
        List<Long> pids;
        try (Workbench workbench = Demo.open(Workbenches.options().every(Duration.ofSeconds(1)))) {
            ServicePool service = await().atMost(Duration.ofMinutes(4))
                    .until(
                            () -> workbench
                                    .registry()
                                    .service(new PoolId("storefront", "cart"))
                                    .filter(pool -> pool.odd() != null),
                            Optional::isPresent)
                    .orElseThrow();
            pids = workbench.registry().workspace().sources().getFirst().targets().stream()
                    .map(target -> Long.valueOf(target.substring("pid:".length())))
                    .toList();

            assertThat(service.members()).hasSize(3);
            assertThat(service.odd().pool()).isEqualTo(new PoolId("storefront@pid:" + pids.getLast(), "cart"));
            assertThat(service.odd().kind()).isIn(ServicePool.Odd.Kind.HOLD_TIME, ServicePool.Odd.Kind.WAITERS);
        }
        assertThat(pids).allMatch(pid -> ProcessHandle.of(pid).isEmpty());
    }
}
