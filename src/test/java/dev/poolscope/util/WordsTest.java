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
    void textIsCutBetweenCharacters() {
        assertThat(Words.shortened("a😀", 2)).isEqualTo("a😀");
        assertThat(Words.shortened("a😀b", 2)).isEqualTo("a😀…");
    }
}
