package dev.poolscope.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedactedValuesTest {

    private static String shown(String message, String value) {
        return Redaction.withoutValues(message, Stream.of(value));
    }

    @Test
    void aQuoteInAValueDoesNotEndItsQuotation() {
        assertThat(shown("bad integer: \"{\"card\": \"4111\"}\"", "{\"card\": \"4111\"}"))
                .isEqualTo("bad integer: ****");
        assertThat(shown("Duplicate entry 'O'Brien' for key 'name'", "O'Brien")).isEqualTo("Duplicate entry ****");
        assertThat(shown("bad integer: \"5\" nail", "5\" nail\nsecond line")).isEqualTo("bad integer: ****");
    }

    @Test
    void aValueThatIsCutInItsFirstWordIsHidden() {
        assertThat(shown(Words.shortened("bad integer: \"hunter2\"", 18), "hunter2"))
                .isEqualTo("bad integer: ****");
    }

    @Test
    void otherQuotationsStay() {
        assertThat(shown("Duplicate entry 'Ann' for key 'name'", "Ann"))
                .isEqualTo("Duplicate entry **** for key 'name'");
        assertThat(shown("column \"nme\" does not exist", "5\" nail")).isEqualTo("column \"nme\" does not exist");
    }
}
