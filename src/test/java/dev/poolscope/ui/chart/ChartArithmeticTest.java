package dev.poolscope.ui.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ChartArithmeticTest {
    @Property(seed = "1", tries = 300)
    void aLinearScaleHoldsItsHighestValueWithinItsSteps(
            @ForAll @DoubleRange(min = 0.01, max = 1e9) double highest,
            @ForAll @IntRange(min = 2, max = 12) int steps,
            @ForAll boolean whole) {
        Scale scale = Scale.linear(highest, steps, whole);
        assertThat(scale.high()).isGreaterThanOrEqualTo(highest * (1 - 1e-9));
        assertThat(scale.ticks()).hasSizeBetween(2, steps + 1).allMatch(tick -> !whole || tick == Math.rint(tick));
    }

    @Property(seed = "2", tries = 300)
    void aLogarithmicScaleHoldsBothEnds(
            @ForAll @DoubleRange(min = 0.01, max = 1e4) double lowest,
            @ForAll @DoubleRange(min = 1, max = 1e4) double factor) {
        Scale scale = Scale.logarithmic(lowest, lowest * factor, 4);
        assertThat(scale.low()).isLessThanOrEqualTo(lowest * (1 + 1e-9));
        assertThat(scale.high()).isGreaterThanOrEqualTo(lowest * factor * (1 - 1e-9));
        assertThat(scale.share(Double.NaN)).isNaN();
    }

    @Test
    void aGapStaysEmptyAndAOnePointSpikeIsDrawn() {
        var raster = new Raster(100, 50);
        raster.trace(
                new float[] {0, 20, 20.1f, 20.2f, 40, 50, 70, 99},
                new float[] {40, 40, 5, 40, 40, Float.NaN, 40, 40},
                false);
        raster.stroke(0x0000ff, 1, 1.5f, 0);

        assertThat(alphaAt(raster, 20, 6)).isGreaterThan(200);
        assertThat(alphaAt(raster, 10, 6)).isZero();
        assertThat(alphaAt(raster, 30, 40)).isGreaterThan(150);
        assertThat(IntStream.range(0, 50).map(y -> alphaAt(raster, 55, y))).containsOnly(0);
    }

    @Test
    void aSampleBetweenTwoGapsIsWideEnoughToSee() {
        var raster = new Raster(100, 50);
        raster.trace(new float[] {40, 50, 60}, new float[] {Float.NaN, 20, Float.NaN}, false);
        raster.stroke(0x0000ff, 1, 1.5f, 0);

        assertThat(IntStream.range(0, 100).filter(x -> alphaAt(raster, x, 20) > 150))
                .hasSizeBetween(4, 7);
    }

    @Test
    void zoomingFreezesAroundThePivotAndNeverPassesTheNewestSample() {
        var view = new TimeView(Duration.ofSeconds(100), 1_000_000);
        view.zoom(0.5, 0.2);
        view.advance(1_005_000);
        assertThat(view.range()).isEqualTo(new TimeView.Range(910_000, 960_000));
        view.pan(10);
        assertThat(view.range()).isEqualTo(new TimeView.Range(955_000, 1_005_000));
        view.resume();
        view.advance(1_006_000);
        assertThat(view.range()).isEqualTo(new TimeView.Range(906_000, 1_006_000));
    }

    private static int alphaAt(Raster raster, int x, int y) {
        return raster.pixels[y * raster.width + x] >>> 24;
    }
}
