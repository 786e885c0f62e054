package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private long second;
    private int retries;
    private final Backoff backoff = new Backoff(() -> retries, () -> second * 1_000_000_000);

    /** Calls once a second, and gives the seconds in which the work was tried. */
    private List<Long> triesWithin(int seconds, Fault.Kind kind) {
        var tries = new ArrayList<Long>();
        for (long end = second + seconds; second < end; second++) {
            assertThatThrownBy(() -> backoff.call(() -> {
                        tries.add(second);
                        throw new TargetException(kind, "No.");
                    }))
                    .hasMessage("No.");
        }
        return tries;
    }

    @Test
    void aBrokenLinkIsTriedEveryFewSecondsAndASuccessStartsOver() {
        assertThat(triesWithin(16, Fault.Kind.UNREACHABLE)).containsExactly(0L, 1L, 2L, 4L, 8L, 12L);
        assertThat(backoff.call(() -> "back")).isEqualTo("back");
        assertThat(triesWithin(3, Fault.Kind.UNREACHABLE)).containsExactly(16L, 17L, 18L);
    }

    @Test
    void aRefusalIsTriedRarelyUnlessTheUserAsks() {
        assertThat(triesWithin(1_300, Fault.Kind.DENIED)).containsExactly(0L, 10L, 30L, 70L, 150L, 310L, 630L, 1_230L);
        retries++;
        assertThat(triesWithin(10, Fault.Kind.DENIED)).containsExactly(1_300L);
    }
}
