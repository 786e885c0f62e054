package dev.poolscope.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.testing.FakeService;
import dev.poolscope.util.TargetException;
import dev.poolscope.workspace.SourceSpec;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplicaTrialTest {

    @Test
    void noFurtherReplicaIsTriedOnceTheTimeIsUp() {
        var service = new FakeService();
        service.start("a").fails = true;
        service.start("b").fails = true;
        service.start("c").fails = true;
        var spec = new SourceSpec("shop", "jvm:shop", null, Map.of());

        assertThatThrownBy(() -> Attaching.anyReplica(spec, service, Duration.ZERO))
                .isInstanceOf(TargetException.class)
                .hasMessage("The link is down. Time ran out after 1 of 3 replicas.");
        assertThat(service.polls).hasValue(1);

        assertThatThrownBy(() -> Attaching.anyReplica(spec, service, Duration.ofHours(1)))
                .hasMessage("The link is down.");
        assertThat(service.polls).hasValue(4);
        assertThat(service.openSources).hasValue(0);
    }
}
