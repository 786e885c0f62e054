package dev.poolscope.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WordsTest {
    @Test
    void namesPastTheLimitAreCounted() {
        assertThat(Words.some(List.of("a", "b"), 2)).isEqualTo("a, b");
        assertThat(Words.some(List.of("a", "b", "c", "d"), 2)).isEqualTo("a, b and 2 more");
    }

    @Test
    void aTinyShareIsNotShownAsNone() {
        assertThat(Words.percent(0)).isEqualTo("0%");
        assertThat(Words.percent(0.0049)).isEqualTo("<1%");
        assertThat(Words.percent(0.005)).isEqualTo("1%");
        assertThat(Words.percent(1.254)).isEqualTo("125%");
    }

    @Test
    void textIsCutBetweenCharacters() {
        assertThat(Words.shortened("a😀", 2)).isEqualTo("a😀");
        assertThat(Words.shortened("a😀b", 2)).isEqualTo("a😀…");
    }
}
