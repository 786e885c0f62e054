package dev.poolscope.load;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class MixTest {
    private static final long MILLI = 1_000_000;

    /** One caller, for whom a fifth of the passes take 20 ms and the others 1 ms: 1,000 / 4.8 a second. */
    @Test
    void shortStretchesGiveTheLongRunsRateWhateverScriptsTheyDrew() {
        var random = new SplittableRandom(1);
        var whole = new Tally();
        List<Tally> stretches = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            var stretch = new Tally();
            while (stretch.seconds() < 0.05) {
                int script = random.nextInt(5) == 0 ? 1 : 0;
                long nanos = script == 1 ? 20 * MILLI : MILLI;
                stretch.completed(script, 0, nanos);
                stretch.addTime(nanos, 0);
            }
            stretches.add(stretch);
            whole.add(stretch);
        }
        assertTrue(stretches.stream().anyMatch(stretch -> stretch.perSecond() > 2 * whole.perSecond()));
        for (Tally stretch : stretches) {
            assertEquals(1_000 / 4.8, stretch.perSecondAtMixOf(whole), 5);
        }
    }

    @Test
    void oneScriptIsCountedAsItIs() {
        var stretch = new Tally();
        stretch.completed(0, 0, 3 * MILLI);
        stretch.addTime(10 * MILLI, 0);
        var whole = new Tally().add(stretch);
        whole.completed(0, 0, 50 * MILLI);
        assertEquals(100, stretch.perSecondAtMixOf(whole), 1e-9);
    }

    @Test
    void onlyDifferentScriptsMakeASpread() {
        var tally = new Tally();
        tally.completed(0, 0, MILLI);
        tally.completed(0, 0, 19 * MILLI);
        assertEquals(0, tally.spreadMillis(), 1e-9);

        tally.completed(1, 0, 40 * MILLI);
        assertEquals((2 * 10 * 10 + 20 * 20) / 60.0, tally.spreadMillis(), 1e-9);
    }

    /** Of 64 callers, most have come to wait for a lock, and only quick passes have ended. */
    @Test
    void aCycleCountsTheCallersWhosePassHasNotEnded() {
        var tally = new Tally();
        for (int pass = 0; pass < 128; pass++) {
            tally.completed(0, 0, MILLI);
        }
        tally.addTime(200 * MILLI, 0);
        assertEquals(100, tally.cycleMillis(64), 1e-9);
    }
}
