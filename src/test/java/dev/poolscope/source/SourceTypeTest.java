package dev.poolscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTypeTest {
    @ParameterizedTest
    @CsvSource({
        "PID:12, AGENT, PID:12, true",
        "jmx://pid:12, LOCAL_JMX, pid:12, true",
        "jmx://pidgin:9010, JMX_PORT, pidgin:9010, false",
        "HTTPS://app:8443/metrics, METRICS, app:8443, false",
        "prometheus+http://prom:9090?orgId=a, PROMETHEUS, prom:9090, false",
        "pgbouncer://db:6432?user=a, PGBOUNCER, db:6432, false"
    })
    void describesEachTarget(String target, SourceType type, String name, boolean changesTarget) {
        assertThat(SourceType.of(target)).contains(type);
        assertThat(type.nameFor(target)).isEqualTo(name);
        assertThat(type.changesTarget()).isEqualTo(changesTarget);
        assertThatThrownBy(() -> SourceType.create("app", target, Map.of("typo", "1"), () -> null, null))
                .hasMessageContaining("takes only the option");
    }

    @Test
    void completesATypedAddress() {
        assertThat(SourceType.PROMETHEUS.target("prom:9090")).isEqualTo("prometheus+http://prom:9090");
        assertThat(SourceType.PROMETHEUS.target("HTTPS://prom")).isEqualTo("prometheus+https://prom");
        assertThatThrownBy(() -> SourceType.PGBOUNCER.target("http://db")).hasMessageContaining("pgbouncer://");
    }

    @Test
    void anUnknownSchemeIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> SourceType.create("app", "ftp://app", Map.of(), () -> null, null))
                .hasMessageContainingAll("Source app", "pid:", "pgbouncer://");
    }
}
