package dev.poolscope.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConclusionTest {
    @Test
    void noMoreAreAdvisedThanTheCallersCanUse() {
        Conclusion eight = Conclusion.found(8, 16, "the fewest that give 95%", "As few as 7 may do.");

        assertThat(eight.forCallers(3, 2).reason()).isEqualTo("Use 6 connections: 3 callers cannot use more.");
        assertThat(eight.forCallers(3, 2).certainty()).isEmpty();
        assertThat(eight.forCallers(8, 1)).isEqualTo(eight);
        assertThat(Conclusion.inconclusive("too noisy").forCallers(1, 1).size()).isNull();
    }
}
