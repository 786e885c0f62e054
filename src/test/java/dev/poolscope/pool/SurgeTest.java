package dev.poolscope.pool;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurgeTest {

    @ParameterizedTest
    @CsvSource({
        "25%, 10, 3",
        "25%, 1, 1",
        "0%, 4, 0",
        "2, 10, 2",
        "5, 2, 2",
        "999999999%, 10000, 10000",
        "x, 3, -1",
        "-1, 3, -1"
    })
    void aPercentageIsRoundedUpAndNoSurgeExceedsTheReplicas(String maxSurge, int replicas, int expected) {
        assertThat(Deployment.surgeOf(maxSurge, replicas).orElse(-1)).isEqualTo(expected);
    }
}
