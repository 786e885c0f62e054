package dev.poolscope.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.PoolId;
import dev.poolscope.testing.Soon;
import dev.poolscope.testing.TestMeteredApp;
import dev.poolscope.testing.Workbenches;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnreadableReplicaTest {
    @Test
    void aServiceIsAttachedIfAnyReplicaAnswers() throws Exception {
        var service = new PoolId("shop", "orders");
        try (var app = new TestMeteredApp(30, DistributionStatisticConfig.DEFAULT);
                Workbench workbench = Workbench.open(Workspace.EMPTY, Workbenches.options())) {
            String first;
            String second;
            try (var one = new TestMeteredApp(30, DistributionStatisticConfig.DEFAULT);
                    var other = new TestMeteredApp(30, DistributionStatisticConfig.DEFAULT)) {
                first = one.url();
                second = other.url();
            }
            var allDown = new SourceSpec("shop", List.of(first, second), null, Map.of());
            assertThatThrownBy(() -> workbench.attaching().attach(allDown, null, null))
                    .isInstanceOf(TargetException.class);
            assertThat(workbench.workspace().current().sources()).isEmpty();

            var firstDown = new SourceSpec("shop", List.of(first, app.url()), null, Map.of());
            assertThat(workbench.attaching().attach(firstDown, null, null).pools())
                    .containsExactly(service);
            Soon.asserted(() ->
                    assertThat(workbench.monitor().latest().members(service)).hasSize(1));
        }
    }
}
