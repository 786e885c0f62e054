package dev.poolscope.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.monitor.FleetSnapshot;
import dev.poolscope.monitor.SourceStatus;
import dev.poolscope.monitor.history.History;
import dev.poolscope.pool.Metric;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.util.Surface;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdict on a pool that plain JMX shows, with no server. */
class EnoughEvidenceTest {
    private static final Observation NUMBERS_ONLY =
            new Observation(null, "Numbers only.", true, false, null, "No file.");
    private static final PoolInfo POOL = new PoolInfo(
            new PoolId("app", "shop"),
            SourceKind.JMX,
            null,
            null,
            null,
            PoolSettings.DEFAULTS,
            Map.of(Metric.RETURNS, "Not published.", Metric.TIMEOUTS, "Not published."),
            Map.of());

    private final History history = new History();
    private final Diagnostician diagnostician = new Diagnostician(history, Surface.COMMAND_LINE);
    private long now = 1_700_000_000_000L;
    private long lastAnswer;
    private Diagnosis last = Diagnosis.EMPTY;

    /**
     * A tick for each character: '.' is calm, '#' has a queue, 'F' is full with an unknown queue, '=' repeats calm gauges for a late poll, and '-' is
     * stale. The result has 'f' for fine, '?' for could not tell and '!' for a finding.
     */
    private String play(String ticks, long intervalMs) {
        var verdicts = new StringBuilder();
        for (int index = 0; index < ticks.length(); index++) {
            char tick = ticks.charAt(index);
            lastAnswer = tick != '=' && tick != '-' ? now : lastAnswer;
            Sample gauges = Sample.at(now)
                    .set(Metric.ACTIVE, tick == '#' || tick == 'F' ? 4 : 0)
                    .set(Metric.IDLE, tick == '#' || tick == 'F' ? 0 : 4)
                    .set(Metric.WAITING, tick == '#' ? 12 : tick == 'F' ? Double.NaN : 0)
                    .set(Metric.TOTAL, 4)
                    .set(Metric.MAX_SIZE, 4)
                    .build();
            PoolReading pool = tick == '-'
                    ? new PoolReading(
                            POOL, PoolReading.Phase.STALE, Sample.at(now).build(), null)
                    : new PoolReading(POOL, PoolReading.Phase.RUNNING, gauges, null);
            var source = new SourceStatus("app", SourceKind.JMX, lastAnswer, null, null, null, List.of());
            var snapshot = new FleetSnapshot(now, List.of(pool), List.of(), List.of(source));
            history.append(pool.id(), pool.sample());
            diagnostician
                    .choose(snapshot, now, FindingPolicy.DEFAULT)
                    .forEach(
                            look -> diagnostician.examine(look.pool(), NUMBERS_ONLY, null, now, FindingPolicy.DEFAULT));
            last = diagnostician.conclude(snapshot, now, FindingPolicy.DEFAULT);
            verdicts.append(
                    switch (last.verdict().answer()) {
                        case PROBLEM -> '!';
                        case COULD_NOT_TELL -> '?';
                        case FINE -> 'f';
                    });
            now += intervalMs;
        }
        return verdicts.toString();
    }

    @Test
    void oneCalmSampleIsNotEnough() {
        assertThat(play("....", 1_000)).isEqualTo("??ff");
    }

    @Test
    void repeatedGaugesAndGapsAreNoEvidence() {
        assertThat(play(".====---", 1_000)).doesNotContain("f");
    }

    @Test
    void aMissedTickIsWaitedForAndASilenceVoidsWhatWasSeen() {
        assertThat(play("...-", 1_000)).endsWith("ff");
        assertThat(last.poolsPending()).isOne();
        assertThat(play(".---...", 1_000)).isEqualTo("fff???f");
        assertThat(last.poolsPending()).isZero();
    }

    @Test
    void aQueueThatSomeSamplesMissIsNotFine() {
        assertThat(play("###.###.###.###.###.", 1_000)).doesNotContain("f");
    }

    @Test
    void aQueueIsSeenHoweverFarApartTheSamplesAre() {
        assertThat(play("######", 10_000)).doesNotContain("f");
    }

    @Test
    void aFullPoolIsNotFineWhereItsQueueCannotBeSeen() {
        assertThat(play("FFFFFF", 1_000)).endsWith("???");
        assertThat(last.verdict().gaps()).anyMatch(gap -> gap.reason().contains("whether callers wait"));
    }

    @ParameterizedTest
    @CsvSource({".===, 1000", ".====, 1000", ".=, 5000", "., 5000", "., 15000", "., 60000", ".=, 60000"})
    void aSlowOrSeldomPolledSourceIsFineFromItsSecondAnswer(String poll, long intervalMs) {
        assertThat(play(poll, intervalMs)).doesNotContain("f");
        assertThat(play(poll.repeat(5), intervalMs)).matches("f+");
    }
}
