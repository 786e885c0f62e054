package dev.poolscope.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.source.metrics.MetricsSource;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AddressTest {
    @Test
    void readsAContainersNameAnEscapedLoginAndAWindowsFile() {
        Address address = Address.parse(" JMX://ann:p%40s+s@my_app:9010?certificate=C:\\My CA.pem&tls ")
                .orElseThrow();

        assertThat(address).hasToString("jmx://my_app:9010");
        assertThat(address.password().reveal()).isEqualTo("p@s+s");
        assertThat(address.over(Map.of("user", "bob")))
                .isEqualTo(Map.of("user", "ann", "certificate", "C:\\My CA.pem", "tls", "true"));
    }

    @Test
    void aMistypedOptionIsRefused() {
        assertThatThrownBy(() ->
                        new MetricsSource("app", "https://127.0.0.1", Map.of("certifcate", "ca.pem"), () -> null, null))
                .hasMessageContaining("only the options user, certificate");
    }
}
